// The answer lists, a card at a time: their order, their scores, and what is set aside.

import { button, count, field, fill, form, h, written } from "./dom.js";
import { draftOf, dropDrafts, editDraft } from "./drafts.js";
import { ask, save, warn } from "./server.js";
import { aimed, later, main, present, undo, verdict } from "./session.js";

const NUMERAL = /^-?(\d+\.?\d*|\.\d+)$/;
const TITLES = {
  points: "Points, from low to high",
  unscored: "Set aside, and in no mean",
  unlisted: "Not placed yet",
};

let cards = [];
let card = null;
/** The answer that the keys move. */
let chosen = null;

const [index, sheet] = [h("section.index", { role: "group", ariaLabel: "Answer lists" }), h("section")];
const screen = h("div.desk.panes.lists", {}, index, sheet);

export const lists = {
  title: "Answer lists",

  async show(name = card?.name) {
    const rare = new Map(cards.map((each) => [each.name, each.asked]));
    cards = (await ask("lists")).lists;
    for (const each of cards) if (rare.get(each.name)) await addRare(each);
    const isStale = (key) => !cards.some((each) => keyOf(each) === key);
    if (dropDrafts(lists, isStale)) warn("A list was changed meanwhile, so your unsaved edit of it was dropped.");
    if (!screen.isConnected) fill(main, screen);
    open(cards.find((each) => each.name === name) ?? cards.find(isWaiting));
  },

  press({ key, shiftKey }) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[key];
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (turn) return later(() => open(cards[cards.indexOf(card) + turn] ?? card));
    if (!card) return null;
    if (by) return aimed(() => (shiftKey ? shift(by) : choose(by)));
    if (/^[1-9]$/.test(key)) return aimed(() => rank(Number(key) - 1));
    const adding = () => sheet.querySelector("[name=point]")?.focus();
    return { Enter: confirm, f: flip, x: aimed(() => toggle(chosen)), a: adding, n: noScale }[
      key.length > 1 ? key : key.toLowerCase()
    ];
  },
};

const isWaiting = ({ stored }) => !stored.confirmed;
// An edit belongs to the list as it was stored then.
const keyOf = ({ name, stored }) => JSON.stringify([name, stored]);
const asStored = ({ stored: { points, unscored, scores } }) => ({ points, unscored, scores: scores.join(" ") });
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const without = (answers, answer) => answers.filter((other) => other !== answer);

function layout() {
  const { points, unscored, scores } = draftOf(keyOf(card)) ?? asStored(card);
  const unlisted = card.unlisted.filter((answer) => !points.includes(answer) && !unscored.includes(answer));
  return { points, unscored, scores, unlisted };
}

function scoresOf({ points, scores }) {
  if (scores.trim())
    return scores
      .trim()
      .split(/[,;]?\s+/)
      .map(Number);
  return points.every((point) => NUMERAL.test(point)) ? points.map(Number) : points.map((_, place) => place + 1);
}

function edit(changes) {
  const { points, unscored, scores } = { ...layout(), ...changes };
  const edited = { points, unscored, scores };
  const draft = isSame(edited, asStored(card)) ? undefined : edited;
  if (!isSame(draft, draftOf(keyOf(card)))) editDraft(keyOf(card), draft, card.name);
  draw();
}

/** Make an answer the point at this place. */
function put(answer, place) {
  const { points, unscored } = layout();
  if (answer === undefined) return;
  chosen = answer;
  edit({
    points: without(points, answer).toSpliced(Math.max(place, 0), 0, answer),
    unscored: without(unscored, answer),
  });
}

function shift(by) {
  const place = layout().points.indexOf(chosen);
  if (place >= 0 || by < 0) put(chosen, place < 0 ? Infinity : place + by);
}

function toggle(answer) {
  const { points, unscored } = layout();
  if (unscored.includes(answer)) return put(answer, Infinity);
  if (answer !== undefined) edit({ points: without(points, answer), unscored: [...unscored, answer] });
}

/** After a digit has placed an answer, the next that was below it is chosen. */
function rank(place) {
  const below = inOrder()[inOrder().indexOf(chosen) + 1];
  put(chosen, place);
  chosen = below ?? chosen;
  draw();
}

const inOrder = () => Object.keys(TITLES).flatMap((part) => layout()[part]);

function choose(by) {
  chosen = inOrder()[inOrder().indexOf(chosen) + by] ?? chosen;
  draw();
}

const flip = aimed(() => edit({ points: layout().points.toReversed() }));
const noScale = verdict(() => settle("no_scale", {}));
const confirm = verdict(() => {
  const { points, unscored } = layout();
  const scores = scoresOf(layout());
  if (scores.some(Number.isNaN)) throw new Error("Not saved. Write the scores as numbers with spaces between them.");
  return settle("confirm", card.is_number ? { points: [], scores: [], unscored } : { points, scores, unscored });
});

async function settle(action, values) {
  const { name, stored } = card;
  const next = cards.slice(cards.indexOf(card) + 1).find(isWaiting);
  const done = await save(action, { name, before: stored, ...values });
  editDraft(keyOf(card), undefined, name, done);
  await lists.show(next?.name ?? null);
}

async function addRare(each) {
  const { answers } = await ask("rare_answers", { name: each.name });
  Object.assign(each, {
    asked: true,
    counts: { ...each.counts, ...answers },
    rare: each.rare - Object.keys(answers).length,
  });
  each.unlisted.push(...Object.keys(answers));
}

function open(other) {
  if (other?.name !== card?.name) sheet.replaceChildren();
  card = other;
  chosen = card && inOrder()[0];
  present(card?.name, card?.stored);
  draw();
  index.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

function draw() {
  const entry = (each) => {
    const label = [
      isWaiting(each) ? "○ " : "✓ ",
      written("bdi", each.heading || each.questions[0]?.wording || each.name),
    ];
    const look = { className: draftOf(keyOf(each)) ? "unsaved" : "", ariaPressed: String(each === card) };
    return button(
      label,
      later(() => open(each)),
      "",
      look,
    );
  };
  const waiting = cards.filter(isWaiting).length;
  fill(index, h("h2", {}, waiting ? `${count(waiting, "list")} to confirm` : "No list waits"), cards.map(entry));
  const done = "Nothing is left to confirm. The other tabs have the labels, the rule on consent and what is held back.";
  fill(sheet, card ? cardParts() : h("p.item", {}, done, " ", button("Undo", later(undo), "Ctrl Z")));
}

function cardParts() {
  const { questions, rare, asked, is_number, is_alphabetical } = card;
  const shown = layout();
  const wording = ({ name, wording }) => h("li", {}, written("bdi", wording), name && written("small", ` ${name}`));
  const showRare = button(
    "Show them",
    aimed(() => addRare(card).then(draw)),
  );
  const rareNote = asked
    ? `${count(rare, "answer")} with contact details cannot be listed. Relabel them in study.toml first.`
    : [
        `People also gave ${count(rare, "rare answer")}, which may be typed. Once listed, they show in reports. `,
        showRare,
      ];
  return h(
    draftOf(keyOf(card)) ? "div.item.unsaved" : "div.item",
    {},
    h(
      "h2",
      {},
      count(questions.length, "question"),
      " ",
      written("small", `${card.name}${isWaiting(card) ? "" : " · confirmed"}`),
    ),
    card.heading && written("p", card.heading),
    h("ul.wordings", {}, questions.map(wording)),
    is_alphabetical && !draftOf(keyOf(card)) && h("p.aside", {}, "These points are only in alphabetical order."),
    is_number && h("p.aside", {}, "These numbers may be codes for no answer, or slips. Count those that are answers."),
    Object.keys(TITLES).map((part) => answersUnder(part, shown)),
    rare > 0 && h("p.aside", {}, rareNote),
    !is_number && pointsForm(shown),
    h(
      "div.steps",
      {},
      button("Confirm", confirm, "Enter", { className: "primary" }),
      !is_number && [button("Flip", flip, "F"), button("No scale", noScale, "N")],
      button("Undo", later(undo), "Ctrl Z"),
    ),
    h(
      "p.faint",
      {},
      "Drag an answer, or choose it with ↑ ↓. Shift+↑ ↓ moves it, a digit puts it at that place, and X sets it aside. ← → go to another list.",
    ),
  );
}

function answersUnder(part, shown) {
  const scores = card.is_number ? shown.points : scoresOf(shown);
  const most = Math.max(1, ...Object.values(card.counts));
  const target = (place) => ({
    ondragover: (event) => event.preventDefault(),
    ondrop(event) {
      event.preventDefault();
      if (part === "points") aimed(() => put(chosen, place))();
      if (part === "unscored" && !shown.unscored.includes(chosen)) aimed(() => toggle(chosen))();
    },
  });
  const line = (answer, place) => {
    const given = Object.hasOwn(card.counts, answer) ? card.counts[answer] : 0;
    const remove = aimed(() => edit({ [part]: without(shown[part], answer) }));
    return h(
      answer === chosen ? "div.point.highlighted" : "div.point",
      {
        draggable: true,
        ondragstart: () => (chosen = answer),
        onclick: () => ((chosen = answer), draw()),
        ...target(place),
      },
      h("b", {}, part === "points" && String(scores[place] ?? "?")),
      written("span", answer),
      h("progress", { value: given / most, ariaHidden: "true" }),
      h("small", {}, given.toLocaleString("en")),
      h(
        "span",
        {},
        !given && button("Remove", remove),
        part === "unlisted" &&
          button(
            "Count it",
            aimed(() => put(answer, Infinity)),
          ),
      ),
      button(
        part === "unscored" ? "Count it" : "Set aside",
        aimed(() => toggle(answer)),
      ),
    );
  };
  const title = part === "points" && card.is_number ? "Counted as they are" : TITLES[part];
  const isShown = shown[part].length > 0 || part === "unscored";
  return (
    isShown && h("div", { role: "group", ariaLabel: title }, h("h3.faint", target(0), title), shown[part].map(line))
  );
}

function pointsForm({ scores }) {
  const point = h("input", {
    name: "point",
    dir: "auto",
    required: true,
    value: sheet.querySelector("[name=point]")?.value ?? "",
  });
  const own = h("input", { name: "scores", value: scores, placeholder: "as in 0 1 4 30" });
  own.oninput = () => edit({ scores: own.value });
  const add = () => {
    const answer = point.value.trim();
    point.value = "";
    main.focus();
    if (answer) aimed(() => put(answer, Infinity))();
  };
  const adding = form(add, field("A point that nobody chose (press A)", point), h("button", {}, "Add"));
  return h("div.desk", {}, adding, field("Other scores", own));
}
