// Text enters the page only as text nodes, so nothing in it can become markup.

export const $ = (id) => document.getElementById(id);

export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, children);
  return element;
}

export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

export const button = (label, onclick, properties) => h("button", { type: "button", name: label, onclick, ...properties }, label);

export function link(url, text = url) {
  if (!/^https?:\/\//i.test(url ?? "")) return text;
  return h("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
}

// By most letters: `dir="auto"` goes by the first, which may belong to a foreign name.
export function direction(text) {
  const letters = text.slice(0, 400).match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufeff]/.test(letter));
  return 2 * leftward.length > letters.length ? "rtl" : "ltr";
}

// Resolves to whether the dialog's "yes" button closed it.
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

let fading;

export function toast(text) {
  $("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => fill($("toast")), 1500 + 50 * text.length);
}
