// Small parts that several panels use.

import { html } from "../dom.js";
import { icon } from "../icons.js";

/**
 * Return a button that makes a move. It is disabled while the move is not open.
 *
 * @param {object} page See app.js.
 * @param {string} kind Its class, such as "primary".
 * @param {string} move The move's name.
 * @param {string} symbol The name of its icon.
 * @param {string} label Its text.
 * @param {object} details More fields of the command.
 */
export const moveButton = (page, kind, move, symbol, label, details = {}) =>
  html(
    "button",
    { class: kind, "data-key": move, disabled: !page.may(move), onclick: (event) => page.move(move, details, event) },
    symbol && icon(symbol),
    html("span", {}, label),
  );

/** Return a message that fills the page. */
export const splash = (title, ...content) =>
  html(
    "main.splash",
    { "data-key": "splash" },
    html(
      "section.card",
      { "aria-live": "polite" },
      html("img", { src: "robot.svg", alt: "" }),
      html("h2", { tabindex: -1, "data-focus": true }, title),
      content,
    ),
  );

/** Return the bar at the top of a page. */
export const titleBar = (title, ...content) =>
  html("header", {}, html("img", { src: "robot.svg", alt: "" }), html("h1", {}, title), content);

/** Return some warnings for below the title bar. Lines that are false are left out. */
export const noticeBar = (lines) =>
  html(
    "div.notices",
    { role: "alert" },
    lines.filter(Boolean).map((line) => html("p", {}, icon("warning"), line)),
  );

/** Return the key to a drawing, from [class of a swatch, label] pairs. */
export const legendOf = (entries) =>
  html(
    "ul.legend",
    {},
    entries.map(([kind, label]) => html("li", {}, html("i", { class: kind }), label)),
  );
