// A passage's edits and skipped names. Offsets count code points, where JavaScript's own string
// indices count UTF-16 units, so text is only ever cut as an array of characters.

export const characters = (text) => Array.from(text);

export const textOf = (passage) => passage.result?.translation ?? passage.translation;

export const wordsOf = (passage, { start, end }) => characters(textOf(passage)).slice(start, end).join("");

export const isEdit = (mark) => "text" in mark;

export const overlap = (a, b) => a.start === b.start || (a.start < b.end && b.start < a.end);

// In order and apart. A skipped name gives way to an edit.
export function marksOf({ result }) {
  const marks = [];
  for (const mark of [...(result?.edits ?? []), ...(result?.skipped ?? [])].sort((a, b) => a.start - b.start)) {
    const clashes = marks.length && overlap(marks.at(-1), mark);
    if (clashes && isEdit(mark) && !isEdit(marks.at(-1))) marks.pop();
    if (!clashes || isEdit(mark)) marks.push(mark);
  }
  return marks;
}

// An edit that changes in any way is open for review again.
export const fingerprint = ({ start, end, text, note }) => JSON.stringify([start, end, text, note]);

export const isAccepted = (passage, edit) => passage.accepted?.includes(fingerprint(edit)) ?? false;

// The passage as the server takes it.
export const sendable = ({ accepted, ...passage }) => passage;
