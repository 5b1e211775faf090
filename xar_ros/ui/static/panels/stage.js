// The large map with the plan on it, the steps, and the choice of another action.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, count, differing } from "../words.js";

const MOST_CHIPS = 26;
const MOST_BUTTONS = 12;
const MOST_ZOOM = 8;

export function stage(page) {
  const { view, scene, drawing, step, zoom } = page;
  const { plan, world, role } = view;
  const checking = plan.kind === "check";
  const objects = page.may("object");
  const said = checking ? null : view.explanation;
  const believed = { ...world, ...Object.fromEntries(said?.differences ?? []) };
  const picture = {
    world,
    plan,
    step: view.phase === "driving" && scene.kind !== "blocks" ? null : step,
    state: checking ? null : (view.robot ? view.robot.state : plan.states[0]),
    believed,
    marked: differing(scene, believed, world),
    asked: [said?.subject, view.follow_up?.[0]].filter(Boolean),
    blockers: said?.blockers ?? [],
    spot: said && !said.subject && view.phase === "explained" ? view.remarks.at(-1)?.via : null,
    size: page.size.map((side) => side * zoom),
    onStep: page.select,
    onVia: objects && ((via, event) => page.move("object", { via }, event)),
    onAction: objects && step < plan.actions.length && ((action, event) => page.move("object", { step, action }, event)),
  };
  const legend = [...drawing.legend, ...(picture.marked.length && drawing.legend.length && scene.kind !== "blocks" ? [["belief", "What you seem to think"]] : []), ...(drawing.marks?.(picture) ?? [])];
  return html(
    "section.card.stage",
    { class: [plan.kind, scene.kind], "data-key": "stage", "aria-label": "The plan" },
    html(
      "div.caption",
      {},
      html("h2", {}, icon(checking ? "question" : "route"), checking ? "A check plan" : "The robot’s plan"),
      html("p", {}, subtitle(view, scene, checking)),
      html("ul.legend", {}, legend.filter(([kind]) => !checking || kind !== "robot").map(([kind, label]) => html("li", {}, html("i", { class: kind }), label))),
    ),
    html("div.canvas", { "data-key": "canvas", class: zoom > 1 && "zoomed", style: shape(scene, zoom) }, drawing.draw(scene, picture)),
    plan.actions.length > 0
      ? html("div.controls", { "data-key": "controls" }, stepper(page), choices(page, picture.onAction))
      : scene.bounds && html("div.controls", { "data-key": "controls" }, html("div.stepper", {}, zoomButtons(page))),
  );
}

function subtitle({ role, plan, robot, length }, scene, checking) {
  if (role === "participant") return checking ? "only a question, drawn on your map" : "drawn on your map";
  if (role === "experimenter") return checking ? "in the world that the robot is testing" : "in the robot’s world";
  if (checking) return "only a question, on a map you may have in mind";
  if (robot.no_route) return "there is no route";
  return (scene.bounds && length) || count(plan.actions.length, "step");
}

const shape = ({ bounds }, zoom) => bounds && `--zoom: ${zoom}; --shape: ${(bounds[1][0] - bounds[0][0]) / (bounds[1][1] - bounds[0][1])}`;

/** A button that zooms about the middle of what is in sight. */
function zoomButton(page, symbol, label, zoom) {
  const possible = zoom >= 1 && zoom <= MOST_ZOOM;
  const onclick = () => {
    const canvas = document.querySelector(".canvas");
    const middle = (scrolled, side) => ((scrolled + side / 2) * zoom) / page.zoom - side / 2;
    const corner = [middle(canvas.scrollLeft, canvas.clientWidth), middle(canvas.scrollTop, canvas.clientHeight)];
    page.change({ zoom });
    canvas.scrollTo(...corner);
  };
  return html("button.round", { "aria-label": label, title: label, "aria-disabled": String(!possible), onclick: possible && onclick }, icon(symbol));
}

const zoomButtons = (page) =>
  html("div.zoom", {}, zoomButton(page, "smaller", "Zoom out", page.zoom / 2), zoomButton(page, "larger", "Zoom in", page.zoom * 2));

function stepper(page) {
  const { step, select, drawing } = page;
  const { actions, states } = page.view.plan;
  const arrow = (name, to) =>
    html("button.round", { "aria-label": `${capital(name)} step`, "aria-disabled": String(to < 0 || to > actions.length), onclick: () => select(to) }, icon(name));
  const phrases = states.map((state, index) => (index < actions.length ? drawing.action(actions[index], state) : { label: "the goal", icon: icon("flag") }));
  const chip = ({ label, icon: symbol }, index) =>
    html(
      "button.chip",
      { "aria-label": `Step ${index + 1}: ${label}`, title: capital(label), "aria-current": index === step && "step", tabindex: index === step ? 0 : -1, onclick: () => select(index) },
      symbol,
    );
  const slider = () =>
    html("input", { type: "range", min: 0, max: actions.length, value: step, "aria-label": "Step", "aria-valuetext": `Step ${step + 1}: ${phrases[step].label}`, oninput: (event) => select(event.target.valueAsNumber) });
  const short = states.length <= MOST_CHIPS && phrases[0].icon;
  return html(
    "div.stepper",
    {},
    arrow("previous", step - 1),
    short ? html("div.chips", {}, phrases.map(chip)) : slider(),
    arrow("next", step + 1),
    page.scene.bounds && zoomButtons(page),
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
    const text = symbol ? capital(label) : name;
    return html("button", { "data-key": name, "aria-label": text, title: text, disabled: !onAction, onclick: (event) => onAction(name, event) }, symbol, html("span", {}, text));
  };
  const menu = () =>
    html(
      "form",
      { onsubmit: (event) => (event.preventDefault(), onAction(event.target.elements.other.value)) },
      html("select", { name: "other", "aria-label": "Another action", onchange: (event) => page.change({ other: event.target.value }) }, others.map((name) => html("option", { value: name, selected: name === page.other }, name))),
      html("button", { disabled: !onAction }, "Suggest this"),
    );
  const onBoard = scene.kind === "blocks";
  return html(
    "div.choices",
    {},
    html(
      "p",
      { "aria-live": view.phase === "driving" ? "off" : "polite" },
      html("b", {}, `Step ${step + 1} of ${actions.length}: ${drawing.action(planned, state).label}.`),
      offered && (onBoard ? " To do something else, click a + or − on the board." : " Instead, I would:"),
    ),
    offered && !onBoard && html("div.buttons", {}, others.length > MOST_BUTTONS ? menu() : others.map(button)),
  );
}
