import { codebook } from "./codebook.js";
import { coding } from "./coding.js";
import { disputes } from "./disputes.js";
import { button, fill } from "./dom.js";
import { search } from "./search.js";
import { current, inTurn, isBusy, later, main, openView, refresh, study, undo } from "./session.js";
import { themes } from "./themes.js";

const VIEWS = [coding, search, codebook, disputes, themes];

async function go(view) {
  await refresh();
  await openView(view);
}

const turn = (by) => go(VIEWS.at((VIEWS.indexOf(current.view) + by) % VIEWS.length));

function actionFor(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") return main.focus();
  if (isTyping) return null;
  // AltGr, which some keyboards need for these signs, comes as Ctrl with Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) return event.key.toLowerCase() === "z" && undo;
  const anywhere = { "[": () => turn(-1), "]": () => turn(1), "/": () => go(search) };
  return anywhere[event.key] ?? current.view?.press?.(event);
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) inTurn(action);
});

addEventListener("beforeunload", (event) => {
  if (isBusy() || coding.hasUnsaved()) event.preventDefault();
});

inTurn(async () => {
  fill(
    document.querySelector("nav"),
    VIEWS.map((view) =>
      button(
        view.title,
        later(() => go(view)),
      ),
    ),
  );
  await refresh();
  document.getElementById("who").textContent = `${study.coder} · wave ${study.wave}`;
  Object.assign(document.getElementById("notice"), { textContent: study.notice, hidden: !study.notice });
  await openView(coding);
});
