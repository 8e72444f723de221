// What the readers need explained and no source could: each name once, the most needed first.

import { $, button, fill, h } from "./dom.js";
import { wordsOf } from "./marks.js";
import { on, select, state } from "./state.js";
import { UNSOURCED, percent } from "./words.js";

const SHOWN = 100;

function mostNeeded() {
  const found = state.review.passages.flatMap((passage, index) =>
    (passage.result?.skipped ?? []).filter(({ reason, need }) => reason in UNSOURCED && need != null).map((skip) => ({ index, ...skip })),
  );
  const names = new Map();
  for (const skip of found.sort((a, b) => b.need - a.need)) {
    if (names.size === SHOWN) break;
    const name = wordsOf(state.review.passages[skip.index], skip).replace(/\s+/g, " ");
    if (!names.has(name.toLowerCase())) names.set(name.toLowerCase(), { name, ...skip });
  }
  return [...names.values()];
}

function draw() {
  const names = mostNeeded();
  const item = (skip) => {
    const title = `${UNSOURCED[skip.reason]} Need: ${percent(skip.need)}.`;
    return h("li", {}, button(skip.name, () => select(skip, { reveal: true }), { title, dir: "auto" }));
  };
  $("unsourced").hidden = !names.length;
  $("unsourced-count").textContent = `${names.length}${names.length === SHOWN ? "+" : ""}`;
  fill($("unsourced-names"), names.map(item));
}

// Results come in bursts, and this goes through the whole document.
let frame;
on("passage", () => {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
});
on("open", draw);
