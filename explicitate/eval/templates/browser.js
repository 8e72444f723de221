const byId = (id) => document.getElementById(id);

// Texts go in as text nodes, so nothing that a system wrote is ever read as markup.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function signed(gain) {
  const rounded = Math.round(gain * 100) / 100;
  const direction = rounded > 0 ? "up" : rounded < 0 ? "down" : "";
  return element("span", direction, (rounded > 0 ? "+" : "") + rounded.toFixed(2));
}

function showVersion(version, question) {
  const [baseline] = question.versions;
  const guesses = version.guesses.map(([text, confidence, right], index) => element(
    "div",
    `${right ? "right" : ""} ${index === version.buzz ? "buzz" : ""}`,
    element("small", "", `${question.shares[index]}% · ${confidence.toFixed(2)}`),
    (right ? "✓ " : "") + (text || "–"),
  ));
  return element(
    "article",
    "",
    element("b", "", version.name),
    element("span", "note", `averaged EW ${version.score.toFixed(2)}`),
    version === baseline ? "" : signed(version.score - baseline.score),
    version.leaks ? element("span", "down", "contains the answer") : "",
    element("p", "", ...version.pieces.map(([text, added]) => added ? element("mark", "", text) : text)),
    element("div", "guesses", ...guesses),
  );
}

function showQuestion(question, button) {
  document.querySelector(".open")?.classList.remove("open");
  button.classList.add("open");
  byId("question").replaceChildren(
    element("h3", "", question.answer, element("small", "", question.id)),
    ...question.versions.map((version) => showVersion(version, question)),
  );
  byId("question").scrollTop = 0;
}

function showList() {
  const order = byId("order").value;
  const sought = byId("search").value.toLowerCase();
  const rows = runs[byId("run").selectedIndex].questions
    .filter(({ id, answer, versions }) =>
      [id, answer, ...versions.map(({ pieces }) => pieces.map(([text]) => text).join(""))]
        .some((text) => text.toLowerCase().includes(sought)))
    .map((question) => {
      const [baseline, ...edited] = question.versions;
      const gains = edited.length ? edited.map(({ score }) => score - baseline.score) : [0];
      return { question, gain: order === "worst" ? Math.min(...gains) : Math.max(...gains) };
    })
    .sort((a, b) => ({ best: b.gain - a.gain, worst: a.gain - b.gain, set: 0 })[order]);
  byId("list").replaceChildren(...rows.map(({ question, gain }) => {
    const button = element("button", "", question.answer, signed(gain));
    button.onclick = () => showQuestion(question, button);
    return button;
  }));
  byId("question").replaceChildren("No question matches.");
  byId("list").firstChild?.click();
}

byId("run").append(...runs.map(({ title }) => new Option(title)));
for (const id of ["run", "order", "search"]) byId(id).oninput = showList;
showList();
