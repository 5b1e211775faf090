// Worlds that have no picture, such as recorded ones: the features and the steps as lists.
// index.js says what each export is for.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, condition, featureOf, sameRow, spaced } from "../words.js";

export const hint = "Pick the first step where you would act differently, and tell me what you would do.";
export const legend = [];
export const marks = [];
export const routeInput = { how: "Choose my steps one after another, up to the goal.", gives: "actions" };
export const action = (name) => ({ label: `“${spaced(name)}”` });
export const thing = (scene, group, world) =>
  `${featureOf(scene, group).thing} is ${condition(featureOf(scene, group), world[group])}`;
export const where = (state) => `at ${listed(state)}`;
export const reword = (text, scene) =>
  scene.actions.reduce((so, name) => so.replaceAll(`'${name}'`, () => action(name).label), text);

const listed = (state) =>
  Object.entries(state)
    .map(([name, value]) => `${spaced(name)} ${value}`)
    .join(", ");

/** Return the list of the world's features, and that of the plan's steps. */
export function draw(scene, picture) {
  const { world, believed, marked, named, plan, small } = picture;
  const feature = (one) => {
    const wrong = marked?.includes(one.name);
    return html(
      "div",
      { class: wrong ? "mistake" : named?.includes(one.name) && "named" },
      html("dt", {}, capital(one.thing)),
      html("dd", {}, condition(one, world[one.name]), wrong && ` (not ${condition(one, believed[one.name])})`),
    );
  };
  return html(
    "div.drawing.list",
    {},
    html("dl", {}, scene.features.map(feature)),
    plan &&
      !small &&
      html(
        "ol",
        {},
        plan.states.map((_, index) => row(index, picture)),
      ),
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
      html("b", {}, last ? "Goal" : spaced(plan.actions[index])),
      html("span.where", {}, listed(plan.states[index])),
      state && sameRow(state, plan.states[index]) && html("img", { src: "robot.svg", alt: "The robot is here" }),
    ),
  );
}
