// The page's wording for the codes in a result.

export const TYPES = {
  "ENT-DESC": "Description",
  "ENT-HYP": "Kind of thing",
  "ENT-SPEC": "Which one",
  "ENT-ACR": "Acronym",
  "ENT-REP": "Other name",
  "MEAS-CONV": "Conversion",
  "MEAS-DIM": "Dimension",
  "MEAS-SPEC": "Unit",
  "SYS-CONV": "Equivalent",
  "SYS-DESC": "Institution",
  TRANS: "Translation",
  "LING-EXPL": "Wordplay",
  HYPER: "Broader term",
  "HYPO-SPEC": "Narrower term",
  ACR: "Acronym",
  "ADD-INF": "Background",
  CLEAR: "Referent",
  DEIX: "Time or place",
};

// For the other reasons, readers may still need what could not be added.
export const SETTLED = {
  familiar: "These readers probably know it.",
  "already-explained": "The text explains it already.",
  minor: "It matters too little here to need explaining.",
  fiction: "It belongs to the story, or is a private person.",
  "inside-gloss": "It stands inside another explanation.",
  repeat: "It has come up before.",
  glossary: "Your glossary says to leave it.",
};

export const FAILED = {
  "lookup-failed": "The look-up failed. Another try may work.",
  "model-failed": "The model gave no usable reply.",
};

export const UNSOURCED = {
  "not-found": "No source has an entry for it.",
  unsure: "It is not certain which one is meant.",
  "no-evidence": "The sources say too little about it.",
};

export const REASONS = {
  ...SETTLED,
  ...FAILED,
  ...UNSOURCED,
  rejected: "You rejected the edit.",
  protected: "The file does not allow an edit here.",
  "in-list": "Others in its list could not be explained, so none is.",
  "over-budget": "There is no room for more words here.",
  "no-place": "No explanation fits the grammar here.",
  "type-off": "This kind of edit is switched off.",
};

export const SOURCES = {
  wikidata: "Wikidata",
  wikipedia: "Wikipedia, CC BY-SA 4.0",
  geonames: "GeoNames, CC BY 4.0",
  glossary: "Your glossary",
  user: "Your own wording",
};

const LANGUAGES = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });

export const languageName = (tag) => LANGUAGES.of(tag);

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

// The server's messages suit a terminal. One that opens with a file's name keeps its case.
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");
}
