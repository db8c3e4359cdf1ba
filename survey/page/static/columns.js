// What tables call each question, and which columns are held back.

import { fill, h, isComposing, table, written } from "./dom.js";
import { dropDrafts, editable } from "./drafts.js";
import { ask, save } from "./server.js";
import { later, main, remember } from "./session.js";

const named = (name, wording) => [
  written("div", wording || name),
  wording && wording !== name && written("small", name),
];

export const labels = {
  title: "Labels",

  async show() {
    const { labels: found } = await ask("columns");
    dropDrafts(labels, (key) => !found.some(({ question }) => key === `label of ${question}`));
    const advice =
      "A grey label is a draft. Type over it, and Enter saves it and goes on. An empty box means the draft.";
    const rows = table(["Question", "Scores", "Label"], found.map(labelRow));
    fill(main, h("section.labels", {}, h("h2", {}, "What tables call each question"), h("p.faint", {}, advice), rows));
  },
};

function labelRow({ question, wording, label, own, scores }) {
  const [box, aside] = editable(`label of ${question}`, own, {
    ariaLabel: `Label of ${question}`,
    placeholder: own ? "" : label,
  });
  const store = later(async () => {
    const text = box.value;
    if (text.trim() === box.stored) return;
    const done = await save("label", { question, text, before: box.stored });
    remember({ step: done.step });
    if (box.value === text) box.value = done.own;
    box.store(done.own);
  });
  box.onchange = store;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.stopPropagation();
    store();
    (box.closest("tr").nextElementSibling?.querySelector("input") ?? main).focus();
  };
  return [named(question, wording), written("small", scores), [box, aside]];
}

export const heldBack = {
  title: "Held back",

  async show() {
    const { held, advice, notes } = await ask("columns");
    const row = ({ column, wording, why }) => [named(column, wording), written("span", why)];
    const section = ([fate, columns]) => [h("h2", {}, fate), table(["Column", "Why"], columns.map(row))];
    fill(
      main,
      h(
        "section.narrow.held",
        {},
        held.length
          ? [...Map.groupBy(held, (column) => column.held)].map(section)
          : h("h2", {}, "Nothing is held back"),
        held.length > 0 && h("p.faint", {}, advice),
        notes.length > 0 && [h("h2", {}, "Also check"), notes.map((note) => written("p.aside", note))],
      ),
    );
  },
};
