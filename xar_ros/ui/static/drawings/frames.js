// Worlds of an environment that draws itself: its picture of one step, and a strip of all steps.
// index.js says what each export is for.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { sameRow, spaced } from "../words.js";
import * as list from "./list.js";

export { action, hint, legend, marks, reword, routeInput, thing, where } from "./list.js";

const CHANCE = "Steps can go astray. This is the likeliest run that arrives.";

/** Return the world's features, the picture of the selected step, and the strip. */
export function draw(scene, picture) {
  const { world, plan, step, state, small } = picture;
  const shown = plan?.states[step] ?? state ?? plan?.states[0];
  const features = list.draw(scene, { ...picture, plan: null });
  const large = html("img.frame", {
    src: address(world, shown),
    alt: shown ? `The robot ${list.where(shown)}` : "The world at the start",
  });
  const strip =
    plan &&
    !small &&
    html(
      "ol.strip",
      {},
      plan.states.map((_, index) => still(index, picture)),
    );
  return html(
    "div.drawing.frames",
    { class: small && "small" },
    features,
    large,
    strip && scene.random && html("p.chance", {}, CHANCE),
    strip,
  );
}

const address = (world, state) =>
  `frame?${new URLSearchParams({ world: JSON.stringify(world), state: JSON.stringify(state ?? {}) })}`;

function still(index, { world, plan, step, state, onStep }) {
  const name = index === plan.actions.length ? "Goal" : spaced(plan.actions[index]);
  const here = state && sameRow(state, plan.states[index]);
  return html(
    "li",
    {},
    html(
      "button",
      {
        "aria-label": `Step ${index + 1}: ${name}`,
        "aria-current": index === step && "step",
        tabindex: index === step ? 0 : -1,
        class: here && "here",
        onclick: () => onStep?.(index),
      },
      html("img", { src: address(world, plan.states[index]), alt: "", loading: "lazy" }),
      html("span", {}, index === plan.actions.length && icon("flag"), name),
    ),
  );
}
