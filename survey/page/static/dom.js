// Elements are built from nodes and never from markup, so that whatever a respondent typed stays text.

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Someone's own words, in their own direction. */
export const written = (selector, text) => h(selector, { dir: "auto" }, text);

export const button = (label, onclick, key) =>
  h("button", { type: "button", onclick }, label, key && h("kbd", {}, key));

export const field = (label, input) => h("label.field", {}, h("span", {}, label), input);

export const checkbox = (properties = {}) => h("input", { type: "checkbox", ...properties });

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, ...children);
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
