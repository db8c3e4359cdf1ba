// Elements are built from nodes and never from markup, so that whatever a respondent typed stays text.

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/** Replace an element's children. A control with a `name` keeps the focus and its caret. */
export function fill(element, ...children) {
  const { name, selectionStart, selectionEnd } = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  const same = name && element.querySelector(`[name="${CSS.escape(name)}"]`);
  if (same) same.focus({ preventScroll: true });
  if (same?.type === "text") same.setSelectionRange(selectionStart, selectionEnd);
  return element;
}

/** Someone's own words, in their own direction. */
export const written = (selector, text) => h(selector, { dir: "auto" }, text);

export const button = (label, onclick, key, properties = {}) =>
  h("button", { type: "button", onclick, ...properties }, label, key && h("kbd", {}, key));

export const field = (label, ...input) => h("label.field", {}, h("span", {}, label), input);

export const checkbox = (properties = {}) => h("input", { type: "checkbox", ...properties });

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, ...children);
}

export function table(headings, rows) {
  const line = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h("table", {}, line("th", headings), ...rows.map((cells) => line("td", cells)));
}

/** Whether an element's middle is on screen, and under nothing else. */
export function inView(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

/** Add the values of the controls that are in view to those `seen`. */
export function look(seen, controls) {
  for (const control of controls) if (!seen.has(control.value) && inView(control)) seen.add(control.value);
}

/** Whether a key belongs to an input method. Safari tells only by the key's code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
