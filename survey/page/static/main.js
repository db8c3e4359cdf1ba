import { codebook } from "./codebook.js";
import { coding } from "./coding.js";
import { heldBack, labels } from "./columns.js";
import { consent } from "./consent.js";
import { disputes } from "./disputes.js";
import { button, fill, isComposing } from "./dom.js";
import { hasDrafts } from "./drafts.js";
import { lists } from "./lists.js";
import { search } from "./search.js";
import { refresh, study, tell, warn } from "./server.js";
import { current, inTurn, isBusy, later, main, openView, undo } from "./session.js";
import { themes } from "./themes.js";

const views = () => (study.coder ? [coding, search, codebook, disputes, themes] : [lists, labels, consent, heldBack]);

async function go(view) {
  await refresh();
  await openView(view);
}

const turn = (by) => later(() => go(views().at((views().indexOf(current.view) + by) % views().length)));

function handlerFor(event) {
  const { key, target } = event;
  if (target.matches("select, input:not([type=checkbox])")) {
    const isLeaving = key === "Escape" || (key === "Enter" && !target.form);
    return isLeaving && !isComposing(event) && (() => main.focus());
  }
  if (key === "Escape") return () => main.focus();
  if (target.matches("button, input, summary") && (key === "Enter" || key === " ")) return null;
  // AltGr, which some keyboards need for these signs, comes as Ctrl with Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) return key.toLowerCase() === "z" && later(undo);
  const anywhere = { "[": turn(-1), "]": turn(1), "/": study.coder && later(() => go(search)) };
  return anywhere[key] ?? current.view?.press?.(event);
}

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  warn("");
  const handler = handlerFor(event);
  if (!handler) return;
  event.preventDefault();
  if (!event.repeat) handler();
});

/** The second click of two would land on whatever the first has brought up. */
function onClick(event) {
  const clicked = event.detail > 0 && event.target.closest("button");
  if (!clicked) return;
  main.focus({ preventScroll: true }); // so that Enter does not click it again
  if (event.detail === 1 || clicked.matches(".repeatable")) return warn("");
  event.preventDefault();
  event.stopPropagation();
  warn("A double click counts once.");
}
addEventListener("click", onClick, { capture: true });

addEventListener("beforeunload", (event) => {
  if (isBusy() || hasDrafts()) event.preventDefault();
});

inTurn(async () => {
  await refresh();
  const tabs = views().map((view) => button(view.title, () => inTurn(() => go(view))));
  fill(document.querySelector("nav"), tabs);
  document.title = study.coder ? "Coding" : "Questions";
  tell(document.getElementById("who"), `${study.coder ?? "Questions"} · wave ${study.wave}`);
  tell(document.getElementById("notice"), study.notice);
  await openView(study.is_consent_unclear ? consent : views()[0]);
});
