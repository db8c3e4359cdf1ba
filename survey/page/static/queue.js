// The answers that she is working through, where she is among them, and how fast she goes.

import { count } from "./dom.js";
import { ask, study } from "./server.js";

const [UNTOUCHED, PARTLY, DONE] = [0, 1, 2];
const PACE_STEPS = 30;

/** A `visit` is to an answer outside the queue, which keeps its `place` meanwhile. */
export const queue = { rows: [], questions: [], states: [], place: 0, visit: null, answers: null };
const times = [];

/** The row to show, and the kind of queue that it is coded in. */
export const here = () => queue.visit ?? { row: queue.rows[queue.place], kind: queue.kind };

/** Draw the queue, and start at the first answer that needs her. */
export async function draw(kind, size) {
  Object.assign(queue, await ask("queue", { kind, size }), { kind, size, answers: study.answers });
  const firsts = [UNTOUCHED, PARTLY].map((state) => queue.states.indexOf(state));
  moveTo(firsts.find((place) => place >= 0) ?? queue.rows.length);
}

/** A reloaded tab goes on where it was, and a new one where she last was. A sample goes on at its first gap. */
async function resume() {
  const ofThisTab = JSON.parse(sessionStorage.getItem(location.pathname));
  const { kind, size, row, answers } = ofThisTab ?? (await ask("last_queue"));
  Object.assign(queue, { kind, size });
  await draw(kind, size);
  if (kind !== "sample" && answers === study.answers && queue.rows.includes(row)) goTo({ row });
}

export async function keepPlace() {
  const { kind, size, answers, rows, place } = queue;
  sessionStorage.setItem(location.pathname, JSON.stringify({ kind, size, answers, row: rows[place] }));
  await ask("keep_place", { kind, size, row: rows[place] }).catch(console.error); // no mark depends on it
}

/** Keep her place, unless the wave has other answers now. */
export async function update() {
  if (!queue.kind) return resume();
  if (queue.answers !== study.answers) return draw(queue.kind, queue.size);
  Object.assign(queue, await ask("progress", { rows: queue.rows, kind: queue.kind }));
}

export function moveTo(place) {
  Object.assign(queue, { place: Math.max(0, Math.min(place, queue.rows.length)), visit: null });
}

/** Go to a row. In a sample she sees only her blind marks, so it matters whether that is its `kind`. */
export function goTo({ row, kind = queue.rows.includes(row) ? queue.kind : "all" }) {
  const isQueued = queue.rows.includes(row) && (kind === "sample") === (queue.kind === "sample");
  if (isQueued) moveTo(queue.rows.indexOf(row));
  else queue.visit = { row, kind };
}

/** Go to an answer by its number in the queue or its respondent, or to a question's first that needs her. */
export async function jump(typed) {
  const question = Object.keys(study.wording).find((name) => name.toLowerCase() === typed.toLowerCase());
  const its = [...queue.rows.keys()].filter((place) => queue.questions[place] === question);
  if (its.length) return moveTo(its.find((place) => queue.states[place] !== DONE) ?? its[0]);
  const place = Number(typed.replaceAll(",", "")) - 1;
  if (place in queue.rows) return moveTo(place);
  const { rows } = await ask("locate", { respondent: typed });
  if (!rows.length) throw new Error(`This queue has no answer, question or respondent “${typed}”.`);
  goTo({ row: rows.find((row) => row > here().row) ?? rows[0] });
}

/** Go on to the next answer that needs her, which in the end is one that she skipped. */
export function advance() {
  const { states, place, visit } = queue;
  if (visit) return moveTo(place);
  states[place] = DONE;
  times.push(performance.now());
  const ahead = states.findIndex((state, other) => other > place && state !== DONE);
  const skipped = states.findIndex((state) => state !== DONE);
  moveTo([ahead, skipped].find((next) => next >= 0) ?? states.length);
}

export function progress() {
  const number = (state) => queue.states.filter((each) => each === state).length;
  const [done, partly, all] = [number(DONE), number(PARTLY), queue.rows.length];
  const parts = [`${done.toLocaleString("en")} of ${all.toLocaleString("en")} coded`];
  if (partly) parts.push(`${partly.toLocaleString("en")} in part`);
  return { done, all, text: [...parts, ...timeLeft(all - done)].join(" · ") };
}

/** By her median pace, which a coffee break does not move. */
function timeLeft(answers) {
  const recent = times.slice(-PACE_STEPS);
  const gaps = recent.slice(1).map((time, step) => time - recent[step]);
  if (gaps.length < 3 || !answers) return [];
  const minutes = Math.ceil((answers * gaps.sort((a, b) => a - b)[gaps.length >> 1]) / 60_000);
  return [`about ${minutes > 90 ? count(Math.round(minutes / 60), "hour") : count(minutes, "minute")} left`];
}
