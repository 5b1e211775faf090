// Small parts that several panels use.

import { html } from "../dom.js";
import { icon } from "../icons.js";

/** A button that makes a move. It is disabled while the move is not open. */
export const moveButton = (page, kind, move, symbol, label, details = {}) =>
  html(
    "button",
    { class: kind, "data-key": move, disabled: !page.may(move), onclick: (event) => page.move(move, details, event) },
    symbol && icon(symbol),
    html("span", {}, label),
  );

/** A message that fills the page. */
export const splash = (title, ...content) =>
  html(
    "main.splash",
    { "data-key": "splash" },
    html("section.card", { "aria-live": "polite" }, html("img", { src: "robot.svg", alt: "" }), html("h2", { tabindex: -1 }, title), content),
  );
