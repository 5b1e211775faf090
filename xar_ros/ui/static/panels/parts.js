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
    html("section.card", { "aria-live": "polite" }, html("img", { src: "robot.svg", alt: "" }), html("h2", { tabindex: -1, "data-focus": true }, title), content),
  );

export const titleBar = (title, ...content) => html("header", {}, html("img", { src: "robot.svg", alt: "" }), html("h1", {}, title), content);

/** Warnings below the title bar. Lines that are false are left out. */
export const noticeBar = (lines) => html("div.notices", { role: "alert" }, lines.filter(Boolean).map((line) => html("p", {}, icon("warning"), line)));

/** The key to a drawing, from [class of a swatch, label] pairs. */
export const legendOf = (entries) => html("ul.legend", {}, entries.map(([kind, label]) => html("li", {}, html("i", { class: kind }), label)));
