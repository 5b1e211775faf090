// The conversation: what has been said, the replies on offer, and the box to type in.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { unbroken } from "../words.js";

const LONGEST_QUESTION = 300;

let followed = "";

export const personSays = (words, key) => html("p.asked", { "data-key": `asked ${key}` }, html("span.unseen", {}, "You: "), words);

export const robotSays = (key, ...content) => html("div.speech", { "data-key": `said ${key}` }, html("img", { src: "robot.svg", alt: "The robot:" }), html("div", {}, content));

/** An answer of the robot's. The `current` one is that which the map shows. */
export const answer = (text, current = true) => html("p", { class: current && "explanation" }, unbroken(text));

/** The text box. It calls `type` with each change, and `ask` with the question. */
export const textBox = ({ typed, example, enabled, type, ask }) =>
  html(
    "form.ask",
    { "data-key": "ask", onsubmit: (event) => (event.preventDefault(), enabled && event.target.elements.text.value.trim() && ask(event.target.elements.text.value)) },
    html("input", { name: "text", type: "text", "aria-label": "Your question", placeholder: example, value: typed, maxlength: LONGEST_QUESTION, autocomplete: "off", enterkeyhint: "send", oninput: ({ target }) => type(target.value) }),
    html("button.primary", { disabled: !enabled }, "Ask"),
  );

/** The panel, from its `lines`, and perhaps an `error`, the `replies` and the text `box`. */
export const conversation = ({ lines, error, replies, box, kind }) =>
  html(
    "section.card.talk",
    { class: kind, "data-key": "talk", "aria-label": "The conversation" },
    html("div.log", { role: "log", tabindex: 0, "data-focus": true, "data-key": "log", "aria-label": "What has been said" }, lines),
    html("div.error", { role: "alert", "data-key": "error" }, error && html("p", {}, icon("warning"), error)),
    html("div.replies", { "data-key": "replies" }, replies),
    box,
  );

/** Scroll to the latest line whenever there is a new one; to its top, if it is too long to fit. */
export function followConversation() {
  const log = document.querySelector(".log");
  const now = log ? `${log.childElementCount} ${log.lastChild?.textContent} ${log.clientHeight}` : "";
  if (now !== followed && log?.lastChild) {
    log.scrollTop = log.lastChild.offsetTop - 8;
    if (log.querySelector(".asked")) log.lastChild.scrollIntoView({ block: "nearest" }); // on a phone, it may lie below the fold
  }
  followed = now;
}

addEventListener("resize", followConversation);
