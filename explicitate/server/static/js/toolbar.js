// The tally, and taking the reviewed document away.

import { call } from "./api.js";
import { $, h, toast } from "./dom.js";
import { isAccepted } from "./marks.js";
import { draw as drawRun } from "./run.js";
import { on, state, undo } from "./state.js";
import { count } from "./words.js";

function tally() {
  const counts = { edits: 0, open: 0, waiting: 0, failed: 0 };
  for (const passage of state.review.passages) {
    const { edits = [], error } = passage.result ?? {};
    counts.edits += edits.length;
    counts.open += edits.filter((edit) => !isAccepted(passage, edit)).length;
    counts.waiting += !passage.result;
    counts.failed += Boolean(error);
  }
  return counts;
}

function draw() {
  const { edits, open, failed } = tally();
  const { name } = state.review.document;
  const parts = [count(edits, "edit"), edits && (open ? `${open.toLocaleString("en")} to review` : "all accepted")];
  $("name").textContent = name ?? "Pasted text";
  $("tally").textContent = [...parts, failed && `${count(failed, "passage")} failed`].filter(Boolean).join(" · ");
  $("copy").hidden = Boolean(name) || !navigator.clipboard;
  $("undo").disabled = !state.history.length;
  drawRun();
}

async function deliver(verb, take) {
  const { review } = state;
  const { document, options, passages } = review;
  const { edits, open, waiting } = tally();
  const sent = state.history.at(-1);
  toast("Writing…");
  try {
    const results = passages.map(({ result }) => result ?? null);
    await take(await call("export", { body: { document, options, results } }));
  } catch (error) {
    return toast(error.message);
  }
  review.isDirty = state.history.at(-1) !== sent;
  const unread = waiting ? ` Not yet read: ${count(waiting, "passage")}.` : "";
  toast(`${verb} with ${count(edits, "edit")}${open ? `, ${open} of them not reviewed` : ""}.${unread}`);
}

export const download = () =>
  deliver("Downloaded", async (response) => {
    const name = (state.review.document.name ?? "translation.txt").replace(/\.\w+$/, ".explicitated$&");
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

// Results come in bursts, and counting them goes through the whole document.
let frame;
on("passage", () => {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
});
on("open", draw);
$("undo").onclick = undo;
$("download").onclick = download;
$("copy").onclick = () => deliver("Copied", async (response) => navigator.clipboard.writeText(await response.text()));
