// Settling disagreements. The keys act on the first one.

import { hiddenNotice, sight } from "./blindness.js";
import { button, count, fill, h, written } from "./dom.js";
import { ask, labelOf, later, main, remember, save, study } from "./session.js";

let listed = [];

export const disputes = {
  title: "Disagreements",
  undone: () => disputes.show(),

  async show() {
    const found = await ask("disputes", sight);
    listed = found.disputes;
    const heading = h(
      "h2",
      {},
      found.open ? `${count(found.open, "disagreement")} to settle` : "No disagreement is open",
    );
    fill(main, h("section.narrow", {}, heading, hiddenNotice(found.hidden, disputes.show), listed.map(item)));
  },

  press: ({ key }) => ["0", "1"].includes(key) && (() => listed.length && rule(listed[0], Number(key))),
};

async function rule({ row, code, marks }, value) {
  remember((await save("rule", { row, code, value, settles: marks })).step);
  await disputes.show();
  main.focus({ preventScroll: true });
}

function item(dispute, place) {
  const { question, text, code, marks, review, notes } = dispute;
  const choice = (label, value) =>
    button(
      label,
      later(() => rule(dispute, value)),
      place === 0 && String(value),
    );
  return h(
    "div.item",
    {},
    written("p.faint", study.wording[question] ?? question),
    written("p.large", text),
    h("p", {}, written("span.tag", labelOf(code)), " ", written("bdi", marks)),
    written("p.faint", study.codes.find(({ name }) => name === code)?.description),
    review !== null && h("p.aside", {}, `This was ruled ${review}, and a coder has since revised her mark.`),
    notes.map((note) => written("p.aside", note)),
    h("div.steps", {}, choice("It applies", 1), choice("It does not", 0)),
  );
}
