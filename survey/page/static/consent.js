// The rule on who agreed to take part.

import { button, checkbox, count, field, fill, h, written } from "./dom.js";
import { draftOf, dropDrafts, editDraft } from "./drafts.js";
import { ask, save, warn } from "./server.js";
import { aimed, later, main, present, undo } from "./session.js";

let found = null;

// An edit belongs to the rule as it was stored then.
const key = () => `consent ${JSON.stringify(found.rule)}`;
const asStored = () => ({ ...found.rule, ...Object.fromEntries(found.unclear.map((name) => [name, { one_of: [] }])) });
const shown = () => draftOf(key()) ?? asStored();

export const consent = {
  title: "Consent",

  async show() {
    found = await ask("consent");
    if (dropDrafts(consent, (other) => other !== key()))
      warn("The rule was changed meanwhile, so your edit was dropped.");
    present(found);
    draw();
  },
};

/** Set what a question's answers must be, or with nothing `wanted` take it out of the rule. */
function edit(name, wanted) {
  const rule = JSON.stringify({ ...shown(), [name]: wanted });
  editDraft(key(), rule === JSON.stringify(asStored()) ? undefined : JSON.parse(rule));
  draw();
}

const store = aimed(async () => {
  const done = await save("rule_consent", { rule: shown(), before: found.rule });
  editDraft(key(), undefined, undefined, done);
  await consent.show();
});

function draw() {
  const { unclear, stated, questions, analysed, downloaded } = found;
  const others = questions.filter(({ name }) => !Object.hasOwn(shown(), name));
  const adding = h(
    "select",
    { onchange: () => edit(adding.value, { one_of: [] }) },
    new Option("Choose a question", ""),
    others.map(({ name, wording }) => new Option(wording || name, name)),
  );
  const doubt =
    "This looks like consent, and the export does not settle who agreed. Nothing is reported until you say.";
  const state = `${stated} The study analyses ${analysed.toLocaleString("en")} of ${count(downloaded, "response")}.`;
  const label = Object.keys(shown()).length ? "Save the rule" : "Save: nobody is dropped for consent";
  fill(
    main,
    h(
      "section.narrow",
      {},
      h("h2", {}, "Who agreed to take part"),
      unclear.length ? h("p.aside", {}, doubt) : written("p", state),
      Object.entries(shown()).map(condition),
      others.length > 0 && field("Add a question to the rule", adding),
      h("div.steps", {}, button(label, store, "", { className: "primary" }), button("Undo", later(undo), "Ctrl Z")),
    ),
  );
}

function condition([name, wanted]) {
  const { one_of = [], or_blank = false, ...more } = wanted;
  const { wording, answers = [], others, blank } = found.questions.find((question) => question.name === name) ?? {};
  const counts = new Map([...one_of.map((answer) => [answer]), ...answers]);
  const choice = (label, given, checked, change) => {
    const box = checkbox({ name: `${name} ${label}`, checked, onchange: () => edit(name, { ...wanted, ...change }) });
    return h(
      "label",
      {},
      box,
      written("bdi", label),
      given !== undefined && h("small", {}, ` ${count(given, "response")}`),
    );
  };
  const answer = ([text, given]) => {
    const isIn = one_of.includes(text);
    return choice(text, given, isIn, { one_of: isIn ? one_of.filter((other) => other !== text) : [...one_of, text] });
  };
  return h(
    draftOf(key()) ? "div.item.unsaved" : "div.item",
    { role: "group", ariaLabel: name },
    written("h3", wording || name),
    h("p.faint", {}, "Tick the answers that agree. Everyone else is dropped."),
    h("div.choices", {}, [...counts].map(answer), choice("No answer", blank, or_blank, { or_blank: !or_blank })),
    others > 0 && h("p.faint", {}, `${count(others, "response")} gave rare answers, which may be typed.`),
    Object.keys(more).length > 0 &&
      h("p.aside", {}, `study.toml also sets ${Object.keys(more).join(", ")}, which stays.`),
    button("Take it out of the rule", () => edit(name)),
  );
}
