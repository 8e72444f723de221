// The keyboard. One table gives both the behaviour and its help.

import { accept, reject, revise, toggleFootnote } from "./actions.js";
import { $, fill, h } from "./dom.js";
import { askMeaning, askWording, dismiss } from "./inspector.js";
import { isEdit } from "./marks.js";
import { step, undo } from "./state.js";
import { download } from "./toolbar.js";

const isSkip = (mark) => !isEdit(mark);
const help = () => $("keys").showModal();

const KEYS = {
  j: ["Next edit", () => step(1, isEdit)],
  k: ["Previous edit", () => step(-1, isEdit)],
  n: ["Next name left alone", () => step(1, isSkip)],
  p: ["Previous name left alone", () => step(-1, isSkip)],
  a: ["Accept, and go on", accept],
  r: ["Reject, and go on", reject],
  e: ["Reword", askWording],
  s: ["Shorter", () => revise("shorten")],
  l: ["Longer", () => revise("lengthen")],
  f: ["To a footnote, or back", toggleFootnote],
  m: ["Other meaning", askMeaning],
  x: ["Explain", () => revise("explain")],
  u: ["Undo (also Ctrl+Z)", undo],
  d: ["Download", download],
  "/": ["Chat; Esc comes back", () => $("message").focus()],
  "?": ["This list", help],
};

function command(event) {
  // Where the layout has no Latin letters, a key goes by its place.
  const key = /^[^\x00-\x7f]$/.test(event.key) ? event.code.replace("Key", "").toLowerCase() : event.key.toLowerCase();
  if (key === "escape") return dismiss;
  if (event.target.matches("textarea, input:not([type=checkbox])") || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undo : null;
  if (event.target.matches(".mark") && ["enter", " "].includes(key)) {
    return () => $("inspector").querySelector(".buttons :enabled")?.focus();
  }
  return KEYS[key]?.[1];
}

addEventListener("keydown", (event) => {
  if (!document.querySelector(".has-review") || document.querySelector("dialog[open]") || event.isComposing) return;
  const run = command(event);
  if (!run) return;
  event.preventDefault();
  run();
});
fill($("key-list"), Object.entries(KEYS).map(([key, [text]]) => [h("dt", {}, h("kbd", {}, key.toUpperCase())), h("dd", {}, text)]));
$("show-keys").onclick = help;
