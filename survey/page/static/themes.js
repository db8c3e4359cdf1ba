// Each theme's share and answers, and the quotes that go into the report.

import { hiddenNotice, sight } from "./blindness.js";
import { button, count, fill, h, percent, written } from "./dom.js";
import { ask, later, main, save, study } from "./session.js";

const PAGE = 50;
const detail = h("section");

export const themes = {
  title: "Themes",

  async show() {
    const { themes: found, weighted } = await ask("themes");
    const tables = [...Map.groupBy(found, ({ question }) => question)].map((group) => table(group, weighted));
    fill(detail, found.length > 0 && h("p.faint", {}, "Choose a theme to read its answers and pick quotes."));
    fill(
      main,
      h("div.desk.even", {}, h("section", {}, found.length ? tables : h("h2", {}, "Nothing is coded yet")), detail),
    );
  },
};

function table([question, rows], weighted) {
  const headings = ["Theme", "Count", "Share", "95% interval", "Basis"].map((name) => h("th", {}, name));
  const advice = "An incomplete theme has no share. Code the rest, or a random sample.";
  return [
    written("h2", study.wording[question]),
    h("table", {}, h("tr", {}, headings), rows.map(tableRow)),
    h("p.faint", {}, weighted && "Shares are weighted, and counts are not. ", rows.some(({ share }) => share === null) && advice),
  ];
}

function tableRow(theme) {
  const { label, base, share, low, high, method } = theme;
  const name = button(
    written("bdi", label),
    later(() => read(theme, 0)),
  );
  const cells = [
    name,
    `${theme.count} of ${base}`,
    share === null ? "–" : percent(share, 1),
    `${percent(low)} to ${percent(high)}`,
    method,
  ];
  return h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );
}

async function read(theme, start, focused = 0) {
  const { question, code, label } = theme;
  const { answers, visible, hidden } = await ask("theme", { question, code, start, ...sight });
  fill(
    detail,
    h("h2", {}, written("bdi", label), " ", h("small", {}, count(visible, "answer"))),
    h("p.faint", {}, "To quote a part of an answer, select those words first."),
    hiddenNotice(hidden, () => read(theme, 0)),
    answers.map((answer, place) => item(answer, code, () => read(theme, start, place))),
    start > 0 &&
      button(
        "Previous",
        later(() => read(theme, start - PAGE)),
      ),
    start + PAGE < visible &&
      button(
        "Next",
        later(() => read(theme, start + PAGE)),
      ),
  );
  detail.querySelectorAll(".item button")[focused]?.focus();
}

function item({ row, text, quotes }, code, redraw) {
  const words = written("p", text);

  async function toggle() {
    const selection = getSelection();
    const excerpt = words.contains(selection.anchorNode) ? selection.toString().trim() : "";
    await (quotes.length ? save("unquote", { row, code }) : save("quote", { row, code, excerpt }));
    await redraw();
  }

  const quoted = quotes.map((excerpt) => written("p.aside", excerpt ? `In the report: “${excerpt}”` : "In the report"));
  return h("div.item", {}, words, quoted, button(quotes.length ? "Remove the quote" : "Quote", later(toggle)));
}
