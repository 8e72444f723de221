// The selected words: why they were edited or left, and what can be done about it.

import { accept, isBusy, notices, reject, revise, toggleFootnote } from "./actions.js";
import { $, button, fill, h, link } from "./dom.js";
import { isAccepted, isEdit, wordsOf } from "./marks.js";
import { edited } from "./prose.js";
import { meaning, wording } from "./questions.js";
import { focusSelection } from "./sheet.js";
import { on, selected, state, step } from "./state.js";
import { REASONS, SOURCES, TYPES, percent } from "./words.js";

let question = null;

function pose(ask) {
  const chosen = selected();
  if (!chosen || isBusy(chosen.passage)) return;
  const posed = ask(chosen, () => question === posed && dismiss());
  question = posed;
  draw();
  const first = $("inspector").querySelector("form :enabled");
  first.focus();
  first.select?.();
}

export const askWording = () => pose(wording);

export const askMeaning = () => pose(meaning);

export function dismiss() {
  question = null;
  draw();
  focusSelection();
}

function controls(passage, mark) {
  const disabled = isBusy(passage);
  if (question) return question(disabled);
  const action = (label, key, onclick, className = "") => button(label, onclick, { disabled, className, ariaKeyShortcuts: key });
  const group = (kind, ...buttons) => h("div", { className: `buttons ${kind}` }, buttons);
  if (!isEdit(mark)) {
    return [
      group("main", action("Explain", "X", () => revise("explain"), "primary"), action("Write it myself", "E", askWording)),
      mark.reason === "unsure" && group("main", action("Choose the meaning", "M", askMeaning)),
    ];
  }
  return [
    group("main", action("Accept", "A", accept, "primary"), action("Reject", "R", reject), action("Reword", "E", askWording)),
    group(
      "more",
      action("Shorter", "S", () => revise("shorten")),
      action("Longer", "L", () => revise("lengthen")),
      passage.placements.includes("footnote") && action(mark.note ? "In the text" : "Footnote", "F", toggleFootnote),
      mark.entity && action("Other meaning", "M", askMeaning),
    ),
  ];
}

function evidence({ text, source, url }) {
  const caption = h("figcaption", { className: "small" }, link(url, SOURCES[source] ?? source));
  return h("figure", {}, h("blockquote", { dir: "auto" }, text), caption);
}

// The measurements behind a reason are there for those who ask.
function reason(text) {
  const [, verdict, measures] = text.match(/^(.*?): (.*)/s) ?? [];
  if (!verdict) return h("p", { className: "small" }, text);
  return h("details", { className: "small" }, h("summary", {}, verdict), measures);
}

const odds = (share, claim) => share != null && h("p", { className: "small odds" }, `${percent(share)} sure that ${claim}.`);

function notice(passage, mark) {
  const { start, isBusy, problem } = notices.get(passage) ?? {};
  if (isBusy) return h("p", { className: "working", role: "status" }, "Working on it…");
  return start === mark.start && h("p", { className: "problem", role: "alert" }, problem);
}

function bar(title) {
  const arrow = (sign, ariaLabel, by) => button(sign, () => step(by, isEdit), { ariaLabel, title: ariaLabel, className: "quiet" });
  return h("div", { className: "bar" }, h("h2", {}, title), arrow("↑", "Previous edit", -1), arrow("↓", "Next edit", 1));
}

function details({ passage, mark }) {
  const words = wordsOf(passage, mark);
  const heading = (className, nodes) => h("h3", { className, dir: "auto", lang: passage.audience }, nodes);
  const tools = [controls(passage, mark), notice(passage, mark)];
  if (!isEdit(mark)) {
    const why = mark.reason && h("p", {}, REASONS[mark.reason] ?? mark.reason);
    return [bar(mark.reason ? "Left alone" : "Marked words"), heading("", words), why, tools, odds(mark.need, "these readers want it explained")];
  }
  const accepted = isAccepted(passage, mark);
  return [
    bar(`${TYPES[mark.type] ?? "Edit"}${accepted ? " · accepted" : ""}`),
    heading(accepted ? "accepted" : "", edited(mark, words)),
    mark.note && h("p", { className: "prose note", dir: "auto" }, mark.note),
    tools,
    mark.evidence.length ? mark.evidence.map(evidence) : h("p", { className: "problem" }, "This edit has no source."),
    odds(mark.confidence, "the words mean this entry"),
    mark.reason && reason(mark.reason),
  ];
}

function overview() {
  const { passages } = state.review;
  const isEmpty = passages.every(({ result }) => result && !result.edits.length);
  if (!passages.some(({ result }) => result)) return [bar("Review"), h("p", { className: "small" }, "Each edit will be shown here, with its source.")];
  return [
    bar("Review"),
    h("h3", {}, isEmpty ? "Nothing was added" : "Choose an edit to see its source"),
    h("p", {}, "Dotted names were left alone. Choose one to see why, or mark any words to have them explained."),
  ];
}

function draw() {
  const panel = $("inspector");
  const focused = panel.contains(document.activeElement) && document.activeElement.name;
  fill(panel, state.selection ? details(selected()) : overview());
  if (!focused) return;
  const same = [...panel.querySelectorAll(":enabled")].find(({ name }) => name === focused);
  same ? same.focus() : focusSelection();
}

for (const name of ["open", "select"]) {
  on(name, () => {
    question = null;
    draw();
  });
}
on("notice", draw);
on("run", () => state.review && !state.selection && draw());
on("passage", (index) => index === state.selection?.index && draw());
