// What the reviewer can do to the selected words.

import { call } from "./api.js";
import { toast } from "./dom.js";
import { fingerprint, isAccepted, isEdit, sendable } from "./marks.js";
import { change, emit, selected, state, step } from "./state.js";

// What is under way or went wrong, by the passage as it then stood.
export const notices = new WeakMap();

export const isBusy = (passage) => notices.get(passage)?.isBusy ?? false;

const isOpen = (mark, passage) => isEdit(mark) && !isAccepted(passage, mark);

function decide(fields) {
  const { index, passage, mark } = selected() ?? {};
  if (!mark || !isEdit(mark) || isBusy(passage)) return;
  change(index, fields(passage, mark));
  if (!step(1, isOpen)) toast("No edit is left to review.");
}

export const accept = () => decide(({ accepted = [] }, edit) => ({ accepted: [...accepted, fingerprint(edit)] }));

// Done here, so that it never waits for the model. The server rebuilds `text` from the edits.
export const reject = () =>
  decide(({ result }, edit) => {
    const skip = { start: edit.start, end: edit.end, reason: "rejected" };
    const edits = result.edits.filter((other) => other !== edit);
    return { result: { ...result, edits, skipped: [...result.skipped, skip].sort((a, b) => a.start - b.start) } };
  });

export const toggleFootnote = () => revise("move", selected()?.mark.note ? {} : { placement: "footnote" });

// Resolves to whether the change was made.
export async function revise(action, details = {}) {
  const { index, passage, mark } = selected() ?? {};
  if (!mark || isBusy(passage)) return false;
  const { review } = state;
  const { start, end } = mark;
  const notify = (notice) => {
    notices.set(passage, { start, ...notice });
    emit("notice");
  };
  notify({ isBusy: true });
  try {
    const body = { passage: sendable(passage), options: review.options, change: { action, start, end, ...details } };
    const result = await (await call("revise", { body })).json();
    if (state.review.passages[index] !== passage) throw new Error("The passage has changed meanwhile.");
    notices.delete(passage);
    change(index, { result });
    return true;
  } catch (error) {
    notify({ problem: error.message });
    if (selected()?.passage !== passage) toast(error.message);
    return false;
  }
}
