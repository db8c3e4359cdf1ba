// The answer lists, a card at a time: their order, their scores, and what is set aside.

import { button, count, field, fill, form, h, written } from "./dom.js";
import { draftOf, dropDrafts, editDraft, setDraft } from "./drafts.js";
import { ask, save, warn } from "./server.js";
import { aimed, later, main, present, steps, undo, verdict } from "./session.js";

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
/** The step with which she began to type scores. All that typing is undone at once. */
let typing = null;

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
// `scores` pairs each answer with a score of its own. `typed` is her text for them, until she makes another edit.
const asStored = ({ stored: { points, unscored }, scores }) => ({ points, unscored, scores });
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const without = (answers, answer) => answers.filter((other) => other !== answer);

function layout() {
  const shown = draftOf(keyOf(card)) ?? asStored(card);
  const unlisted = card.unlisted.filter((answer) => ![...shown.points, ...shown.unscored].includes(answer));
  return { ...shown, unlisted };
}

const numberIn = (answer) => new Map(card.numbers).get(answer) ?? (NUMERAL.test(answer) ? Number(answer) : null);
const wordsOf = (typed) => typed.split(/[,;]?\s+/).filter(Boolean);
const inWords = (scores) => scores.map((score) => score ?? "?").join(" ");

/** Each point's score, or null where she must type it. Places count only in a list with no scores or numbers. */
function scoresOf({ points, scores }) {
  const isNumbered = card.numbers.length > 0 || points.every((point) => NUMERAL.test(point));
  if (!scores.length && !isNumbered) return points.map((_, place) => place + 1);
  const followsLabels = isNumbered && scores.every(([answer, score]) => (numberIn(answer) ?? score) === score);
  const own = new Map(scores);
  return points.map((point) => (own.has(point) ? own.get(point) : followsLabels ? numberIn(point) : null));
}

function typeScores(typed) {
  const given = wordsOf(typed).map((word) => (Number.isFinite(Number(word)) ? Number(word) : null));
  const scores = given.length ? layout().points.map((point, place) => [point, given[place] ?? null]) : [];
  edit({ scores, typed: typed === boxText({ ...layout(), scores }) ? undefined : typed });
}

const boxText = (shown) => (shown.scores.length ? inWords(scoresOf(shown)) : "");

function edit(changes) {
  const { points, unscored, scores } = { ...layout(), ...changes };
  const edited = { points, unscored, scores, typed: changes.typed };
  const draft = isSame(edited, asStored(card)) ? undefined : edited;
  const isTyping = "typed" in changes;
  if (isTyping && typing === steps.at(-1) && typing.place === card.name) setDraft(keyOf(card), draft, card.name);
  else if (!isSame(draft, draftOf(keyOf(card)))) {
    editDraft(keyOf(card), draft, card.name);
    typing = isTyping && steps.at(-1);
  }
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

/** Make an answer a point: before the first with a higher score, or else the last. */
function include(answer) {
  const shown = layout();
  const scores = scoresOf({ ...shown, points: [...without(shown.points, answer), answer] });
  const own = scores.pop();
  const place = scores.findIndex((score) => own !== null && score !== null && score > own);
  put(answer, place < 0 ? Infinity : place);
}

function shift(by) {
  const place = layout().points.indexOf(chosen);
  if (place >= 0 || by < 0) put(chosen, place < 0 ? Infinity : place + by);
}

function toggle(answer) {
  const { points, unscored } = layout();
  if (unscored.includes(answer)) return include(answer);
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
  const [scores, fault] = [scoresOf(layout()), faultOfScores(layout())];
  if (fault) throw new Error(`Not saved. ${fault}`);
  return settle("confirm", card.is_number ? { points: [], scores: [], unscored } : { points, scores, unscored });
});

function faultOfScores(shown) {
  const { points, typed = "" } = shown;
  const lacking = !card.is_number && points[scoresOf(shown).indexOf(null)];
  if (lacking) return `“${lacking}” needs a score. Under “Other scores”, type a number for each point.`;
  return wordsOf(typed).length > points.length && `There are more scores than the ${count(points.length, "point")}.`;
}

function noteOnScores(shown) {
  const [scores, numbers] = [scoresOf(shown), new Map(card.numbers)];
  const other = shown.points.find((point, place) => numbers.has(point) && numbers.get(point) !== scores[place]);
  if (other) return `The score of “${other}” is not the number in its label.`;
  const falls = scores.some((score, place) => score < scores[place - 1]);
  return falls && "These scores do not rise, as each stays with its answer. To change them, type others.";
}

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
            aimed(() => include(answer)),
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

function pointsForm(shown) {
  const point = h("input", {
    name: "point",
    dir: "auto",
    required: true,
    value: sheet.querySelector("[name=point]")?.value ?? "",
  });
  const own = h("input", { name: "scores", value: shown.typed ?? boxText(shown), placeholder: "as in 0 1 4 30" });
  own.oninput = () => typeScores(own.value);
  const add = () => {
    const answer = point.value.trim();
    point.value = "";
    main.focus();
    if (answer) aimed(() => include(answer))();
  };
  const adding = form(add, field("A point that nobody chose (press A)", point), h("button", {}, "Add"));
  const note = faultOfScores(shown) || noteOnScores(shown);
  return [h("div.desk", {}, adding, field("Other scores", own)), note && h("p.aside", {}, note)];
}
