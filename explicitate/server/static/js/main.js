import "./chat.js";
import "./keys.js";
import "./unsourced.js";
import { complain, prepare } from "./form.js";
import { open, select, state } from "./state.js";

// The review outlives a reload, but not its tab: the text may be confidential.
const SAVED = "review-1";

addEventListener("pagehide", () => {
  if (!state.review) return;
  sessionStorage.removeItem(SAVED);
  try {
    sessionStorage[SAVED] = JSON.stringify({ review: state.review, selection: state.selection });
  } catch {
    // It is over the browser's quota, and the reviewer has been asked before leaving.
  }
});
addEventListener("beforeunload", (event) => state.review?.isDirty && event.preventDefault());

await prepare().catch(complain);
if (sessionStorage[SAVED]) {
  const { review, selection } = JSON.parse(sessionStorage[SAVED]);
  open(review);
  select(selection, { reveal: true });
}
