// A passage's text, with its edits in place.

import { direction, h } from "./dom.js";
import { characters, isAccepted, isEdit, marksOf, textOf } from "./marks.js";

// For the text nodes that hold the translation's own words: where each begins.
export const offsets = new WeakMap();

// Footnotes get their numbers, through the whole document, when it is written.
const noteLetter = (at) => h("sup", {}, String.fromCharCode(97 + (at % 26)));

// The spaces around an addition stay unmarked.
function added(text) {
  const words = text.trim();
  const at = text.indexOf(words);
  return [text.slice(0, at), words && h("ins", {}, words), text.slice(at + words.length)];
}

export function edited(edit, words, marker = h("sup", {}, "*")) {
  if (edit.note) return [words, h("ins", {}, marker)];
  if (!edit.before && !edit.after) return [h("del", {}, words), h("ins", {}, edit.text)];
  return [added(edit.before ?? ""), words, added(edit.after ?? "")];
}

// `wrap(mark, nodes)` gives what stands for an edit or a skipped name.
export function prose(passage, wrap = (mark, nodes) => nodes) {
  const text = textOf(passage);
  const all = characters(text.trimEnd());
  const own = (start, end) => {
    const node = new Text(all.slice(start, end).join(""));
    offsets.set(node, start);
    return node;
  };
  const look = { lang: passage.audience, dir: direction(text) };
  const pieces = [];
  const notes = [];
  let cursor = text.length - text.trimStart().length;
  for (const mark of marksOf(passage)) {
    const words = own(mark.start, mark.end);
    const nodes = isEdit(mark) ? edited(mark, words, noteLetter(notes.length)) : words;
    pieces.push(own(cursor, mark.start), wrap(mark, nodes));
    cursor = mark.end;
    if (mark.note) {
      const className = `prose note ${isAccepted(passage, mark) ? "accepted" : ""}`;
      notes.push(h("p", { ...look, className }, noteLetter(notes.length), " ", h("ins", {}, mark.note)));
    }
  }
  return [h("p", { ...look, className: "prose translation" }, pieces, own(cursor)), notes];
}
