// Finding answers, and marking those on show at once.

import { button, checkbox, count, field, fill, form, h, written } from "./dom.js";
import { ask, labelOf, later, main, remember, save, say, study, undo } from "./session.js";

const PAGE = 100;
const words = h("input", { type: "search", dir: "auto" });
const results = h("div");
let theme = "";
let start = 0;

export const search = {
  title: "Search",
  undone: () => find(start),

  /** With a proposed theme, the search is among its answers. */
  async show(within = "") {
    theme = within;
    if (theme) words.value = "";
    const label = theme ? `Words, among the answers that the machine put under “${labelOf(theme)}”` : "Words";
    fill(
      main,
      h(
        "div.bar",
        {},
        form(
          later(() => find(0)),
          field(label, words),
          h("button", {}, "Search"),
        ),
      ),
      results,
    );
    words.focus();
    await find(0);
  },
};

async function find(from) {
  const { found, distinct, answers } = await ask("search", { words: words.value, theme, start: from });
  start = from;
  const boxes = found.map(() => checkbox({ checked: true }));
  const range = distinct > PAGE ? `; showing ${from + 1} to ${from + found.length}` : "";
  const listing = h(
    "section",
    {},
    h("p.faint", {}, `${count(answers, "answer")} found, ${distinct.toLocaleString("en")} distinct${range}.`),
    found.map((each, place) => h("label.item.found", {}, boxes[place], foundAnswer(each))),
    from > 0 &&
      button(
        "Previous",
        later(() => find(from - PAGE)),
      ),
    from + PAGE < distinct &&
      button(
        "Next",
        later(() => find(from + PAGE)),
      ),
  );
  fill(
    results,
    h("div.desk.reversed", {}, found.length > 0 && study.codes.length > 0 && marker(found, boxes), listing),
  );
  listing.onchange = () => results.querySelector("form")?.onchange();
  listing.onchange();
}

function foundAnswer({ text, question, copies, marks }) {
  const facts = [Object.keys(study.wording).length > 1 && question, copies > 1 && `given ${copies} times`];
  const hers = Object.keys(marks).filter((name) => marks[name]);
  return h(
    "div",
    {},
    written("p", text),
    h("small", {}, facts.filter(Boolean).join(" · ")),
    hers.map((name) => written("span.tag", labelOf(name))),
  );
}

function marker(found, boxes) {
  const codes = study.codes.map(({ name }) => checkbox({ value: name, checked: name === theme }));
  const [rest, submit] = [checkbox(), h("button.primary")];
  const chosen = () => found.filter((_, place) => boxes[place].checked);
  const names = () => codes.filter((box) => box.checked).map((box) => box.value);

  async function mark() {
    const done = await save("mark_found", {
      rows: chosen().map(({ row }) => row),
      codes: names(),
      rest_are_0: rest.checked,
    });
    remember(done.step);
    await find(start);
    say(`Saved ${count(done.answers, "answer")}`);
  }

  const panel = form(
    later(mark),
    h("h2", {}, "Mark the ticked answers"),
    h(
      "div.choices",
      {},
      codes.map((box) => h("label", {}, box, written("span", labelOf(box.value)))),
    ),
    h("label", {}, rest, " Their other codes are 0"),
    h("div.steps", {}, submit, button("Undo", later(undo), "Ctrl Z")),
    h(
      "p.faint",
      {},
      "Read them first. Bulk marks count in no agreement or sample, and replace no mark that you made blind.",
    ),
  );
  panel.className = "tools";
  panel.onchange = () => {
    submit.textContent = `Mark ${count(
      chosen().reduce((sum, { copies }) => sum + copies, 0),
      "answer",
    )}`;
    submit.disabled = !chosen().length || !(names().length || rest.checked);
  };
  return panel;
}
