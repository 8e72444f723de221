// The two changes that need an answer from the reviewer: a wording, and a meaning.

import { revise } from "./actions.js";
import { call } from "./api.js";
import { button, h } from "./dom.js";
import { isEdit, sendable } from "./marks.js";
import { emit, state } from "./state.js";

// Each gives a function that draws the question. `close` puts it away.

export function wording({ passage, mark }, close) {
  let value = mark.gloss ?? "";
  return (disabled) => {
    const input = h("input", { name: "wording", dir: "auto", maxLength: 500, autocomplete: "off", required: true, value });
    input.oninput = () => (value = input.value);
    const form = h(
      "form",
      {},
      h("label", {}, h("small", {}, "Your wording, which is fitted into the sentence"), input),
      h("div", { className: "buttons" }, h("button", { className: "primary", disabled }, "Apply"), button("Cancel", close)),
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (await revise("reword", { wording: value })) close();
    };
    return form;
  };
}

export function meaning({ passage, mark }, close) {
  let senses = [];
  let status = { className: "small working", textContent: "Looking it up…" };
  const body = { passage: sendable(passage), span: [mark.start, mark.end], options: state.review.options };
  call("senses", { body })
    .then((response) => response.json())
    .then((found) => {
      senses = found.filter(({ id }) => id !== mark.entity);
      const none = mark.entity ? "The sources know no other meaning." : "No source has an entry for it.";
      status = { className: "small", textContent: senses.length ? "Which one is meant?" : none };
    })
    .catch((error) => (status = { className: "problem", textContent: error.message }))
    .then(() => emit("notice"));
  const choose = async (id) => (await revise("reinterpret", { meaning: id })) && close();
  return (disabled) =>
    h(
      "form",
      {},
      h("p", { role: "status", ...status }),
      senses.map(({ id, label }) => button(label, () => choose(id), { className: "sense", dir: "auto", disabled })),
      h("div", { className: "buttons" }, button("Cancel", close)),
    );
}
