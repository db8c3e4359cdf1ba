// One answer at a time.

import { button, checkbox, count, field, fill, h, percent, written } from "./dom.js";
import { advance, draw, progress, queue, update } from "./queue.js";
import { ask, current, inTurn, later, main, refresh, remember, save, say, study, undo } from "./session.js";

const QUEUES = { all: "All answers", uncoded: "Uncoded", sample: "Random sample", uncertain: "Least certain" };
const KEYS = [..."1234567890"];
const NOWHERE = -1;

/** Ticks that are not saved yet, by answer. They wait there when she skips or goes back. */
const drafts = new Map();
let answer = null;
let question = "";
let highlighted = 0;

const kind = h(
  "select",
  { onchange: later(redraw) },
  Object.entries(QUEUES).map(([value, name]) => new Option(name, value, false, value === queue.kind)),
);
const size = h("input.size", { type: "number", min: 1, value: queue.size, onchange: later(redraw) });
const suggest = checkbox({ onchange: later(load) });
const finder = h("input", {
  dir: "auto",
  ariaLabel: "Find or create a code",
  placeholder: "Type to find or create a code",
});
const note = h("input", { dir: "auto", ariaLabel: "Note", placeholder: "Note (press ;)", onchange: later(storeNote) });
const [sized, aided] = [field("Size", size), h("label", {}, suggest, " Show suggestions")];
const [meter, card, list, hint] = [
  h("div.meter"),
  h("article"),
  h("div.codes", { role: "group", ariaLabel: "Codes" }),
  h("p.faint"),
];
const [tools, steps] = [h("section.tools", {}, finder, list, hint), h("div.steps")];
const screen = [
  h("div.bar", {}, field("Queue", kind), sized, aided, meter),
  h("div.desk", {}, h("section", {}, card, steps, note), tools),
];

const draftKey = () => `${answer.respondent} ${answer.question} ${queue.kind === "sample"}`;
const codes = () => study.codes.filter((code) => study.scheme[question]?.includes(code.name));
const saved = () => Object.keys(answer.marks).filter((name) => answer.marks[name]);
const ticked = () => (drafts.get(draftKey()) ?? saved()).filter((name) => codes().some((code) => code.name === name));

export const coding = {
  title: "Code",
  hasUnsaved: () => drafts.size > 0 || (answer !== null && note.value.trim() !== answer.note),

  async show() {
    fill(main, screen);
    await update();
    await load();
  },

  async undone(row) {
    await storeNote();
    if (queue.rows.includes(row)) queue.place = queue.rows.indexOf(row);
    await this.show();
  },

  press(event) {
    const { key, code, target } = event;
    if (target.matches("button, input") && (key === "Enter" || key === " ")) return null;
    if (key === ";") return startNote(event);
    if (/^\p{L}$/u.test(key)) return finder.focus();
    const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
    const actions = { Enter: submit, "=": () => submit(true), "+": takeSuggestions, ArrowLeft: back, ArrowRight: skip };
    return actions[key] ?? (digit && (() => answer && toggle(codes()[KEYS.indexOf(digit)]?.name)));
  },
};

finder.oninput = () => {
  highlighted = codes().length && !matching(finder.value).length ? NOWHERE : 0; // a typo must create no code
  drawCodes();
};

finder.onkeydown = (event) => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(move || event.key === "Enter" || event.key === "Escape")) return;
  event.preventDefault();
  event.stopPropagation();
  if (move) highlighted = Math.max(0, Math.min(highlighted + move, matching(finder.value).length));
  else if (event.key === "Enter") choose(event.shiftKey ? Infinity : highlighted);
  else clearFinder();
  drawCodes();
};

note.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.stopPropagation();
  main.focus();
};

/** At once, and not in turn: the letters that follow must not go to the finder. */
function startNote(event) {
  event.preventDefault();
  note.focus();
}

function clearFinder() {
  finder.value = "";
  main.focus();
}

/** Tick the code at this place among those that match what she typed. Past the last, create one. */
function choose(place) {
  const typed = finder.value.trim();
  if (place === NOWHERE) return say("No code matches. Shift+Enter creates one.");
  clearFinder();
  if (typed) inTurn(async () => answer && toggle(matching(typed)[place]?.name ?? (await create(typed))));
}

/** Codes whose label starts with what she typed come first. */
function matching(typed) {
  const wanted = typed.trim().toLowerCase();
  const rank = ({ label, name }) => [label, name].some((text) => text.toLowerCase().startsWith(wanted));
  const has = ({ label, name }) => wanted.split(/\s+/).every((word) => `${label} ${name}`.toLowerCase().includes(word));
  return codes()
    .filter(has)
    .sort((a, b) => rank(b) - rank(a));
}

async function create(label) {
  const { name } = await save("create", { label, question: answer.question });
  await refresh();
  await coding.show();
  return name;
}

function toggle(name) {
  if (name) tick(ticked().includes(name) ? ticked().filter((other) => other !== name) : [...ticked(), name]);
}

function tick(names) {
  const isSaved = names.toSorted().join("|") === saved().toSorted().join("|");
  if (isSaved) drafts.delete(draftKey());
  else drafts.set(draftKey(), names);
  drawCodes();
}

function takeSuggestions() {
  if (answer) tick([...new Set([...ticked(), ...Object.keys(answer.chances)])]);
}

async function submit(twins = false) {
  if (!answer) return;
  if (!codes().length) return skip();
  await storeNote();
  const { row, marks } = answer;
  const done = await save("mark", { row, kind: queue.kind, codes: ticked(), before: marks, twins });
  remember(done.step, row);
  drafts.delete(draftKey());
  if (twins) say(`Saved ${count(done.answers, "answer")}`);
  if (twins) await update();
  advance();
  await load();
}

async function storeNote() {
  const text = note.value.trim();
  if (!answer || text === answer.note) return;
  note.value = answer.note = (await save("note", { row: answer.row, text, before: answer.note })).note;
}

const back = () => moveTo(queue.place - 1);
const skip = () => moveTo(queue.place + 1);

async function moveTo(place) {
  await storeNote();
  queue.place = Math.max(0, Math.min(place, queue.rows.length));
  await load();
}

async function redraw() {
  try {
    await storeNote();
    await draw(kind.value, Number(size.value));
  } finally {
    [kind.value, size.value] = [queue.kind, queue.size];
  }
  await load();
}

async function load() {
  const storedNote = answer?.note ?? "";
  const row = queue.rows[queue.place];
  answer = null; // if the next cannot be had, no key may act on the last
  card.classList.add("stale");
  if (row !== undefined) answer = await ask("answer", { row, kind: queue.kind, suggest: suggest.checked });
  card.classList.remove("stale");
  question = answer?.question;
  if (note.value.trim() === storedNote) note.value = answer?.note ?? "";
  sized.hidden = !["sample", "uncertain"].includes(queue.kind);
  aided.hidden = queue.kind === "sample";
  tools.hidden = note.hidden = !answer;
  const { done, all, text } = progress();
  fill(meter, h("progress", { value: done, max: all || 1, ariaLabel: "Progress" }), text);
  fill(
    card,
    answer
      ? answerCard()
      : h(
          "p.answer",
          {},
          done < all ? "End of the queue. Some answers were skipped." : "Nothing is left in this queue.",
        ),
  );
  fill(steps, stepButtons(done < all));
  drawCodes();
}

function answerCard() {
  const place = `Answer ${(queue.place + 1).toLocaleString("en")} · ${answer.respondent}`;
  return [written("h1", study.wording[answer.question]), written("p.answer", answer.text), h("p.faint", {}, place)];
}

/** A click leaves the focus on the page, so that Enter still means "next". */
function clicked(action) {
  return (event) => {
    if (event.detail) main.focus();
    inTurn(action);
  };
}

function stepButtons(someLeft) {
  const next = answer && button("Save and next", clicked(submit), "Enter");
  next?.classList.add("primary");
  return [
    next,
    answer?.twins > 0 &&
      button(
        `Also ${count(answer.twins, "identical answer")}`,
        clicked(() => submit(true)),
        "=",
      ),
    Object.keys(answer?.chances ?? {}).length > 0 && button("Take suggestions", clicked(takeSuggestions), "+"),
    !answer && someLeft && button("Go to the first", clicked(redraw)),
    button("Back", clicked(back), "←"),
    answer && button("Skip", clicked(skip), "→"),
    button("Undo", clicked(undo), "Ctrl Z"),
  ];
}

function drawCodes() {
  if (!answer || current.view !== coding) return;
  const [typed, focused] = [finder.value.trim(), [...list.children].indexOf(document.activeElement)];
  const shown = matching(typed);
  const creating = typed && button(`Create “${typed}”`, () => choose(Infinity), "Shift Enter");
  fill(list, shown.map(codeButton), creating);
  list.classList.toggle("many", !typed && shown.length > KEYS.length);
  list.children[typed ? highlighted : NOWHERE]?.classList.add("highlighted");
  list.children[focused]?.focus();
  fill(hint, advice());
}

function codeButton({ name, label, description }) {
  const key = KEYS[codes().findIndex((code) => code.name === name)];
  const isNew = Object.keys(answer.marks).length > 0 && !(name in answer.marks);
  const onclick = (event) => {
    finder.value = "";
    clicked(() => toggle(name))(event);
  };
  return h(
    "button.code",
    { type: "button", title: description, ariaPressed: String(ticked().includes(name)), onclick },
    h("kbd", {}, key),
    h("span", {}, written("b", label), description && written("small", description)),
    name in answer.chances && h("em", {}, `suggested ${percent(answer.chances[name])}`),
    isNew && h("em", {}, "not marked yet"),
  );
}

function advice() {
  if (!codes().length) return "There is no code yet. Type one here, or start from proposed themes under Codebook.";
  if (queue.kind === "sample") return "A sample is coded blind and from the top. You may stop anywhere, but skip none.";
  if (suggest.checked) return `${answer.suggesting} Marks made beside a suggestion count in no agreement or sample.`;
  return "Codes that you leave unticked are saved as 0. The keys [ and ] change the view.";
}
