// The link to the server, and the order in which the coder's actions reach it.

const SLOW_MS = 400;

export const main = document.querySelector("main");
export const study = {};
/** The view on show: `show()` draws it, and `press(event)` may return what a key does. */
export const current = { view: null };

const status = document.getElementById("status");
const problem = document.getElementById("problem");
const steps = [];
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;

class OutOfDate extends Error {}

export const say = (text) => (status.textContent = text);
export const isBusy = () => waiting > 0;
export const labelOf = (name) => study.codes.find((code) => code.name === name)?.label ?? name;

export async function ask(action, values = {}) {
  const request = { method: "POST", headers: { Edition: study.edition ?? "" }, body: JSON.stringify(values) };
  const response = await fetch(`api/${action}`, request).catch(() => {
    throw new Error("The server does not answer. If it has stopped, start it again and open its new address.");
  });
  const reply = await response.json().catch(() => ({ error: `The server failed (status ${response.status}).` }));
  if (reply.error) throw response.status === 409 ? new OutOfDate(reply.error) : new Error(reply.error);
  return reply;
}

/** Ask for a change, which is on disk when this returns. */
export async function save(action, values) {
  const slow = setTimeout(say, SLOW_MS, "Saving…");
  try {
    const reply = await ask(action, values);
    problem.hidden = true;
    say("Saved");
    return reply;
  } catch (error) {
    error.message = `Not saved. ${error.message}`;
    throw error;
  } finally {
    clearTimeout(slow);
  }
}

export async function refresh() {
  Object.assign(study, await ask("overview"));
}

/** Run actions one after another, so that fast typing meets the right answer. A failure drops those behind it. */
export function inTurn(action) {
  const failuresBefore = failures;
  waiting += 1;
  main.ariaBusy = "true";
  pending = pending
    .then(() => failures === failuresBefore && action())
    .catch(report)
    .finally(() => (main.ariaBusy = String(--waiting > 0)));
}

export const later = (action) => () => inTurn(action);

export function openView(view, ...details) {
  current.view = view;
  problem.hidden = true;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = String(tab.textContent === view.title);
  main.focus();
  return view.show(...details);
}

export const remember = (step, row) => steps.push({ step, row, view: current.view });

/** Undo the last step that was made in this view, where she can see it undone. */
export async function undo() {
  const last = steps.findLastIndex(({ view }) => view === current.view);
  if (last < 0) return say("Nothing to undo");
  const [{ step, row }] = steps.splice(last, 1);
  await save("undo", { step });
  await current.view.undone(row);
  say("Undone");
}

async function report(error) {
  if (error instanceof OutOfDate)
    await refresh()
      .then(() => current.view.show())
      .catch(console.error);
  failures += 1;
  say("");
  problem.textContent = error.message;
  problem.hidden = false;
}
