// Sending a document, and taking in its results as they come.

import { events, wasStopped } from "./api.js";
import { $ } from "./dom.js";
import { emit, on, open, put, select, state } from "./state.js";
import { count } from "./words.js";

let running = null;
let problem = "";

// Resolves once the server has read the document. Until then, the last review stays.
export async function start(document, options) {
  const stream = await begin({ document, options });
  open({ document, options, passages: stream.passages });
  follow(stream);
}

async function begin({ document, options }) {
  const controller = new AbortController();
  const results = events("review", { body: { document, options }, signal: controller.signal });
  const { passages } = (await results.next()).value;
  running?.abort();
  return { controller, results, passages };
}

async function follow({ controller, results }) {
  const { passages } = state.review;
  report(controller);
  try {
    for await (const { index, result } of results) {
      if (controller.signal.aborted) break;
      // A run that continues starts over, to know what is explained. Reviewed passages stay.
      if (passages[index].result) continue;
      put(index, { ...passages[index], result });
      if (!state.selection && result.edits.length) select({ index, ...result.edits[0] });
    }
    if (running === controller) report(null);
  } catch (error) {
    if (running === controller) report(null, wasStopped(error) ? "" : error.message);
  }
}

function report(controller, message = "") {
  running = controller;
  problem = message;
  draw();
  emit("run");
}

export function draw() {
  const { passages } = state.review;
  const done = passages.filter(({ result }) => result).length;
  const progress = `${done.toLocaleString("en")} of ${count(passages.length, "passage")}`;
  const working = done ? `Reading: ${progress}` : "Reading… The first time, the model has to load.";
  $("run").hidden = done === passages.length;
  $("run-status").textContent = problem || (running ? working : `Stopped after ${progress}.`);
  $("run-status").className = problem ? "problem" : running ? "working" : "";
  Object.assign($("progress"), { max: passages.length, value: done });
  $("stop").hidden = !running;
  $("resume").hidden = Boolean(running);
}

on("open", () => report(null));
$("stop").onclick = () => running.abort();
$("resume").onclick = async () => {
  const { review } = state;
  $("resume").hidden = true;
  try {
    const stream = await begin(review);
    state.review === review ? follow(stream) : stream.controller.abort();
  } catch (error) {
    report(null, error.message);
  }
};
