// Asking for the route that the participant now expects. Each drawing's `routeInput` says how:
//
//   how                     the instruction
//   gives                   "line" for points, or "actions"
//   picture(scene, input)   what to add to the picture; without it, actions are chosen from a list.
//                           `input` has the `start`, all that is `drawn` so far, and the calls
//                           `add(part)` and `replace(part)`

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { say, talk } from "../panels/talk.js";
import { capital } from "../words.js";

const MOST_PARTS = 500;
const MOST_POINTS = 2000;

let draft = { turn: "", parts: [] }; // each part is the points of a drag or a click, or one action

/** Return what a picture needs to show only the start. A map takes its goal from the plan without steps. */
export const withoutPlan = ({ drawing, view }) => ({
  plan: drawing.isMap ? view.plan : null,
  step: null,
  onStep: null,
});

/** Return the page on which the participant gives the route. */
export function expectedRoute(page) {
  const { view, scene, drawing } = page;
  if (draft.turn !== view.turn) draft = { turn: view.turn, parts: [] };
  const { parts } = draft;
  const keep = (kept) => {
    draft.parts = kept;
    page.change({ error: "" });
  };
  const add = (part) => draft.parts.length < MOST_PARTS && keep([...draft.parts, part]);
  const [start, drawn] = [view.plan.states[0], parts.flat()];
  const { how, gives, picture } = drawing.routeInput;
  const input = picture?.(scene, { start, drawn, add, replace: (part) => keep([part]) });
  const send = (event) => page.move("draw", { [gives]: gives === "line" ? thinned(drawn) : drawn }, event);
  return html(
    "main.participant",
    {},
    html(
      "section.card.stage",
      {
        class: [scene.kind, drawing.isMap && "mapped"],
        "data-key": "route",
        "aria-label": "The route that you expect",
      },
      html(
        "div.caption",
        {},
        html("h2", {}, icon("sketch"), "Your drawing"),
        html("p", {}, "on the map that you were given"),
      ),
      html(
        "div.canvas",
        { "data-key": "canvas" },
        drawing.draw(scene, { world: view.world, state: start, ...withoutPlan(page), ...input }),
      ),
      !picture && steps(page, drawn, add),
    ),
    html(
      "div.side",
      {},
      talk(page, [
        "Which way do you now expect me to go?",
        say(how),
        html(
          "button.primary",
          { "data-key": "draw", disabled: !parts.length || !page.may("draw"), onclick: send },
          icon("yes"),
          "This is the route",
        ),
        html(
          "button",
          { "data-key": "back", disabled: !parts.length, onclick: () => keep(parts.slice(0, -1)) },
          icon("undo"),
          "Take back a part",
        ),
      ]),
    ),
  );
}

function steps({ scene, drawing, view }, chosen, add) {
  const label = (name) => drawing.action(name, view.plan.states[0]).label;
  return html(
    "div.controls.choices",
    {},
    html("p", { "aria-live": "polite" }, html("b", {}, "Steps so far: "), chosen.map(label).join(", ") || "none"),
    html(
      "div.buttons",
      {},
      scene.actions.map((name) =>
        html("button", { "data-key": name, onclick: () => add([name]) }, capital(label(name))),
      ),
    ),
  );
}

/** Keep a line within what a command may hold. */
const thinned = (points) =>
  points
    .filter((_, index) => (points.length - 1 - index) % Math.ceil(points.length / MOST_POINTS) === 0)
    .map((point) => point.slice(0, 2).map((metres) => Number(metres.toFixed(2))));
