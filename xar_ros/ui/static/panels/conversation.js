// The conversation: what has been said, the replies on offer, and the box to type in.

import { html, lazily, submitting } from "../dom.js";
import { icon } from "../icons.js";
import { unbroken } from "../words.js";

const LONGEST_QUESTION = 300;

let followed = ""; // how the log looked when it was last scrolled

/** Return a line of the person's. Its `key` tells it from their other lines. */
export const personSays = (key, words) =>
  lazily(html("p.asked", { "data-key": `asked ${key}` }), [words], () => [html("span.unseen", {}, "You: "), words]);

const speech = (key, ...children) => html("div.speech", { "data-key": `said ${key}` }, children);
const bubble = (content) => [html("img", { src: "robot.svg", alt: "The robot:" }), html("div", {}, content)];

/** Return a line of the robot's, with any content. */
export const robotSays = (key, ...content) => speech(key, bubble(content));

/** Return a line of the robot's that holds only an `answer`. It is built once, however long the log. */
export const robotAnswers = (key, text, current) =>
  lazily(speech(key), [text, current], () => bubble(answer(text, current)));

/** Return an answer of the robot's as a paragraph. The `current` one is that which the map shows. */
export const answer = (text, current = true) => html("p", { class: current && "explanation" }, unbroken(text));

/** Return the text box. It calls `type` with each change, and `ask` with the question. */
export function textBox({ typed, example, enabled, type, ask }) {
  const onsubmit = submitting(({ text }) => enabled && text.value.trim() && ask(text.value));
  return html(
    "form.ask",
    { "data-key": "ask", onsubmit },
    html("input", {
      name: "text",
      type: "text",
      "aria-label": "Your question",
      placeholder: example,
      value: typed,
      maxlength: LONGEST_QUESTION,
      autocomplete: "off",
      enterkeyhint: "send",
      oninput: ({ target }) => type(target.value),
    }),
    html("button.primary", { disabled: !enabled }, "Ask"),
  );
}

/** Return the panel with some `lines`, and perhaps an `error`, the `replies` on offer and the text `box`. */
export const conversation = ({ lines, error, replies, box, kind }) =>
  html(
    "section.card.talk",
    { class: kind, "data-key": "talk", "aria-label": "The conversation" },
    html(
      "div.log",
      { role: "log", tabindex: 0, "data-focus": true, "data-key": "log", "aria-label": "What has been said" },
      lines,
    ),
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
