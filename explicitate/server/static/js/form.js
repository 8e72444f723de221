// The first screen: a text or a file, and its readers.

import { call } from "./api.js";
import { $, ask, h } from "./dom.js";
import { start } from "./run.js";
import { on, state } from "./state.js";
import { languageName } from "./words.js";

const AUDIENCES = `en-US en-GB en-CA en-AU en-IE en-IN en-NZ en-ZA de-DE de-AT de-CH es-ES es-MX es-AR
  fr-FR fr-BE fr-CA fr-CH it-IT pt-BR pt-PT`.split(/\s+/);
const LANGUAGES = `ar bg ca cs da de el en-GB en-US es fa fi fr he hi hu id it ja ko nb nl pl pt ro ru
  sv tr uk ur vi zh`.split(/\s+/);
const EXAMPLE = {
  from: "fr",
  audience: "en-US",
  source: `Né à Castres, Jean Jaurès enseigna sur les bords de la Garonne avant de s’installer à Paris, à près de 600 km de là.

Il y fonda L'Humanité et courtisa la CGT. Il n’entra jamais à Matignon.`,
  translation: `Born in Castres, Jean Jaurès taught on the banks of the Garonne before he moved to Paris, nearly 600 km away.

There he founded L'Humanité and courted the CGT. He never made it to Matignon.`,
};
const OPTIONS = ["from", "audience", "profile", "amount", "length"];

const fields = $("form").elements;
let offer = null;

function list(select, tags) {
  const options = [...new Set(tags.filter(Boolean))].map((tag) => new Option(languageName(tag), tag));
  select.append(...options.sort((a, b) => a.text.localeCompare(b.text)));
}

function set(values) {
  for (const [name, value] of Object.entries(values)) {
    const field = fields.namedItem(name);
    if (value && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
}

export async function prepare() {
  offer = await (await call("options")).json();
  const { defaults, formats, online } = offer;
  if (defaults.from) fields.from.remove(0);
  list(fields.from, [...LANGUAGES, defaults.from]);
  const others = h("optgroup", { label: "Other languages" });
  const rest = LANGUAGES.filter((tag) => !AUDIENCES.some((known) => known.startsWith(tag)) && tag !== defaults.audience);
  list(fields.audience, [...AUDIENCES, defaults.audience]);
  list(others, rest);
  fields.audience.append(others);
  set(defaults);
  set(JSON.parse(localStorage.options ?? "{}"));
  $("file").accept = formats.join(",");
  $("formats").textContent = `A file comes back in its own format: ${formats.join(" ")}`;
  $("privacy").textContent = online
    ? "Names are looked up on Wikidata and Wikipedia. Your sentences are not sent there."
    : "Local knowledge only. To look names up on Wikidata and Wikipedia, start the server with --online.";
}

// Only what differs from the server's defaults, so that a file may name its own languages.
function chosen() {
  const values = OPTIONS.map((name) => [name, fields.namedItem(name).value.trim()]);
  return Object.fromEntries(values.filter(([name, value]) => value && value !== offer.defaults[name]));
}

export function complain(error) {
  show(false);
  $("form-problem").textContent = error.message;
}

async function submit(read) {
  if ($("submit").disabled) return;
  if (state.review?.isDirty && !(await ask($("discard")))) return;
  $("form-problem").textContent = "";
  Object.assign($("submit"), { disabled: true, textContent: "Opening…" });
  try {
    if (!offer) await prepare();
    localStorage.options = JSON.stringify(chosen());
    await start(await read(), chosen());
  } catch (error) {
    complain(error);
  }
  Object.assign($("submit"), { disabled: false, textContent: "Explicitate" });
}

function pasted() {
  const [translation, source] = [fields.translation.value, fields.source.value];
  if (translation.trim() || source.trim()) return { kind: "text", translation, source };
  fields.translation.focus();
  throw new Error("Paste a text first, or open a file.");
}

function uploaded(file) {
  if (file.size > offer.max_file_bytes) {
    throw new Error(`${file.name} is over ${offer.max_file_bytes / 1e6} MB. Use “explicitate run” for it.`);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ kind: "file", name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

function show(isReview) {
  document.body.classList.toggle("has-review", isReview);
  $("back").hidden = !state.review;
  $("example").hidden = Boolean(state.review);
  if (!isReview) fields.translation.focus();
}

on("open", () => {
  const { translation, source } = state.review.document;
  set({ translation, source });
  show(true);
});
$("new").onclick = () => show(false);
$("back").onclick = () => show(true);
$("example").onclick = () => set(EXAMPLE);
$("choose").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // Or the same file could not be opened twice.
  if (file) submit(() => uploaded(file));
};
$("form").onsubmit = (event) => {
  event.preventDefault();
  submit(pasted);
};
$("form").oninput = () => ($("example").hidden = Boolean(fields.translation.value || fields.source.value));
$("form").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) submit(pasted);
};
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    const [file] = event.dataTransfer.files;
    if (name === "drop") submit(() => uploaded(file));
  });
}
