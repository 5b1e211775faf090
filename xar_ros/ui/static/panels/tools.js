// What a person can do on a map besides asking: choose a destination, and draw a route.

import { html, lazily } from "../dom.js";
import { icon } from "../icons.js";

const INSTRUCTIONS = {
  goal: "Click the place or the spot that I should go to.",
  draw: "Drag from the robot along the way that you would go. Two fingers move the map.",
};
const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

let browsing = false; // whether a key, and not a pointer, is at work on the list

/** Return what the tools add to a map's picture. */
export function toolPicture(page) {
  const { view, tool } = page;
  const onGoal = page.may("send") && ((via, event) => page.move("send", { via }, event));
  const toggle = (name, move, symbol, label) =>
    view.moves.includes(move) &&
    html(
      "button.tool",
      {
        "data-key": name,
        "aria-label": label,
        title: label,
        "aria-pressed": String(tool === name),
        disabled: !page.may(move),
        onclick: () => page.change({ tool: tool === name ? "" : name }),
      },
      icon(symbol),
      html("span", {}, label),
    );
  const tools = [
    view.moves.includes("send") && destinations(page),
    toggle("goal", "send", "pin", "Pick on map"),
    toggle("draw", "route", "sketch", "Draw a route"),
  ];
  const picture = {
    tools,
    onGoal,
    instruction: INSTRUCTIONS[tool],
    drawing: tool === "draw",
    onLine: page.may("route") && ((points) => page.move("route", { points })),
    sketch: page.pending?.details?.points,
  };
  if (tool !== "goal") return picture;
  return {
    ...picture,
    onGoal: null,
    onStep: null,
    onLine: null,
    onVia: onGoal,
    pickable: ({ kind }) => kind === "place",
    prompt: ({ spoken }) => `Go to ${spoken}`,
  };
}

/** The list of places. The arrow keys only move through it, and Enter or the button chooses. */
function destinations(page) {
  const { goal } = page.view.robot.plan;
  const names = page.scene.places.map(({ name }) => name);
  const chosen = page.browsed ?? (page.pending?.move === "send" ? page.pending.details.via : goal);
  const send = (via) => {
    if (via && via !== page.view.robot.plan.goal && page.may("send")) page.move("send", { via });
    page.change({ browsed: null, attempts: (page.attempts ?? 0) + 1 }); // a refused choice springs back
  };
  const onkeydown = (event) => {
    browsing = true;
    if (event.key !== "Enter" || !page.browsed) return;
    event.preventDefault();
    send(page.browsed);
  };
  const list = html("select", {
    "aria-label": "Destination",
    onkeydown,
    onpointerdown: () => (browsing = false),
    onchange: ({ target }) => (browsing ? page.change({ browsed: target.value }) : send(target.value)),
  });
  const options = () => [
    !names.includes(chosen) && html("option", { value: "", selected: true, "data-key": "" }, "a spot on the map"),
    [...names]
      .sort(inOrder)
      .map((name) => html("option", { value: name, selected: name === chosen, "data-key": name }, name)),
  ];
  return html(
    "div.destination",
    { "data-key": "destination" },
    html(
      "label",
      {},
      icon("flag"),
      html("span", {}, "Destination"),
      lazily(list, [chosen, page.scene, page.attempts], options),
    ),
    page.browsed && page.browsed !== goal && html("button.primary", { onclick: () => send(page.browsed) }, "Choose"),
  );
}
