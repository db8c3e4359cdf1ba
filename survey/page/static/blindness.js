// Other coders' marks stay hidden on what she has not coded, until she asks for them.

import { button, h } from "./dom.js";
import { later } from "./session.js";

export const sight = { everything: false };

export function hiddenNotice(hidden, redraw) {
  const reveal = later(() => {
    sight.everything = true;
    return redraw();
  });
  const text = `Hidden, as you have not coded them blind yourself: ${hidden.toLocaleString("en")}. `;
  const cost = "Once you have seen them, your own marks on them count in no agreement or sample. ";
  return hidden > 0 && h("p.aside", {}, text, cost, button("Show them", reveal));
}
