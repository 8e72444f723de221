// The review. Passages are never changed in place, so undoing is putting an old one back.

import { marksOf, overlap } from "./marks.js";

export const state = {
  review: null, // { document, options, passages, isDirty, conversation }
  selection: null, // { index, start, end }
  history: [],
};

const bus = new EventTarget();

export const on = (name, listener) => bus.addEventListener(name, ({ detail }) => listener(detail));

export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export function open(review) {
  Object.assign(state, { review, selection: null, history: [] });
  emit("open");
}

export function put(index, passage) {
  state.review.passages[index] = passage;
  emit("passage", index);
}

// Like `put`, for what the reviewer does.
export function change(index, fields) {
  const passage = state.review.passages[index];
  state.history.push({ index, passage, selection: state.selection });
  state.review.isDirty = true;
  put(index, { ...passage, ...fields });
}

export function undo() {
  const last = state.history.pop();
  if (!last) return;
  state.review.isDirty = true;
  put(last.index, last.passage);
  select(last.selection, { reveal: true });
}

export function select(selection, { reveal = false } = {}) {
  const previous = state.selection;
  state.selection = selection && { index: selection.index, start: selection.start, end: selection.end };
  emit("select", { previous, reveal });
}

// The selected edit or skipped name, or else the bare words.
export function selected() {
  if (!state.selection) return null;
  const { index, ...span } = state.selection;
  const passage = state.review.passages[index];
  return { index, passage, mark: marksOf(passage).find((mark) => overlap(mark, span)) ?? span };
}

// Selects the next mark that is wanted, in either direction and round the ends.
export function step(by, isWanted) {
  const { passages } = state.review;
  const here = selected() ?? { index: by > 0 ? 0 : passages.length - 1, mark: { start: -by * Infinity } };
  for (let distance = 0; distance <= passages.length; distance++) {
    const index = (here.index + by * distance + passages.length) % passages.length;
    const marks = marksOf(passages[index]).filter(
      (mark) => isWanted(mark, passages[index]) && (distance || by * (mark.start - here.mark.start) > 0),
    );
    if (marks.length) {
      select({ index, ...marks.at(by > 0 ? 0 : -1) }, { reveal: true });
      return true;
    }
  }
  return false;
}
