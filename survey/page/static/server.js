// The link to the server, and what the page says about it.

import { fill, h } from "./dom.js";

const SLOW_MS = 400;
const GONE = "The server does not answer. If it has stopped, start it again and open its new address.";

export const study = {};
export const [status, problem, warning] = ["status", "problem", "warning"].map((id) => document.getElementById(id));

export class OutOfDate extends Error {}
class NoReply extends Error {}

export const say = (...parts) => fill(status, parts);
export const tell = (line, text) => Object.assign(line, { textContent: text, hidden: !text });
export const warn = (text) => tell(warning, text);
export const labelOf = (name) => study.codes.find((code) => code.name === name)?.label ?? name;

export async function ask(action, values = {}) {
  const request = { method: "POST", headers: { Edition: study.edition ?? "" }, body: JSON.stringify(values) };
  const fetched = fetch(`api/${action}`, request).catch(() => null);
  await showProgress(fetched);
  const response = await fetched;
  if (!response || response.status === 403) throw new NoReply(GONE);
  const reply = await response.json().catch(() => {
    throw new NoReply(`The server failed (status ${response.status}).`);
  });
  if (reply.error) throw response.status === 409 ? new OutOfDate(reply.error) : new Error(reply.error);
  return reply;
}

async function showProgress(fetched) {
  const isSlow = () => Promise.race([fetched.then(() => false), new Promise((go) => setTimeout(go, SLOW_MS, true))]);
  let [waits, work] = [0, {}];
  while (await isSlow()) {
    const bar = h("progress", work?.total ? { value: work.done, max: work.total } : {});
    say(bar, ` Working… ${Math.ceil((++waits * SLOW_MS) / 1000)} s`);
    if (!work) continue; // a server that hangs is asked only once
    work = null;
    fetch("work")
      .then(async (response) => (work = await response.json()))
      .catch(() => {});
  }
  if (waits) say();
}

/** Ask for a change, which is on disk when this returns. */
export async function save(action, values) {
  try {
    const reply = await ask(action, values);
    tell(problem, "");
    say("Saved");
    return reply;
  } catch (error) {
    error.message = `${error instanceof NoReply ? "This may not be saved" : "Not saved"}. ${error.message}`;
    throw error;
  }
}

export async function refresh() {
  Object.assign(study, await ask("overview"));
}
