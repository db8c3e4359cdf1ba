// Finding answers, and marking at once those that she has had on screen.

import { coding } from "./coding.js";
import { button, checkbox, count, field, fill, form, h, look, written } from "./dom.js";
import { ask, labelOf, save, say, study, warn } from "./server.js";
import { aimed, current, later, main, openView, present, remember, undo } from "./session.js";

const PAGE = 100;

/** Her ticks outlast every search and step. Rows are kept as text, which is how a checkbox holds them. */
const [unticked, chosenCodes, seenRows, seenCodes] = [new Set(), new Set(), new Set(), new Set()];
let query = { words: "", theme: "", start: 0 };
let found = [];

const words = h("input", { type: "search", dir: "auto", placeholder: 'wait*  "no parking"' });
const [scope, listing, choices, summary] = [h("p"), h("section"), h("div.choices", { onscroll: tally }), h("p")];
const rest = checkbox();
const [give, take] = [1, 0].map((value) => button("", () => aimed(() => mark(value))()));
const marker = h(
  "section.tools.item",
  {},
  h("h2", {}, "Mark the ticked answers"),
  choices,
  h("label", {}, rest, " Their other codes are 0"),
  summary,
  h("div.steps", {}, give, take, button("Undo", later(undo), "Ctrl Z")),
  h("p.faint", {}, "Bulk marks count in no agreement or sample, and replace no mark that you made one by one."),
);
const searchFor = (changes) => later(() => find({ ...query, start: 0, ...changes() }));
const submit = searchFor(() => ({ words: words.value }));
const bar = h("div.bar", {}, form(submit, field("Whole words or phrases", words), h("button", {}, "Search")));
const screen = [bar, scope, h("div.desk.reversed", { onchange: tally }, marker, listing)];
give.className = "primary";

export const search = {
  title: "Search",

  /** With a `theme`, the search is among the answers that were proposed for it. */
  async show(place) {
    if (place?.choose) chosenCodes.clear();
    if (place?.choose) chosenCodes.add(place.theme);
    if (place) words.value = place.words;
    const isNew = !bar.isConnected;
    if (isNew) fill(main, screen);
    if (isNew) words.focus();
    const choice = ({ name, label }) => h("label", {}, box(name, chosenCodes, true), written("span", label));
    fill(choices, study.codes.map(choice));
    await find(place ?? query);
  },
};

/** A checkbox whose `value` is in the set while its state is `when`. */
function box(value, set, when) {
  const onchange = ({ target }) => set[target.checked === when ? "add" : "delete"](value);
  return checkbox({ name: value, value, checked: set.has(value) === when, onchange });
}

async function find({ words, theme, start }) {
  const reply = await ask("search", { words, theme, start });
  const isOther = JSON.stringify(query) !== JSON.stringify({ words, theme, start });
  const { distinct, answers } = reply;
  [query, found] = [{ words, theme, start }, reply.found];
  const range = distinct > PAGE ? `; showing ${start + 1} to ${start + found.length}` : "";
  const turn = (label, changes) => button(label, () => searchFor(() => changes)());
  fill(scope, theme && [`Among the answers proposed for “${labelOf(theme)}”. `, turn("Search all", { theme: "" })]);
  fill(
    listing,
    h("p.faint", {}, `${count(answers, "answer")} found, ${distinct.toLocaleString("en")} distinct${range}.`),
    found.length > 1 && h("div.steps", {}, tickAll("Tick all", true), tickAll("Tick none", false)),
    found.map(foundAnswer),
    start > 0 && turn("Previous", { start: start - PAGE }),
    start + PAGE < distinct && turn("Next", { start: start + PAGE }),
  );
  marker.hidden = !found.length || !study.codes.length;
  if (isOther) main.scrollTop = 0;
  if (isOther) seenRows.clear();
  present(query, found, study.edition);
  tally();
}

function tickAll(label, checked) {
  const others = () => [...listing.querySelectorAll("input")].filter((each) => each.checked !== checked);
  return button(label, () => others().forEach((each) => each.click()));
}

function foundAnswer({ row, pieces, question, copies, having }) {
  const facts = [Object.keys(study.wording).length > 1 && question, copies > 1 && `given ${copies} times`];
  const text = pieces.map((piece, place) => (place % 2 ? h("mark", {}, piece) : piece));
  const tag = ([name, number]) => written("span.tag", labelOf(name) + (number < copies ? ` (${number})` : ""));
  const about = [
    written("p", text),
    h("small", {}, facts.filter(Boolean).join(" · ")),
    Object.entries(having).map(tag),
  ];
  const open = later(() => openView(coding, { row }));
  return h("label.item.found", {}, box(String(row), unticked, false), h("div", {}, about), button("Open", open));
}

const ticked = () => found.filter(({ row }) => !unticked.has(String(row)));
const read = () => ticked().filter(({ row }) => seenRows.has(String(row)));
const names = () => study.codes.map(({ name }) => name).filter((name) => chosenCodes.has(name));
const copiesOf = (answers) => answers.reduce((sum, { copies }) => sum + copies, 0);

function tally() {
  look(seenRows, listing.querySelectorAll("input"));
  look(seenCodes, choices.querySelectorAll("input"));
  const [answers, unread] = [count(copiesOf(read()), "answer"), copiesOf(ticked()) - copiesOf(read())];
  const tags = names().map((name) => written("span.tag", labelOf(name)));
  fill(
    summary,
    tags,
    unread > 0 && h("p.aside", {}, `Scroll to the other ${count(unread, "answer")} to include them.`),
  );
  Object.assign(give, { textContent: `Mark ${answers}`, disabled: !read().length || !(tags.length || rest.checked) });
  Object.assign(take, { textContent: "Take the codes off", disabled: !read().length || !tags.length });
}

main.addEventListener("scroll", () => current.view === search && tally());

async function mark(value) {
  const zeros = value && rest.checked ? study.codes.map(({ name }) => name) : [];
  const unseen = zeros.filter((name) => !seenCodes.has(name));
  if (unseen.length) return warn(`Not saved yet: scroll to the other ${count(unseen.length, "code")} first.`);
  const marks = Object.fromEntries([...zeros.map((name) => [name, 0]), ...names().map((name) => [name, value])]);
  const states = Object.fromEntries(read().map(({ row, state }) => [row, state]));
  const done = await save("mark_found", { states, marks });
  remember(done, query);
  await find(query);
  say(`Saved ${count(done.answers, "answer")}`, done.lost > 0 && `, of which ${done.lost} lost a code`);
  if (done.kept) warn(`${count(done.kept, "answer")} kept marks that you made one by one. Open one to change them.`);
}
