// Edits that are not saved yet. They outlast any redrawing, and the header counts them and leads to them.

import { count, fill, h } from "./dom.js";
import { say, tell } from "./server.js";
import { current, later, main, openView, remember, steps } from "./session.js";

const drafts = new Map();
const flag = document.getElementById("unsaved");

export const hasDrafts = () => drafts.size > 0;
export const draftOf = (key) => drafts.get(key)?.value;

/** Keep an edit with the place at which the view shows it, or with no value drop it. */
export function setDraft(key, value, place) {
  if (value === undefined) drafts.delete(key);
  else drafts.set(key, { value, place, view: current.view });
  tell(flag, drafts.size ? count(drafts.size, "unsaved edit") : "");
  if (drafts.size) say();
}

/** The same as a step that she can undo. If the edit was saved as `done`, undoing that brings the edit back. */
export function editDraft(key, value, place, done = {}) {
  const before = draftOf(key);
  remember({ ...done, draft: { key, restore: () => setDraft(key, before, place) } }, place);
  setDraft(key, value, place);
}

/** Drop an edit for good, with the unsaved steps that led to it. */
export function dropDraft(key) {
  steps.splice(0, Infinity, ...steps.filter((each) => "step" in each || each.draft.key !== key));
  setDraft(key);
}

/** Drop a view's edits of things that are gone, and tell whether there were any. */
export function dropDrafts(view, isGone) {
  const gone = [...drafts].filter(([key, draft]) => draft.view === view && isGone(key));
  for (const [key] of gone) dropDraft(key);
  return gone.length > 0;
}

flag.onclick = later(async () => {
  const [first] = drafts.values();
  if (first) await openView(first.view, first.place);
  main.querySelector(".unsaved")?.scrollIntoView({ block: "nearest" });
});

/** A text box for a `stored` text, which stays in sight beside an edit. `store(text)` says that another is stored. */
export function editable(name, stored, properties = {}) {
  const box = h("input", { name, dir: "auto", value: draftOf(name) ?? stored, ...properties });
  const aside = h("small");
  box.store = (text = box.stored) => {
    const isEdited = box.value.trim() !== text;
    box.stored = text;
    box.classList.toggle("unsaved", isEdited);
    fill(aside, isEdited && text && ["Saved as ", h("bdi", {}, text)]);
    setDraft(name, isEdited ? box.value : undefined);
  };
  box.oninput = () => box.store();
  box.store(stored);
  return [box, aside];
}
