// Her actions take turns, and each acts on what was on screen when she made it, or not at all.

import { OutOfDate, problem, refresh, save, say, tell, warn } from "./server.js";

const GLANCE_MS = 250;

export const main = document.querySelector("main");
/** The view on show: `show(place)` draws it, and `press(event)` may return what a key does. */
export const current = { view: null };
export const steps = [];

let screen = {};
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;

export const isBusy = () => waiting > 0;

/** A view says what it has put on screen, as far as her next action depends on it. */
export function present(...shown) {
  const subject = JSON.stringify([current.view.title, shown]);
  if (subject !== screen.subject) screen = { subject, since: performance.now() };
}

/** Run actions one after another. A failure drops those behind it. */
export function inTurn(action) {
  const failuresBefore = failures;
  waiting += 1;
  main.ariaBusy = "true";
  pending = pending
    .then(() => failures === failuresBefore && action())
    .catch(report)
    .finally(() => (main.ariaBusy = String(--waiting > 0)));
}

/** A handler for an action that means the same whatever is on screen, such as going back. */
export const later = (action) => () => inTurn(action);

/** A handler for an action on what is on screen now. It is dropped if that is gone when its turn comes. */
export const aimed = (action) => () => {
  screen.since = -Infinity; // she is working on it, so she has seen it
  aim(screen, action);
};

/** The same for an action that settles it. So soon after it came up, it was meant for what went before. */
export const verdict = (action) => () => aim(performance.now() - screen.since < GLANCE_MS ? null : screen, action);

function aim(target, action) {
  inTurn(() =>
    target === screen ? action() : warn("A key or click came before you could see this, and was ignored."),
  );
}

export function openView(view, place) {
  if (view !== current.view) main.replaceChildren();
  current.view = view;
  present();
  say();
  tell(problem, "");
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = String(tab.textContent === view.title);
  main.focus();
  return view.show(place);
}

/** Keep a step for `undo`, with the place at which its view shows it. It has a saved `step`, a `draft`, or both. */
export const remember = (done, place) => steps.push({ ...done, place, view: current.view });

/** Undo the last step in this view, saved or not, where she can see it undone. One that is refused stays the last. */
export async function undo() {
  const last = steps.findLast(({ view }) => view === current.view);
  if (!last) return say("Nothing to undo");
  if ("step" in last) await save("undo", { step: last.step });
  steps.splice(steps.indexOf(last), 1);
  last.draft?.restore();
  await current.view.show(last.place);
  say(last.answers === 0 ? "That step had changed nothing" : "Undone");
}

async function report(error) {
  if (error instanceof OutOfDate)
    await refresh()
      .then(() => current.view.show())
      .catch(console.error);
  failures += 1;
  say();
  tell(problem, error.message);
}
