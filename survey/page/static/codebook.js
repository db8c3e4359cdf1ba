// Creating, changing and merging codes, and taking up proposed themes.

import { button, checkbox, count, field, fill, form, h, written } from "./dom.js";
import { search } from "./search.js";
import { ask, later, main, openView, refresh, save, say, study } from "./session.js";

const DRAFT_BUTTONS = 3;

export const codebook = {
  title: "Codebook",

  async show() {
    const { drafts } = await ask("drafts");
    fill(main, h("div.desk.even", {}, h("section", {}, codeList()), h("section", {}, draftList(drafts))));
  },
};

const input = (value = "", required = false) => h("input", { dir: "auto", value, required });
const controls = () => [...main.querySelectorAll("input, button")];

/** An action that changes the codebook and draws it again, with the focus about where it was. */
function change(action, values) {
  return later(async () => {
    const focused = controls().indexOf(document.activeElement);
    // Accepting adds a code above and takes a draft away, so the next draft is found from the end.
    const place = action === "accept" ? focused - controls().length + DRAFT_BUTTONS : focused;
    const { reopened } = await save(action, values());
    await refresh();
    await codebook.show();
    (controls().at(place) ?? main).focus({ preventScroll: true });
    if (reopened) say(`Saved. ${count(reopened, "mark")} must be made again.`);
  });
}

function codeList() {
  const [label, description, merged] = [input("", true), input(), input("", true)];
  const boxes = study.codes.map((code) => checkbox({ value: code.name, ariaLabel: `Merge ${code.label}` }));
  const create = change("create", () => ({ label: label.value, description: description.value }));
  const merge = change("merge", () => ({
    codes: boxes.filter((box) => box.checked).map((box) => box.value),
    label: merged.value,
  }));
  return [
    h("h2", {}, "Codes"),
    form(create, field("New code", label), field("When it applies", description), h("button", {}, "Create")),
    study.codes.map((code, place) => h("div.item.found", {}, boxes[place], codeEditor(code))),
    boxes.length > 1 && form(merge, field("Merge the ticked codes into", merged), h("button", {}, "Merge")),
  ];
}

function codeEditor(code) {
  const [label, name, description] = [input(code.label, true), input(code.name, true), input(code.description)];
  const values = () => ({ code: code.name, name: name.value, label: label.value, description: description.value });
  const parts = code.parts.length > 0 && [
    written("small", `Merged from ${code.parts.join(" + ")} `),
    button(
      "Undo the merge",
      change("unmerge", () => ({ code: code.name })),
    ),
  ];
  const fields = [
    field("Label", label),
    field("Short name", name),
    h("div.break"),
    field("When it applies", description),
  ];
  return h("div", {}, form(change("edit", values), fields, h("button", {}, "Save")), parts);
}

function draftList(drafts) {
  const themes = h("input.size", { type: "number", min: 1, max: 100, value: 30 });
  const propose = form(
    change("propose", () => ({ themes: Number(themes.value) })),
    field("Themes", themes),
    h("button", {}, "Propose"),
  );
  return [
    h("h2", {}, "Proposed themes"),
    h("p.faint", {}, "These are machine-made, and count for nothing until you accept them and mark answers."),
    study.missing_extra ? h("p", {}, study.missing_extra) : propose,
    drafts.map(draftItem),
  ];
}

function draftItem({ name, label, answers, typical }) {
  const named = () => ({ themes: [name] });
  return h(
    "div.item",
    { role: "group", ariaLabel: label },
    h("h3", {}, written("bdi", label), " ", h("small", {}, count(answers, "answer"))),
    h(
      "ul",
      {},
      typical.map((text) => written("li", text)),
    ),
    h(
      "div.steps",
      {},
      button("Accept", change("accept", named)),
      button(
        "Accept and read its answers",
        later(() => acceptAndRead(name)),
      ),
      button("Discard", change("discard", named)),
    ),
  );
}

async function acceptAndRead(name) {
  await save("accept", { themes: [name] });
  await refresh();
  await openView(search, name);
}
