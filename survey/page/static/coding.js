// One answer at a time.

import { button, checkbox, count, field, fill, form, h, isComposing, written } from "./dom.js";
import { draftOf, dropDrafts, setDraft } from "./drafts.js";
import { advance, draw, goTo, here, jump, keepPlace, moveTo, progress, queue, update } from "./queue.js";
import { ask, refresh, save, say, study, warn } from "./server.js";
import { aimed, current, inTurn, later, main, openView, remember, steps, undo, verdict } from "./session.js";
import { codes, dropTicks, finder, marks, showCodes, showUnseen, tick, toggleByKey, tools } from "./ticks.js";

const QUEUES = {
  all: "All answers",
  uncoded: "Uncoded",
  lacking: "Lacking a code",
  sample: "Random sample",
  uncertain: "Least certain",
};

let answer = null;

/** Her next key is for the answer, and not for the control that she has just used. */
const leaving = (action) => () => {
  main.focus();
  inTurn(action);
};
const chooseQueue = (kind) => leaving(() => move(() => draw(kind ?? queue.kind, size.valueAsNumber || queue.size)));

const kinds = Object.entries(QUEUES).map(([value, name]) => button(name, chooseQueue(value), "", { value }));
const size = h("input.size", { type: "number", min: 1, onchange: chooseQueue() });
const suggest = checkbox({ onchange: leaving(load) });
const target = h("input.target", { ariaLabel: "Go to", placeholder: "Go to (#)" });
const questions = h("datalist", { id: "questions" });
const note = h("input", { dir: "auto", ariaLabel: "Note", placeholder: "Note (press ;)", onchange: later(storeNote) });
const [sized, aided] = [field("Size", size), h("label", {}, suggest, " Suggestions")];
const [meter, card, hint, buttons] = [h("div.meter"), h("article"), h("p.faint"), h("div.steps")];
const chooser = h("div.switch", { role: "group", ariaLabel: "Queue" }, kinds);
const bar = h("div.bar", {}, chooser, sized, aided, form(leaving(jumpToTarget), target, questions), meter);
const screen = h("div.coding", {}, bar, h("div.desk", {}, h("section", {}, card, buttons, note, hint), tools));
target.setAttribute("list", questions.id);

const onAnswer = (action) => aimed(() => answer && action());
const [next, nextWithTwins] = [false, true].map((twins) => verdict(() => submit(twins)));
const takeSuggestions = onAnswer(() => tick(Object.keys(answer.chances)));
const back = later(() => move(() => moveTo(queue.place - (queue.visit ? 0 : 1))));
const skip = later(() => move(() => moveTo(queue.place + (queue.visit ? 0 : 1))));

export const coding = {
  title: "Code",

  async show(place) {
    if (!screen.isConnected) fill(main, screen);
    fill(questions, ...Object.entries(study.wording).map(([name, wording]) => new Option(wording, name)));
    if (queue.answers && queue.answers !== study.answers) forgetRows();
    await move(async () => {
      await update();
      if (place) goTo(place);
    });
  },

  press(event) {
    const { key, code } = event;
    // At once, and not in turn: the letters that follow go to the box.
    if (/^(\p{L}|Dead)$/u.test(key) || isComposing(event)) return finder.focus();
    const boxes = { ";": () => note.focus(), "#": () => target.focus() };
    const actions = { Enter: next, "=": nextWithTwins, "+": takeSuggestions, ArrowLeft: back, ArrowRight: skip };
    const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
    return boxes[key] ?? actions[key] ?? (digit && onAnswer(() => toggleByKey(digit)));
  },
};

/** She may have worked in another tab. If nothing has changed, redrawing would only swallow her first click. */
async function catchUp() {
  if (current.view !== coding || !answer) return;
  const { edition } = study;
  await refresh();
  const isSame = edition === study.edition && (await ask("answer", here())).state === answer.state;
  if (!isSame) await coding.show();
}
addEventListener("focus", later(catchUp));

/** A later download gives the rows to other answers. */
function forgetRows() {
  steps.length = 0;
  if (dropDrafts(coding, () => true)) warn("The wave has other answers now, so your unsaved edits were dropped.");
}

async function jumpToTarget() {
  if (target.value.trim()) await move(() => jump(target.value.trim()));
  target.value = "";
}

async function submit(withTwins) {
  if (!answer) return openView(coding);
  if (!codes().length) return skip();
  if (showUnseen()) return;
  const { row, kind, state } = answer;
  const done = await save("mark", { row, kind, marks: marks(), before: answer.marks, twins: withTwins ? state : "" });
  remember(done, { row, kind });
  dropTicks();
  await move(async () => {
    if (withTwins || queue.visit) await update();
    advance();
  });
  if (withTwins) say(`Saved ${count(done.answers, "answer")}`);
  if (done.kept) warn(`${count(done.kept, "identical answer")} kept other marks, which you made blind.`);
}

note.oninput = () => {
  const edited = draftOf("note") ?? { row: answer.row, before: answer.note };
  setDraft("note", note.value.trim() === edited.before ? undefined : edited, { row: edited.row });
};

/** A note belongs to the answer that was on screen when she began it. */
async function storeNote() {
  const [edited, text] = [draftOf("note"), note.value];
  if (!edited) return;
  const stored = await save("note", { ...edited, text });
  if (answer?.row === edited.row) answer.note = stored.note;
  if (note.value !== text) return Object.assign(edited, { before: stored.note }); // she has typed on
  setDraft("note");
  note.value = answer?.note ?? "";
}

/** Show the answer that `step` leads to. If the step fails, the page shows where she still is. */
async function move(step) {
  card.classList.add("stale");
  try {
    await storeNote();
    await step();
  } finally {
    await load();
  }
  await keepPlace();
}

async function load() {
  const { row, kind } = here();
  const isAided = suggest.checked && queue.kind !== "sample";
  let loaded = null; // if the next cannot be had, no key may act on the last
  try {
    if (row !== undefined) loaded = { ...(await ask("answer", { row, kind, suggest: isAided })), kind };
  } finally {
    answer = loaded;
    drawAnswer();
  }
}

function drawAnswer() {
  const { done, all, text } = progress();
  for (const each of kinds) each.ariaPressed = String(each.value === queue.kind);
  size.value = queue.size;
  sized.hidden = !["sample", "uncertain"].includes(queue.kind);
  aided.hidden = queue.kind === "sample";
  note.hidden = !answer;
  if (!draftOf("note")) note.value = answer?.note ?? "";
  fill(meter, h("progress", { value: done, max: all || 1, ariaLabel: "Progress" }), text);
  fill(card, answer ? answerCard() : h("p.answer", {}, whyNoAnswer(done < all))).classList.remove("stale");
  fill(buttons, stepButtons(done < all));
  showCodes(answer);
  fill(hint, answer && advice());
}

function whyNoAnswer(someLeft) {
  if (!queue.answers || here().row !== undefined) return "No answer could be loaded. Enter tries again.";
  return someLeft ? "End of the queue. Some answers were skipped." : "Nothing is left in this queue.";
}

function answerCard() {
  const place = queue.visit ? "Outside this queue" : `Answer ${(queue.place + 1).toLocaleString("en")}`;
  return [
    written("h1", study.wording[answer.question]),
    written("p.answer", answer.text),
    answer.unblinded && h("p.aside", {}, "You saw others’ marks on this, so yours count in no agreement or sample."),
    h("p.faint", {}, `${place} · ${answer.respondent}`),
  ];
}

function stepButtons(someLeft) {
  const marked = answer?.marked_twins ? ` (${answer.marked_twins} marked)` : "";
  return [
    answer && button("Save and next", next, "Enter", { className: "primary" }),
    !answer && someLeft && button("Go to the first", chooseQueue()),
    button("Back", back, "←", { name: "back", className: "repeatable" }),
    answer && button("Skip", skip, "→", { name: "skip", className: "repeatable" }),
    button("Undo", later(undo), "Ctrl Z"),
    answer?.twins > 0 && button(`Also ${count(answer.twins, "identical answer")}${marked}`, nextWithTwins, "="),
    Object.keys(answer?.chances ?? {}).length > 0 && button("Take suggestions", takeSuggestions, "+"),
  ];
}

function advice() {
  if (!codes().length) return "There is no code yet. Type one, or start from proposed themes under Codebook.";
  if (queue.kind === "sample") return "A sample is coded blind and from the top. You may stop anywhere, but skip none.";
  if (suggest.checked) return `${answer.suggesting} Marks made beside a suggestion count in no agreement or sample.`;
  return "Codes that you leave unticked are saved as 0. A dashed outline means not saved yet.";
}
