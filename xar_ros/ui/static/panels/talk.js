// The dialogue as a conversation: the person's remarks in words, and the robot's answers.

import { html } from "../dom.js";
import { whyNot } from "../map/viewport.js";
import { capital, condition, featureOf, reworded, spoken, unbroken } from "../words.js";
import { answer, conversation, personSays, robotSays } from "./conversation.js";
import { moveButton } from "./parts.js";

export const say = (text) => html("p", {}, unbroken(text));
export const explained = (page) => page.view.explanation && answer(reworded(page, page.view.explanation.text));
export const asking = (page) => `Question ${page.view.answers}: would you do this?`;
export const yes = (page) => moveButton(page, "primary", "accept", "yes", "Yes, I would do this");

/**
 * The conversation so far. It ends with what the robot says now, a `title` and a `text`, unless
 * there is no title. `opening` comes before all else, and `box` is the text box.
 */
export function talk(page, [title, text, ...replies], { opening, box } = {}) {
  const { view, pending } = page;
  const entries = view.conversation ?? (view.remarks ?? []).map((remark) => ({ remark }));
  const exchange = ({ id, words, remark, said }, index) => [
    personSays(words || phrase(page, remark), id ?? index),
    said && robotSays(id, answer(reworded(page, said), view.answered && index === entries.length - 1)),
  ];
  const waits = pending?.move === "ask" && pending.view === view && personSays(pending.details.text, "pending");
  const lines = [opening && robotSays("opening", opening), entries.map(exchange), title && robotSays(`now ${entries.length}`, html("h2", {}, title), text), waits];
  return conversation({ lines, error: page.error, replies: view.role !== "experimenter" && replies, box, kind: view.phase });
}

function phrase({ scene, drawing, view }, { kind, state, action, via, believed }) {
  if (kind === "accept") return "Yes, I would do this.";
  if (kind === "route") return "Why not the way that I drew?";
  const spot = ["operator", "experimenter"].includes(view.role) && Array.isArray(via) ? `(${via.join(", ")})` : "this spot";
  if (kind === "via") return Array.isArray(via) ? `Why not by ${spot}?` : whyNot({ kind: scene.places.some(({ name }) => name === via) && "place", spoken: spoken(scene, via) });
  if (kind === "tell") {
    const [[name, value]] = Object.entries(believed);
    const feature = featureOf(scene, name);
    return `I thought ${feature?.thing ?? "it"} was ${feature ? condition(feature, value) : value}.`;
  }
  const { label } = drawing.action(action, state);
  if (kind !== "query") return `I chose to ${label}.`;
  return drawing.where ? `${capital(drawing.where(state))}: why not ${label}?` : `Why not ${label} there?`;
}

/** The replies to the robot's follow-up. Where a feature has many values, a no names one. */
export function followUp(page) {
  const { follow_up: asked } = page.view;
  const feature = asked && featureOf(page.scene, asked[0]);
  if (!feature) return null;
  const value = asked[1];
  const others = feature.values.filter((other) => other !== value);
  const menu = () =>
    html(
      "form",
      { onsubmit: (event) => (event.preventDefault(), page.move("tell", { value: others[event.target.elements.believed.selectedIndex] })) },
      html("button", { disabled: !page.may("tell") }, "No, I thought"),
      html("select", { name: "believed", "aria-label": "What you thought", onchange: (event) => page.change({ thought: event.target.value }) }, others.map((other) => html("option", { value: other, selected: String(other) === page.thought }, condition(feature, other)))),
    );
  return html(
    "div.follow-up",
    { role: "group", "aria-label": "Your reply" },
    moveButton(page, "primary", "tell", "yes", "Yes, I did", { value }),
    others.length > 1 ? menu() : moveButton(page, "primary", "tell", "close", "No, I did not", { value: others[0] }),
  );
}
