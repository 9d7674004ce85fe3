// The views whose answer is a list of scores: check, classify, similar and lookup.

import { postJson } from "./api.js";
import { band, counted, element, scoreTable } from "./elements.js";
import { textOrTable } from "./upload.js";

const CLASSES_SHOWN = 5;
const CHECKS = [
  ["confidence", "Confidence", "It is right in all three ways."],
  ["style", "Style", "It is in the target style."],
  ["content", "Content", "It keeps what the original says."],
  ["grammar", "Grammar", "It reads correctly."],
];

export function check(view) {
  view.onModel(({ targets }) => view.showTargets(targets));
  view.onSubmit(async (signal) => {
    const { source, output } = view.fields;
    const body = { ...view.options(), texts: [source.value], outputs: [output.value], to: view.target };
    const [found] = await postJson("check", body, signal);
    const rows = CHECKS.map(([key, label, note]) => (
      { label, note, score: found[key], kind: band(found[key]) }
    ));
    view.results.replaceChildren(scoreTable(rows, ["Measure", "Chance"]));
    return `This rewrite is more likely ${found.confidence >= 0.5 ? "right than wrong" : "wrong than right"}.`;
  });
}

export function classify(view) {
  view.onModel(({ classes }) => {
    view.find(".classes").textContent = counted(classes.length, "class", "classes");
  });
  textOrTable(view, "tables/classify", () => view.options(), async (signal) => {
    const { source, lines } = view.fields;
    const texts = (lines.checked ? source.value.split("\n") : [source.value]).filter((text) => text.trim());
    const found = await postJson("classify", { ...view.options(), texts }, signal);
    view.results.replaceChildren(...found.map(prediction));
    return `${counted(found.length, "text")} labelled.`;
  });
}

function prediction({ text, labels, probabilities }) {
  const rows = Object.entries(probabilities)
    .map(([name, score]) => ({ label: name, score, kind: labels.includes(name) ? "chosen" : "" }))
    .sort((a, b) => b.score - a.score);
  return element("div.prediction", {},
    element("div", {}, element("h3", {}, labels.join(", ")), element("p.text", { dir: "auto" }, text)),
    scoreTable(rows.filter(({ kind }, place) => kind || place < CLASSES_SHOWN)),
  );
}

export function similar(view) {
  const { query } = view.fields;
  const neighbour = (word) => element("button.link", {
    onclick() {
      query.value = word;
      query.dispatchEvent(new Event("input"));
      query.focus();
      view.form.requestSubmit();
    },
  }, word);
  view.onModel(({ pieces }) => (view.find(".pieces").hidden = !pieces));
  view.onSubmit(async (signal) => {
    const body = { ...view.options("top", "pieces"), texts: [query.value.trim()] };
    const [{ words, scores }] = await postJson("similar", body, signal);
    const rows = words.map((word, n) => ({ label: neighbour(word), score: scores[n] }));
    view.results.replaceChildren(rows.length ? scoreTable(rows, ["Word", "Cosine"]) : "");
    return `${counted(rows.length, "neighbour")} of “${body.texts[0]}”.`;
  });
}

export function lookup(view) {
  view.onSubmit(async (signal) => {
    const filters = view.options("top", "pos", "starts", "length", "pattern", "phrases");
    const body = { ...filters, texts: [view.fields.query.value] };
    const [{ words, scores, senses }] = await postJson("lookup", body, signal);
    const rows = senses.map(({ pos, definition }, n) => (
      { label: element("b", {}, words[n]), score: scores[n], note: `${pos && `(${pos}) `}${definition}` }
    ));
    view.results.replaceChildren(rows.length ? scoreTable(rows, ["Word and sense", "Chance"]) : "");
    return rows.length ? `${counted(rows.length, "word")}, best first.` : "No word passes the filters.";
  });
}
