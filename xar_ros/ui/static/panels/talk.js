// The dialogue as a conversation: the person's answers in words, and the robot's answers.

import { html, submitting } from "../dom.js";
import { capital, condition, featureOf, reworded, spoken, unbroken, whyNot } from "../words.js";
import { answer, conversation, personSays, robotAnswers, robotSays } from "./conversation.js";
import { moveButton } from "./parts.js";

/** Return some words of the robot's as a paragraph. */
export const say = (text) => html("p", {}, unbroken(text));

/** Return the robot's present explanation as a paragraph, if it has one. */
export const explained = (page) => page.view.explanation && answer(reworded(page, page.view.explanation.text));

/** Return the title of a check plan. */
export const checkTitle = (page) => `Question ${page.view.answers}: would you do this?`;

/** Return the button that accepts the plan on show. */
export const acceptButton = (page) => moveButton(page, "primary", "accept", "yes", "Yes, I would do this");

/**
 * Return the panel with the conversation so far.
 *
 * @param {object} page See app.js.
 * @param {Array} script What the robot says now, as [title, text, ...replies]. Without a title, only the replies
 *   are shown.
 * @param {object} more The `opening` that comes before all else, and the text `box`.
 */
export function talk(page, [title, text, ...replies], { opening, box } = {}) {
  const { view, pending } = page;
  const entries = view.conversation ?? [];
  const exchange = ({ id, words, evidence, said }, index) => [
    personSays(id, words || phrase(page, evidence)),
    said && robotAnswers(id, reworded(page, said), view.answered && index === entries.length - 1),
  ];
  const waits = pending?.move === "ask" && pending.view === view && personSays("pending", pending.details.text);
  const lines = [
    opening && robotSays("opening", opening),
    entries.map(exchange),
    title && robotSays(`now ${entries.length}`, html("h2", {}, title), text),
    waits,
  ];
  return conversation({
    lines,
    error: page.error,
    replies: view.role !== "experimenter" && replies,
    box,
    kind: view.phase,
  });
}

/** Return one of the person's answers in words. */
function phrase({ scene, drawing, view }, { kind, state, action, place, feature: name, value }) {
  if (kind === "accept") return "Yes, I would do this.";
  if (kind === "query_route") return "Why not the way that I drew?";
  if (Array.isArray(place))
    return `Why not by ${["operator", "experimenter"].includes(view.role) ? `(${place.join(", ")})` : "this spot"}?`;
  if (kind === "query_via")
    return whyNot({ kind: scene.places.some((one) => one.name === place) && "place", spoken: spoken(scene, place) });
  if (kind === "tell") {
    const feature = featureOf(scene, name);
    return `I thought ${feature?.thing ?? "it"} was ${feature ? condition(feature, value) : value}.`;
  }
  const { label } = drawing.action(action, state);
  if (kind !== "query") return `I chose to ${label}.`;
  return drawing.where ? `${capital(drawing.where(state))}: why not ${label}?` : `Why not ${label} there?`;
}

/** Return the replies to "Did you think ...?", or null. Where a feature has many values, a no names one. */
export function followUp(page) {
  const { follow_up: asked } = page.view;
  const feature = asked && featureOf(page.scene, asked[0]);
  if (!feature) return null;
  const value = asked[1];
  const others = feature.values.filter((other) => other !== value);
  const menu = () =>
    html(
      "form",
      { onsubmit: submitting(({ believed }) => page.move("tell", { value: others[believed.selectedIndex] })) },
      html("button", { disabled: !page.may("tell") }, "No, I thought"),
      html(
        "select",
        {
          name: "believed",
          "aria-label": "What you thought",
          onchange: (event) => page.change({ thought: event.target.value }),
        },
        others.map((other) =>
          html("option", { value: other, selected: String(other) === page.thought }, condition(feature, other)),
        ),
      ),
    );
  return html(
    "div.follow-up",
    { role: "group", "aria-label": "Your reply" },
    moveButton(page, "primary", "tell", "yes", "Yes, I did", { value }),
    others.length > 1 ? menu() : moveButton(page, "primary", "tell", "close", "No, I did not", { value: others[0] }),
  );
}
