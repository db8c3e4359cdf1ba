// Creating, changing, grouping, merging and deleting codes, and taking up proposed themes.

import { button, checkbox, count, field, fill, form, h, written } from "./dom.js";
import { draftOf, dropDrafts, editable, setDraft } from "./drafts.js";
import { search } from "./search.js";
import { ask, refresh, save, study, warn } from "./server.js";
import { aimed, later, main, openView, present, verdict } from "./session.js";

const FIELDS = { label: "Label", name: "Short name", group: "Group", description: "When it applies" };

const toMerge = new Set();
const mergeTags = h("span");
const merged = h("input", { name: "merged", dir: "auto", required: true });
const themes = h("input.size", { name: "themes", type: "number", min: 1, max: 100, value: 30, required: true });

export const codebook = {
  title: "Codebook",

  async show() {
    const { drafts, proposed, deleted } = await ask("drafts");
    for (const name of toMerge) if (!study.codes.some((code) => code.name === name)) toMerge.delete(name);
    nameTicked();
    const groups = [...new Set(study.codes.map(({ group }) => group))].map((group) => new Option(group));
    const left = h("section", {}, codeList(proposed), deletedList(deleted), h("datalist", { id: "groups" }, groups));
    fill(main, h("div.desk", {}, left, h("section", {}, draftList(drafts))));
    const boxes = [...main.querySelectorAll("input")].map(({ name }) => name);
    if (dropDrafts(codebook, (key) => !boxes.includes(key))) warn("A code is gone, and your unsaved edit with it.");
    present(drafts, deleted, study.codes);
  },
};

/** Change the codebook and draw it again. The texts that were sent from `boxes` are drafts no longer. */
async function change(action, values, boxes = []) {
  const sent = boxes.map((box) => box.value);
  const { reopened } = await save(action, values);
  if (action === "merge") toMerge.clear();
  for (const [place, box] of boxes.entries()) if (draftOf(box.name) === sent[place]) setDraft(box.name);
  await refresh();
  await codebook.show();
  if (reopened) warn(`${count(reopened, "mark")} must be made again. The queue “Lacking a code” has them.`);
}

/** A button for a change. Whichever takes over its `name` gets the focus, so that Enter can go on down a list. */
function changing(label, action, values, name = "") {
  const onclick = (event) => (event.detail ? aimed : verdict)(() => change(action, values))();
  return button(label, onclick, "", { name });
}

const reading = (theme) => openView(search, { theme, words: "", start: 0, choose: true });

function codeList(proposed) {
  const [[label], [description]] = [editable("new label", "", { required: true }), editable("new description", "")];
  const create = aimed(() =>
    change("create", { label: label.value, description: description.value }, [label, description]),
  );
  const merge = aimed(async () => {
    await change("merge", { codes: ticked().map(({ name }) => name), label: merged.value });
    merged.value = "";
  });
  const mergeField = field(["Merge the ticked codes", mergeTags, " into"], merged);
  return [
    h("h2", {}, "Codes"),
    h("p.faint", {}, "The codes of one group are shown together, and the report gives their net."),
    form(create, field("New code", label), field(FIELDS.description, description), h("button", {}, "Create")),
    study.codes.length > 1 && form(merge, mergeField, h("button", {}, "Merge")),
    study.codes.map((code) => h("div.item.found", {}, mergeBox(code), codeEditor(code, proposed[code.name]))),
  ];
}

const ticked = () => study.codes.filter(({ name }) => toMerge.has(name));

/** A ticked code may be out of view, so the form names them all. */
const nameTicked = () => fill(mergeTags, ...ticked().map(({ label }) => written("span.tag", label)));

function mergeBox({ name, label }) {
  const onchange = ({ target }) => {
    toMerge[target.checked ? "add" : "delete"](name);
    nameTicked();
  };
  return checkbox({ name: `merge ${name}`, ariaLabel: `Merge ${label}`, checked: toMerge.has(name), onchange });
}

function codeEditor(code, proposed) {
  const parts = Object.keys(FIELDS);
  const editors = parts.map((part) => editable(`${part} of ${code.name}`, code[part]));
  const boxes = editors.map(([box]) => box);
  boxes[parts.indexOf("group")].setAttribute("list", "groups");
  // Only the fields that she changed are sent, each with the text that it replaces.
  const edit = later(() => {
    const edited = [...parts.entries()].filter(([place, part]) => boxes[place].value.trim() !== code[part]);
    const changes = Object.fromEntries(edited.map(([place, part]) => [part, boxes[place].value]));
    const before = Object.fromEntries(edited.map(([, part]) => [part, code[part]]));
    return edited.length && change("edit", { code: code.name, changes, before }, boxes);
  });
  const [label, name, group, description] = parts.map((part, place) => field(FIELDS[part], editors[place]));
  const actions = [
    h("button", { name: `save ${code.name}` }, "Save"),
    changing("Delete", "delete", { code: code.name }),
  ];
  return h(
    "div",
    { role: "group", ariaLabel: code.label },
    form(edit, label, name, group, h("div.break"), description, actions),
    proposed > 0 &&
      button(
        `Read its ${count(proposed, "proposed answer")}`,
        later(() => reading(code.name)),
      ),
    code.parts.length > 0 && [
      written("small", ` Merged from ${code.parts.join(" + ")} `),
      changing("Undo the merge", "unmerge", { code: code.name }),
    ],
  );
}

function deletedList(deleted) {
  const item = ({ name, label }) =>
    h("p", {}, written("bdi", label), " ", changing("Restore", "restore", { code: name }));
  return deleted.length > 0 && [h("h2", {}, "Deleted codes, whose marks are kept"), deleted.map(item)];
}

function draftList(drafts) {
  const propose = aimed(() => change("propose", { themes: themes.valueAsNumber }));
  return [
    h("h2", {}, "Proposed themes"),
    h("p.faint", {}, "These are machine-made, and count for nothing until you accept them and mark answers."),
    study.missing_extra
      ? h("p", {}, study.missing_extra)
      : form(propose, field("Themes", themes), h("button", {}, "Propose")),
    drafts.map(draftItem),
  ];
}

function draftItem({ name, label, answers, typical }, place) {
  const acceptAndRead = aimed(async () => {
    await change("accept", { themes: [name] });
    await reading(name);
  });
  return h(
    "div.item",
    { role: "group", ariaLabel: label },
    h("h3", {}, written("bdi", label), " ", h("small", {}, count(answers, "answer"))),
    h("ul", {}, ...typical.map((text) => written("li", text))),
    h(
      "div.steps",
      {},
      changing("Accept", "accept", { themes: [name] }, `accept ${place}`),
      button("Accept and read its answers", acceptAndRead),
      changing("Discard", "discard", { themes: [name] }, `discard ${place}`),
    ),
  );
}
