// Worlds that have no picture, such as recorded ones: the features and the steps as lists.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { sameRow } from "../words.js";

export const hint = "Pick the first step where you would act differently, and tell me what you would do.";
export const legend = [];
export const action = (name) => ({ label: `“${name}”`, name });
export const thing = (scene, group, world) => `${group}: ${world[group]}`;
export const where = (state) => Object.entries(state).map(([name, value]) => `${name} ${value}`).join(", ");

export function draw(scene, picture) {
  const { world, believed, marked, plan, small } = picture;
  const feature = ([name, value]) => {
    const wrong = marked?.includes(name);
    return html("div", { class: wrong && "mistake" }, html("dt", {}, name), html("dd", {}, String(value), wrong && ` (not ${believed[name]})`));
  };
  return html(
    "div.drawing.list",
    {},
    html("dl", {}, Object.entries(world).map(feature)),
    plan && !small && html("ol", {}, plan.states.map((_, index) => row(index, picture))),
  );
}

function row(index, { plan, step, state, onStep }) {
  const last = index === plan.actions.length;
  return html(
    "li",
    {},
    html(
      "button",
      { "aria-current": index === step && "step", tabindex: index === step ? 0 : -1, onclick: () => onStep(index) },
      html("span.number", {}, last ? icon("flag") : index + 1),
      html("b", {}, last ? "Goal" : plan.actions[index]),
      html("span.where", {}, where(plan.states[index])),
      state && sameRow(state, plan.states[index]) && html("img", { src: "robot.svg", alt: "The robot is here" }),
    ),
  );
}
