// Other coders' marks stay hidden on what she has not coded, until she asks for them.

import { button, h } from "./dom.js";
import { aimed } from "./session.js";

export function hiddenNotice(what, reveal) {
  const text = `Hidden, as you have not coded them blind yourself: ${what}. `;
  const cost = "Once you have seen an answer's marks, your own on it count in no agreement or sample. ";
  return h("p.aside", {}, text, cost, button("Show up to 50 of them", aimed(reveal)));
}

export const unblindedSign = ({ unblinded }) => unblinded && h("p.faint", {}, "Shown at your request, so not blind.");
