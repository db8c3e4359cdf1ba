// The codes beside an answer: her stored marks, her unsaved ticks on top of them, and the box that finds a code.

import { button, count, fill, h, isComposing, look, percent, written } from "./dom.js";
import { draftOf, dropDraft, editDraft, setDraft } from "./drafts.js";
import { refresh, save, study, warn } from "./server.js";
import { aimed, current, main, present } from "./session.js";

const KEYS = [..."1234567890"];
const NOWHERE = -1;

/** The codes that have been on screen with this answer. No other gets a 0. */
const seen = new Set();
let answer = null;
let highlighted = 0;

const placeholder = "Type to find or create a code";
export const finder = h("input", { dir: "auto", ariaLabel: "Find or create a code", placeholder });
const buttons = () => list.querySelectorAll(".code");
const list = h("div.codes", { role: "group", ariaLabel: "Codes", onscroll: () => look(seen, buttons()) });
export const tools = h("section.tools", {}, finder, list);

export const codes = () => study.codes.filter((code) => study.scheme[answer.question]?.includes(code.name));
// Ticks that were made beside a suggestion must not turn up in the sample.
const draftKey = () => `${answer.row} ${answer.kind === "sample"}`;
const edits = () => draftOf(draftKey()) ?? new Map();
const stored = (name) => (Object.hasOwn(answer.marks, name) ? answer.marks[name] : null);
const markOf = (name) => edits().get(name) ?? stored(name) ?? 0;
const caseless = (text) => text.normalize().trim().toLowerCase();

/** As in Search, accents do not count, and punctuation is a space unless there is nothing else. */
function folded(text) {
  const bare = text.normalize("NFD").replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]/g, "");
  return caseless(bare.replace(/(?:(?![#%])[\p{P}\sʼ`´])+/gu, " ")) || caseless(text);
}

/** The marks that the screen shows. */
export const marks = () => Object.fromEntries(codes().map(({ name }) => [name, markOf(name)]));
export const dropTicks = () => dropDraft(draftKey());
export const tick = (names) => edit(names.map((name) => [name, 1]));
export const toggleByKey = (digit) => toggle(codes()[KEYS.indexOf(digit)]?.name);

export function showCodes(shown) {
  answer = shown;
  tools.hidden = !answer;
  seen.clear();
  if (!answer) return present();
  edit([]);
  look(seen, buttons());
  present(answer.row, answer.kind, answer.marks, answer.state, codes());
}

/** Bring up the codes that would get a 0 without having been on screen, and tell whether there were any. */
export function showUnseen() {
  look(seen, buttons());
  const unseen = codes().filter(({ name }) => !seen.has(name) && stored(name) === null && !edits().has(name));
  clearFinder();
  if (!unseen.length) return false;
  warn(`Not saved yet: ${count(unseen.length, "code")} had not been on screen. Check the list and save again.`);
  [...buttons()].find(({ value }) => unseen.some(({ name }) => name === value)).scrollIntoView();
  present(answer.row, unseen);
  return true;
}

function toggle(name) {
  if (name) edit([[name, 1 - markOf(name)]]);
}

/** A draft holds only what she changed, so that marks which were stored meanwhile show through. */
function edit(changes) {
  const isChange = ([name, mark]) => study.scheme[answer.question]?.includes(name) && mark !== (stored(name) ?? 0);
  const changed = [...new Map([...edits(), ...changes])].filter(isChange);
  const keep = changes.some(([name, mark]) => mark !== markOf(name)) ? editDraft : setDraft;
  keep(draftKey(), changed.length ? new Map(changed) : undefined, { row: answer.row, kind: answer.kind });
  draw();
}

finder.oninput = () => {
  highlighted = codes().length && !matching(finder.value).length ? NOWHERE : 0; // a typo must create no code
  seen.clear();
  draw();
};

finder.onkeydown = (event) => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (isComposing(event) || !(move || event.key === "Enter" || event.key === "Escape")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "Enter") return choose(event.shiftKey ? Infinity : highlighted);
  if (!move) return clearFinder();
  highlighted = Math.max(0, Math.min(highlighted + move, matching(finder.value).length));
  draw();
};

function clearFinder() {
  finder.value = "";
  main.focus();
  draw();
}

/** Tick the code at this place among those that match what she typed. Past the last, create one. */
function choose(place) {
  if (place === NOWHERE) return warn("No code matches. Shift+Enter creates one.");
  const typed = finder.value.trim();
  const chosen = matching(typed)[place] ?? codes().find(({ label }) => caseless(label) === caseless(typed));
  warn("");
  clearFinder();
  if (typed) aimed(async () => toggle(chosen?.name ?? (await create(typed))))();
}

/** The exact label comes first, then the exact name, and then those that start with what she typed. */
function matching(typed) {
  const wanted = folded(typed);
  const rank = (code) => {
    const [label, name] = [folded(code.label), folded(code.name)];
    const exact = [caseless(code.label) === caseless(typed), label === wanted, name === wanted];
    return [...exact, label.startsWith(wanted), name.startsWith(wanted), true].indexOf(true);
  };
  const has = ({ label, name }) =>
    wanted.split(" ").every((word) => [label, name].some((text) => folded(text).includes(word)));
  return codes()
    .filter(has)
    .sort((a, b) => rank(a) - rank(b));
}

async function create(label) {
  const { row, question } = answer;
  const { name } = await save("create", { label, question });
  await refresh();
  await current.view.show();
  return answer?.row === row && name;
}

function draw() {
  if (!answer) return;
  const typed = finder.value.trim();
  const group = ([title, members]) => [title && written("h2", title), members.map(codeButton)];
  const groups = [...Map.groupBy(codes(), (code) => code.group)].sort(([a], [b]) => Boolean(a) - Boolean(b));
  const creating = button(`Create “${typed}”`, () => choose(Infinity), "Shift Enter");
  const shown = h("div", {}, typed ? [matching(typed).map(codeButton), creating] : groups.map(group));
  const { scrollTop } = list;
  fill(list, shown);
  list.classList.remove("many");
  list.classList.toggle("many", !typed && list.scrollHeight > list.clientHeight);
  list.scrollTop = scrollTop;
  const chosen = typed && shown.children[highlighted];
  if (chosen) chosen.classList.add("highlighted");
  if (chosen) chosen.scrollIntoView({ block: "nearest" });
}

function codeButton({ name, label, description }) {
  const key = KEYS[codes().findIndex((code) => code.name === name)];
  const isNew = Object.keys(answer.marks).length > 0 && stored(name) === null;
  const onclick = () => {
    if (finder.value) clearFinder();
    aimed(() => toggle(name))();
  };
  return h(
    edits().has(name) ? "button.code.unsaved" : "button.code",
    { type: "button", name, value: name, title: description, ariaPressed: String(markOf(name) === 1), onclick },
    h("kbd", {}, key),
    h("span", {}, written("b", label), description && written("small", description)),
    Object.hasOwn(answer.chances, name) && h("em", {}, `suggested ${percent(answer.chances[name])}`),
    isNew && h("em", {}, "no mark yet"),
  );
}
