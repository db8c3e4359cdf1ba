// Settling disagreements. The keys act on the first one in view, which is outlined.

import { hiddenNotice, unblindedSign } from "./blindness.js";
import { button, count, fill, h, inView, written } from "./dom.js";
import { ask, labelOf, save, study } from "./server.js";
import { aimed, current, later, main, present, remember, undo, verdict } from "./session.js";

let listed = [];
let outlined = null;

export const disputes = {
  title: "Disagreements",

  async show(place, reveal = false) {
    const { open, hidden, disputes: found } = await ask("disputes", { reveal });
    listed = found.map((dispute) => ({ ...dispute, element: item(dispute) }));
    const heading = h("h2", {}, open ? `${count(open, "disagreement")} to settle` : "No disagreement is open");
    const notice = hidden > 0 && hiddenNotice(count(hidden, "disagreement"), () => disputes.show(null, true));
    const bar = h("div.bar.pinned", {}, heading, button("Undo", later(undo), "Ctrl Z"));
    const { scrollTop } = main;
    fill(main, h("section.narrow.disputes", {}, bar, notice, ...listed.map(({ element }) => element)));
    main.scrollTop = scrollTop;
    listed.find(({ row, code }) => row === place?.row && code === place.code)?.element.scrollIntoView();
    outline();
  },

  press({ key }) {
    if (!["0", "1"].includes(key)) return null;
    outline();
    return verdict(() => outlined && rule(outlined, Number(key)));
  },
};

function outline() {
  outlined = listed.find(({ element }) => [...element.querySelectorAll(".large, .tag")].every(inView));
  for (const each of listed) each.element.classList.toggle("highlighted", each === outlined);
  present(outlined?.row, outlined?.code, outlined?.marks, listed.length);
}

main.addEventListener("scroll", () => current.view === disputes && outline());

async function rule({ row, code, marks }, value) {
  remember(await save("rule", { row, code, value, settles: marks }), { row, code });
  await disputes.show();
  main.focus({ preventScroll: true });
}

function item(dispute) {
  const { question, text, code, marks, review, notes } = dispute;
  const choice = (label, value) => button(label, () => aimed(() => rule(dispute, value))(), String(value));
  return h(
    "div.item",
    {},
    written("p.faint", study.wording[question] ?? question),
    written("p.large", text),
    h("p", {}, written("span.tag", labelOf(code)), " ", written("bdi", marks)),
    written("p.faint", study.codes.find(({ name }) => name === code)?.description),
    unblindedSign(dispute),
    review !== null && h("p.aside", {}, `This was ruled ${review}, and a coder has since revised her mark.`),
    notes.map((note) => written("p.aside", note)),
    h("div.steps", {}, choice("It applies", 1), choice("It does not", 0)),
  );
}
