// The large map with the plan on it, the steps, and the choice of another action.

import { html, submitting } from "../dom.js";
import { icon } from "../icons.js";
import { marksOf } from "../map/things.js";
import { capital, count, groupsUnlike, spaced } from "../words.js";
import { legendOf } from "./parts.js";

const MOST_CHIPS = 26;
const MOST_BUTTONS = 12;
const MARKS = {
  way: "The way asked about",
  mistake: "What you seem to think",
  blocker: "In the way",
  changed: "Changed",
};

/**
 * Return the panel with the large drawing.
 *
 * @param {object} page See app.js.
 * @param {object} more Adds to the picture (see drawings/index.js), and may give an `instruction` for the
 *   caption.
 */
export function stage(page, more) {
  const { view, scene, drawing } = page;
  const { plan } = view;
  const checking = plan.kind === "check";
  const foldable = drawing.isMap && view.role !== "participant";
  const stepping = plan.actions.length > 0 && !page.draft && (page.stepping || !foldable);
  const picture = { ...pictureOf(page, stepping), ...more };
  const shown = new Set([picture.way && "way", ...marksOf(picture).values()]);
  const legend = [
    ...drawing.legend.filter(([kind]) => !checking || kind !== "robot"),
    ...drawing.marks.filter((mark) => shown.has(mark)).map((mark) => [mark, MARKS[mark]]),
  ];
  const fold = html(
    "button.quiet",
    { "aria-expanded": String(stepping), onclick: () => page.change({ stepping: !stepping }) },
    icon("next", stepping ? -90 : 0),
    "Step by step",
  );
  return html(
    "section.card.stage",
    { class: [plan.kind, scene.kind, drawing.isMap && "mapped"], "data-key": "stage", "aria-label": "The plan" },
    html(
      "div.caption",
      {},
      html("h2", {}, icon(checking ? "question" : "route"), checking ? "A check plan" : "The robot’s plan"),
      html(
        "p",
        { "aria-live": "polite", class: picture.instruction && "instruction" },
        picture.instruction || subtitle(view, drawing, checking),
      ),
    ),
    html("div.canvas", { "data-key": "canvas" }, drawing.draw(scene, picture)),
    html(
      "div.footer",
      { "data-key": "footer" },
      legendOf(legend),
      foldable && plan.actions.length > 0 && !page.draft && fold,
    ),
    stepping && html("div.controls", { "data-key": "controls" }, stepper(page), choices(page, picture.onAction)),
  );
}

function pictureOf(page, stepping) {
  const { view, scene, drawing, step } = page;
  const { plan, world } = view;
  const checking = plan.kind === "check";
  const objects = page.may("object");
  const said = checking ? null : view.explanation;
  const believed = Object.fromEntries(said?.differences ?? []);
  return {
    world,
    plan,
    step: stepping && (view.phase !== "driving" || drawing.isBoard) ? step : null,
    state: checking ? null : view.robot ? view.robot.state : plan.states[0],
    believed,
    marked: groupsUnlike(scene, world, believed),
    asked: [said?.subject, view.follow_up?.[0]].filter(Boolean),
    blockers: said?.blockers,
    named: said?.named,
    way: said?.way?.length ? said.way : null,
    changed: checking ? [] : view.corrections?.flatMap(({ was }) => Object.keys(was)),
    spot: said && !said.subject && view.phase === "explained" ? view.conversation?.at(-1)?.evidence?.place : null,
    onStep: page.select,
    onVia: objects && ((via, event) => page.move("object", { via }, event)),
    onAction:
      objects && step < plan.actions.length && ((action, event) => page.move("object", { step, action }, event)),
  };
}

function subtitle({ role, plan, robot, length }, drawing, checking) {
  if (role === "participant") return checking ? "only a question, drawn on your map" : "drawn on your map";
  if (role === "experimenter") return checking ? "in the world that the robot is testing" : "in the robot’s world";
  if (checking) return "only a question, on a map you may have in mind";
  if (robot.no_route) return "there is no route";
  return drawing.isMap ? length : count(plan.actions.length, "step");
}

function stepper(page) {
  const { step, select, drawing } = page;
  const { actions, states } = page.view.plan;
  const arrow = (name, to) =>
    html(
      "button.round",
      {
        "aria-label": `${capital(name)} step`,
        "aria-disabled": String(to < 0 || to > actions.length),
        onclick: () => select(to),
      },
      icon(name),
    );
  const phrases = states.map((state, index) =>
    index < actions.length ? drawing.action(actions[index], state) : { label: "the goal", icon: icon("flag") },
  );
  const chip = ({ label, icon: symbol }, index) =>
    html(
      "button.chip",
      {
        "aria-label": `Step ${index + 1}: ${label}`,
        title: capital(label),
        "aria-current": index === step && "step",
        tabindex: index === step ? 0 : -1,
        onclick: () => select(index),
      },
      symbol,
    );
  const slider = () =>
    html("input", {
      type: "range",
      min: 0,
      max: actions.length,
      value: step,
      "aria-label": "Step",
      "aria-valuetext": `Step ${step + 1}: ${phrases[step].label}`,
      oninput: (event) => select(event.target.valueAsNumber),
    });
  const short = states.length <= MOST_CHIPS && phrases[0].icon;
  return html(
    "div.stepper",
    {},
    arrow("previous", step - 1),
    short ? html("div.chips", {}, phrases.map(chip)) : slider(),
    arrow("next", step + 1),
  );
}

function choices(page, onAction) {
  const { step, drawing, scene, view } = page;
  const { actions, states } = view.plan;
  const [state, planned] = [states[step], actions[step]];
  if (!planned) return html("div.choices", {}, html("p", {}, html("b", {}, "The goal."), " The plan ends here."));
  const offered = view.moves.includes("object");
  const others = (drawing.order?.(scene.actions) ?? scene.actions).filter((name) => name !== planned);
  const button = (name) => {
    const { label, icon: symbol } = drawing.action(name, state);
    const text = symbol ? capital(label) : spaced(name);
    return html(
      "button",
      {
        "data-key": name,
        "aria-label": text,
        title: text,
        disabled: !onAction,
        onclick: (event) => onAction(name, event),
      },
      symbol,
      html("span", {}, text),
    );
  };
  const menu = () =>
    html(
      "form",
      { onsubmit: submitting(({ other }) => onAction(other.value)) },
      html(
        "select",
        {
          name: "other",
          "aria-label": "Another action",
          onchange: (event) => page.change({ other: event.target.value }),
        },
        others.map((name) => html("option", { value: name, selected: name === page.other }, spaced(name))),
      ),
      html("button", { disabled: !onAction }, "Suggest this"),
    );
  return html(
    "div.choices",
    {},
    html(
      "p",
      { "aria-live": view.phase === "driving" ? "off" : "polite" },
      html("b", {}, `Step ${step + 1} of ${actions.length}: ${drawing.action(planned, state).label}.`),
      offered && (drawing.isBoard ? " To do something else, click a + or − on the board." : " Instead, I would:"),
    ),
    offered && !drawing.isBoard && html("div.buttons", {}, others.length > MOST_BUTTONS ? menu() : others.map(button)),
  );
}
