// Each theme's share and answers, and the quotes that go into the report.

import { hiddenNotice, unblindedSign } from "./blindness.js";
import { button, count, fill, h, percent, table, written } from "./dom.js";
import { ask, save, study } from "./server.js";
import { aimed, later, main, present } from "./session.js";

const PAGE = 50;
/** Scripts that put no space between words. A selection in them stays as it is. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/gu;
const WORD = /[\p{L}\p{M}\p{N}]+(?:(?:['’-]|(?<=\d)[.,](?=\d))[\p{L}\p{M}\p{N}]+)*/gu;
const [shares, detail] = [h("section.figures"), h("section")];

export const themes = {
  title: "Themes",

  async show() {
    await drawShares(false);
    await listQuotes();
    fill(main, h("div.desk.even.panes", {}, shares, detail));
  },
};

/** The figures that rest on others' marks come only when she asks for these `counts`, and until she leaves. */
async function drawShares(counts) {
  const { themes: found, weighted, makers } = await ask("themes", { counts });
  const why = "Some figures are hidden, as they hold others’ marks on answers that you have not coded blind. ";
  const advice = "An incomplete theme has no share. Code the rest, or a random sample.";
  const imported = (maker) => `The shares draw on model-labelled codes that were imported from ${maker}. `;
  const section = ([question, rows]) => [
    written("h2", study.wording[question]),
    table(["Theme", "Count", "Share", "95% interval", "Basis"], rows.map(cells)),
    h(
      "p.faint",
      {},
      weighted && "Shares are weighted, and counts are not. ",
      Object.hasOwn(makers, question) && imported(makers[question]),
      rows.some(({ share }) => share === null) && advice,
    ),
  ];
  fill(
    shares,
    found.some(({ hidden }) => hidden) &&
      h(
        "p.aside",
        {},
        why,
        button(
          "Show the figures",
          later(() => drawShares(true)),
        ),
      ),
    counts && h("p.aside", {}, "These figures hold others’ marks. They are hidden again when you leave this view."),
    found.length
      ? [...Map.groupBy(found, ({ question }) => question)].map(section)
      : h("h2", {}, "Nothing is coded yet"),
  );
}

function cells(theme) {
  const { label, base, share, low, high, method } = theme;
  const name = theme.is_net
    ? written("b", label)
    : button(
        written("bdi", label),
        later(() => read(theme, 0)),
      );
  if (theme.hidden) return [name, "", "", "", "hidden"];
  const figure = share === null ? "–" : percent(share, 1);
  return [name, `${theme.count} of ${base}`, figure, `${percent(low, 1)} to ${percent(high, 1)}`, method];
}

async function listQuotes() {
  const { quotes, hidden } = await ask("quotes");
  const item = ({ row, text, code, label, excerpt, fault }) =>
    h(
      "div.item",
      {},
      written("p", excerpt || text),
      fault && written("p.aside", fault),
      label && written("span.tag", label),
      button(
        "Remove the quote",
        aimed(() => save("unquote", { row, code }).then(listQuotes)),
      ),
    );
  fill(
    detail,
    h("h2", {}, "Picked quotes"),
    h("p.faint", {}, "Choose a theme to read its answers and pick quotes."),
    hidden > 0 && h("p.aside", {}, `Hidden, as you have not coded their answers blind: ${count(hidden, "quote")}.`),
    quotes.map(item),
  );
  present(quotes);
}

async function read(theme, start, reveal = false) {
  const { question, code, label } = theme;
  const { answers, visible, hidden } = await ask("theme", { question, code, start, reveal });
  const turn = (label, by) =>
    button(
      label,
      later(() => read(theme, start + by).then(() => (detail.scrollTop = 0))),
    );
  fill(
    detail,
    h("h2", {}, written("bdi", label), " ", h("small", {}, count(visible, "answer"))),
    h(
      "p.faint",
      {},
      "To quote a part of an answer, select those words first. ",
      button("Picked quotes", later(listQuotes)),
    ),
    hidden && hiddenNotice("the answers that only others gave this theme", () => read(theme, start, true)),
    answers.map((answer) => item(answer, code, () => read(theme, start))),
    start > 0 && turn("Previous", -PAGE),
    start + PAGE < visible && turn("Next", PAGE),
  );
  present(code, answers);
}

/** What is selected of a paragraph, widened to whole words. */
function selectedWords(paragraph) {
  const [selection, { firstChild: node, textContent: text }] = [getSelection(), paragraph];
  const range = selection.rangeCount > 0 && selection.getRangeAt(0);
  if (!range || range.collapsed || !range.intersectsNode(node)) return "";
  let start = range.startContainer === node ? range.startOffset : 0;
  let end = range.endContainer === node ? range.endOffset : text.length;
  for (const { 0: word, index } of text.replace(UNSPACED, (sign) => " ".repeat(sign.length)).matchAll(WORD)) {
    if (index < start && start < index + word.length) start = index;
    if (index < end && end < index + word.length) end = index + word.length;
  }
  return text.slice(start, end).trim();
}

function item(answer, code, redraw) {
  const { row, text, quotes } = answer;
  const words = written("p", text);

  function toggle() {
    const excerpt = selectedWords(words);
    aimed(() =>
      (quotes.length ? save("unquote", { row, code }) : save("quote", { row, code, excerpt })).then(redraw),
    )();
  }

  const quoted = quotes.map((excerpt) => written("p.aside", excerpt ? `In the report: “${excerpt}”` : "In the report"));
  const action = button(quotes.length ? "Remove the quote" : "Quote", toggle, "", { name: `quote ${row}` });
  return h("div.item", {}, words, unblindedSign(answer), quoted, action);
}
