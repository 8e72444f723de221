// The conversation. It is about the selected passage, as the page shows it.

import { call, events, wasStopped } from "./api.js";
import { $, fill, h, link, toast } from "./dom.js";
import { fingerprint, isEdit, marksOf, sendable, textOf, wordsOf } from "./marks.js";
import { prose } from "./prose.js";
import { change, on, select, selected, state } from "./state.js";

const ADDRESS = /(https?:\/\/(?:[^\s()]|\([^\s()]*\))*(?:[^\s().,;:]|\([^\s()]*\)))/;

let replying = null;
// While the talk is of a passage that was pasted into the chat, the document stays out of it.
let isAside = false;

const linked = (text) => text.split(ADDRESS).map((part, at) => (at % 2 ? link(part) : part));

const mine = (message) => h("p", { className: "mine", dir: "auto" }, message);

const scroll = () => ($("log").scrollTop = $("log").scrollHeight);

// The selected passage, unless the message names something that stands only in another.
function topic(message) {
  const { passages } = state.review;
  const said = message.toLowerCase();
  const isNamed = (passage) => marksOf(passage).some((mark) => mark.end - mark.start > 2 && said.includes(wordsOf(passage, mark).toLowerCase()));
  const here = selected();
  const named = here && isNamed(here.passage) ? here.index : passages.findIndex(isNamed);
  if (here && (named < 0 || named === here.index)) return { index: here.index, focus: [here.mark.start, here.mark.end] };
  return { index: named >= 0 ? named : passages.findIndex((passage) => passage.result && textOf(passage).trim()) };
}

// Gives what the reply must show itself, which is nothing if the passage is the document's.
function take({ result, audience, is_new: isNew }, about) {
  const { passages } = state.review;
  const isSame = (passage) => passage?.result && textOf(passage) === result?.translation;
  const index = isSame(passages[about]) ? about : isNew ? -1 : passages.findIndex(isSame);
  isAside = Boolean(result) && index < 0;
  if (isAside) return h("figure", {}, prose({ result, audience }));
  if (index < 0) return null;
  const known = passages[index].result.edits.map(fingerprint);
  const fresh = result.edits.find((edit) => !known.includes(fingerprint(edit)));
  change(index, { result, audience });
  if (fresh) select({ index, ...fresh });
  return null;
}

async function send(message) {
  const { review } = state;
  const { index, focus } = isAside ? {} : topic(message);
  const passage = review.passages[index];
  const [card, answer] = [h("div"), h("p", { dir: "auto" })];
  const status = h("p", { className: "small working" }, "Thinking…");
  const reply = h("div", { className: "reply", ariaBusy: true }, card, answer, status);
  $("log").append(mine(message), reply);
  scroll();
  replying = new AbortController();
  $("send").textContent = "Stop";
  const body = { message, conversation: review.conversation, passage: passage && sendable(passage), focus };
  const written = { text: "", draft: "" };
  let [conversation, expected] = [review.conversation, passage];
  try {
    for await (const event of events("chat", { body, signal: replying.signal })) {
      if (event.event in written) written[event.event] += event.text;
      if (event.event === "started") conversation = event.conversation;
      if (event.event === "progress") status.textContent = event.text;
      if (event.event === "draft") fill(card, h("p", { className: "prose", dir: "auto" }, written.draft));
      if (event.event === "text") fill(answer, linked(written.text));
      if (event.event === "revised") {
        if (review.passages[index] !== expected) throw new Error("You changed the passage meanwhile, so it stays as you have it.");
        fill(card, take(event, index));
        expected = review.passages[index];
      }
      scroll();
    }
    review.conversation = conversation;
    status.remove();
  } catch (error) {
    replying.abort();
    if (error.status === 404) delete review.conversation;
    status.className = wasStopped(error) ? "small" : "problem";
    status.textContent = wasStopped(error) ? "Stopped." : error.message;
    if (!wasStopped(error)) $("message").value ||= message;
  }
  replying = null;
  reply.ariaBusy = false;
  $("send").textContent = "Send";
  scroll();
}

function submit() {
  const message = $("message").value.trim();
  if (!message || replying) return;
  $("message").value = "";
  send(message);
}

function suggest() {
  const { passage, mark } = selected() ?? {};
  const ideas = mark ? [`What is ${wordsOf(passage, mark)}?`, isEdit(mark) && "Why did you explain that?"] : [];
  fill($("suggestions"), ideas.map((idea) => idea && h("button", { onclick: () => send(idea) }, idea)));
}

function clear() {
  replying?.abort();
  isAside = false;
  fill($("log"));
  suggest();
}

on("select", () => {
  isAside = false;
  suggest();
});
on("open", async () => {
  clear();
  const { conversation } = state.review;
  if (!conversation) return;
  const { turns } = await call(`chat/${conversation}/transcript`).then((response) => response.json(), () => ({ turns: [] }));
  $("log").prepend(...turns.flatMap(({ message, reply }) => [mine(message), h("p", { dir: "auto" }, linked(reply))]));
  scroll();
});
$("forget").onclick = () => {
  const { conversation } = state.review;
  delete state.review.conversation;
  clear();
  if (conversation) call(`chat/${conversation}`, { method: "DELETE" }).catch((error) => toast(error.message));
};
$("composer").onsubmit = (event) => {
  event.preventDefault();
  replying ? replying.abort() : submit();
};
$("message").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
};
