// Source and translation, side by side.

import { $, direction, fill, h } from "./dom.js";
import { characters, isAccepted, isEdit, textOf, wordsOf } from "./marks.js";
import { offsets, prose } from "./prose.js";
import { on, select, selected, state } from "./state.js";
import { FAILED, SETTLED, languageName, sentence } from "./words.js";

const PAGE = 50;
const LONG = 12;

let rows = [];

function row(passage, index) {
  const { result } = passage;
  const wrap = (mark, nodes) => markElement(passage, index, mark, nodes);
  const element = h(
    "div",
    { className: "passage", hidden: !(textOf(passage).trim() || passage.source.trim() || result?.error) },
    source(passage),
    h("div", {}, prose(passage, wrap), result?.error && h("p", { className: "problem" }, `Left as it was: ${sentence(result.error)}`)),
  );
  element.dataset.index = index;
  element.classList.toggle("waiting", !result);
  element.classList.toggle("edited", Boolean(result?.edits.length || result?.error));
  return element;
}

function source(passage, name) {
  const text = passage.source.trim();
  const at = name ? text.indexOf(name) : -1;
  const parts = at < 0 ? text : [text.slice(0, at), h("mark", {}, name), text.slice(at + name.length)];
  return h("p", { className: "prose source", lang: passage.from ?? "", dir: direction(text) }, parts);
}

function markElement(passage, index, mark, nodes) {
  const kind = isEdit(mark)
    ? ["edit", isAccepted(passage, mark) && "accepted"]
    : ["skip", mark.reason in SETTLED && "settled", mark.reason in FAILED && "failed"];
  const className = ["mark", ...kind.filter(Boolean)].join(" ");
  const element = h("span", { className, role: "button", tabIndex: -1 }, nodes);
  element.dataset.start = mark.start;
  element.onclick = () => select({ index, ...mark }, { reveal: true });
  return element;
}

const current = () => rows[state.selection?.index]?.querySelector('[aria-current="true"]');

export const focusSelection = () => current()?.focus({ preventScroll: true });

// In place, so that words marked with the mouse stay marked.
function highlight(index) {
  const { passage = state.review.passages[index], mark } = index === state.selection?.index ? selected() : {};
  for (const element of rows[index].querySelectorAll(".mark")) {
    const isChosen = Number(element.dataset.start) === mark?.start;
    // One stop for Tab, which then leads straight to the buttons.
    Object.assign(element, { ariaCurrent: isChosen, tabIndex: isChosen ? 0 : -1 });
  }
  rows[index].querySelector(".source").replaceWith(source(passage, mark && wordsOf(passage, mark)));
}

function redraw(index) {
  const old = rows[index];
  const hadFocus = old.contains(document.activeElement);
  rows[index] = row(state.review.passages[index], index);
  old.replaceWith(rows[index]);
  if (index === state.selection?.index) highlight(index);
  if (hadFocus) focusSelection();
}

function drawAll() {
  const { passages } = state.review;
  rows = passages.map(row);
  const pages = [];
  for (let at = 0; at < rows.length; at += PAGE) pages.push(h("div", { className: "page" }, rows.slice(at, at + PAGE)));
  fill($("passages"), pages);
  const first = passages.find((passage) => passage.source.trim()) ?? passages.find((passage) => !passage.result?.error);
  $("sheet").classList.toggle("has-source", Boolean(first?.source.trim()));
  $("source-heading").textContent = first?.from ? languageName(first.from) : "Original";
  $("translation-heading").textContent = first ? languageName(first.audience) : "Translation";
  $("filter").hidden = rows.length < LONG;
  filter(false);
  $("sheet").scrollTop = 0;
}

function filter(isOn) {
  $("only-edited").checked = isOn;
  $("sheet").classList.toggle("only-edited", isOn);
}

// Any words that the reviewer marks can be explained.
function selectMarkedWords() {
  const marked = getSelection();
  const words = marked.toString().trim();
  if (!words || words.length > 100) return;
  const { startContainer: node, startOffset, endContainer, endOffset } = marked.getRangeAt(0);
  const index = Number(node.parentElement.closest(".passage")?.dataset.index);
  if (!offsets.has(node) || !offsets.has(endContainer) || !rows[index]?.contains(endContainer)) return;
  if (!state.review.passages[index].result) return;
  const offset = (text, units) => offsets.get(text) + characters(text.data.slice(0, units)).length;
  const start = offset(node, startOffset) + marked.toString().indexOf(words);
  const end = Math.min(offset(endContainer, endOffset), start + characters(words).length);
  select({ index, start, end });
}

on("open", drawAll);
on("passage", redraw);
on("select", ({ previous, reveal }) => {
  for (const index of new Set([previous?.index, state.selection?.index])) if (index !== undefined) highlight(index);
  if (!reveal || !current()) return;
  if (!current().closest(".edited")) filter(false);
  current().scrollIntoView({ block: "nearest" });
  focusSelection();
});
$("only-edited").onchange = ({ target }) => {
  filter(target.checked);
  current()?.scrollIntoView({ block: "center" });
};
$("passages").onpointerup = selectMarkedWords;
