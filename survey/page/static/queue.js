// The answers that she is working through, where she is among them, and how fast she goes.

import { count } from "./dom.js";
import { ask, study } from "./session.js";

const [UNTOUCHED, PARTLY, DONE] = [0, 1, 2];
const PACE_STEPS = 30;

// A reloaded tab stays in its queue. Falling back to all answers would end a sample unnoticed.
const chosen = JSON.parse(sessionStorage.getItem(location.pathname)) ?? { kind: "all", size: 100 };
export const queue = { ...chosen, rows: [], states: [], place: 0, answers: null };
const times = [];

/** Draw the queue, and start where she left off. */
export async function draw(kind, size) {
  Object.assign(queue, await ask("queue", { kind, size }), { kind, size, answers: study.answers });
  sessionStorage.setItem(location.pathname, JSON.stringify({ kind, size }));
  const firsts = [UNTOUCHED, PARTLY].map((state) => queue.states.indexOf(state));
  queue.place = firsts.find((place) => place >= 0) ?? queue.rows.length;
}

/** Keep her place, unless the wave has other answers now. */
export async function update() {
  if (queue.answers !== study.answers) return draw(queue.kind, queue.size);
  Object.assign(queue, await ask("progress", { rows: queue.rows, kind: queue.kind }));
}

/** Go on to the next answer that needs her, which in the end is one that she skipped. */
export function advance() {
  const { states, place } = queue;
  states[place] = DONE;
  times.push(performance.now());
  const ahead = states.findIndex((state, other) => other > place && state !== DONE);
  const skipped = states.findIndex((state) => state !== DONE);
  queue.place = [ahead, skipped].find((next) => next >= 0) ?? states.length;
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
