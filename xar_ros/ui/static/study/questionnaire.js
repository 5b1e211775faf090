// Likert items, choices and free text. What is entered stays in the form until it is sent.

import { html } from "../dom.js";

const optionsOf = ({ scale, choices }) => (scale ? Array.from({ length: scale }, (_, index) => index + 1) : choices);

function field(question, number) {
  const { ask, scale, ends, longest } = question;
  const name = `question${number}`;
  if (!optionsOf(question).length)
    return html(
      "label.free",
      {},
      html("b", {}, ask, html("small", {}, " (optional)")),
      html("textarea", { name, rows: 3, maxlength: longest }),
    );
  const end = (option) => scale && { 1: ends[0], [scale]: ends[1] }[option];
  const radio = (option, index) =>
    html(
      "label",
      {},
      html("input", {
        type: "radio",
        name,
        value: index,
        required: true,
        "aria-label": end(option) && `${option}, ${end(option)}`,
      }),
      String(option),
    );
  return html(
    "fieldset",
    { class: scale && "likert" },
    html("legend", {}, ask),
    html("div.options", {}, optionsOf(question).map(radio)),
    scale &&
      html(
        "div.ends",
        { "aria-hidden": "true" },
        ends.map((text) => html("span", {}, text)),
      ),
  );
}

/** Return the form with the view's questions. */
export function questionnaire(page) {
  const { questions } = page.view.study;
  const onsubmit = (event) => {
    event.preventDefault();
    const entered = new FormData(event.target);
    const reply = (question, text) =>
      optionsOf(question).length ? optionsOf(question)[text] : text.replaceAll("\r\n", "\n");
    page.move("reply", {
      replies: Object.fromEntries(
        questions.map((question, number) => [question.name, reply(question, entered.get(`question${number}`))]),
      ),
    });
  };
  return html(
    "form.questions",
    { "data-key": page.view.turn, onsubmit },
    questions.map(field),
    html("button.primary", { disabled: !page.may("reply") }, "Continue"),
  );
}
