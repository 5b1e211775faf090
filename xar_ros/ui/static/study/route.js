// Asking for the route that the participant now expects: drawn on a map, clicked cell by cell on a
// grid, or else given as a list of actions.

import { html, svg } from "../dom.js";
import { icon } from "../icons.js";
import { say, talk } from "../panels/talk.js";
import { capital } from "../words.js";

const MOST_PARTS = 500;
const MOST_POINTS = 2000;
const HOW = {
  floor: "Drag from the robot to the flag, or click points along the way.",
  lanes: "Drag along the lanes from the robot to the flag. If I take a lift, go on drawing on the other level.",
  cells: "Click the squares that I will drive over, in order, up to the flag.",
  board: "Click my moves on the board, one after another.",
  list: "Choose my steps one after another, up to the goal.",
};
const BY_KIND = { building: "floor", lanes: "lanes", doorkey: "cells", blocks: "board" };

let draft = { turn: "", parts: [] }; // each part is the points of a drag or a click, or one action

/** What a picture needs to show only the start. A map takes its goal from the plan without steps. */
export const withoutPlan = ({ scene, view }) => ({ plan: scene.bounds ? view.plan : null, step: null, onStep: null });

/** Draw the participant's map with what is `drawn` so far. `add` takes a further part. */
function canvasOf(page, by, drawn, add) {
  const { view, scene, drawing } = page;
  const [start] = view.plan.states;
  const sketch = drawn.length ? [...("x" in start ? [[start.x, start.y]] : []), ...drawn] : null;
  const centreOf = (name) => scene.places.find((one) => one.name === name)?.at ?? scene.passages.find((one) => one.name === name).centre;
  const more = {
    floor: () => ({ sketch, onLine: (points) => ((draft.parts = []), add(points)), onVia: (what) => add([Array.isArray(what) ? what : centreOf(what)]), prompt: ({ spoken }) => `Go by ${spoken}` }),
    lanes: () => ({ sketch, drawing: true, onLine: add }),
    board: () => ({ state: drawn.reduce((state, name) => drawing.afterMove(state, name), start), onAction: (name) => add([name]) }),
  };
  const canvas = drawing.draw(scene, { world: view.world, believed: view.world, state: start, ...withoutPlan(page), ...more[by]?.() });
  if (by === "cells") overlayCells(canvas, scene, sketch, add);
  return canvas;
}

export function expectedRoute(page) {
  const { view, scene } = page;
  if (draft.turn !== view.turn) draft = { turn: view.turn, parts: [] };
  const { parts } = draft;
  const keep = (kept) => ((draft.parts = kept), page.change({ error: "" }));
  const add = (part) => draft.parts.length < MOST_PARTS && keep([...draft.parts, part]);
  const [by, drawn] = [BY_KIND[scene.kind] ?? "list", parts.flat()];
  const send = (event) => page.move("draw", ["board", "list"].includes(by) ? { actions: drawn } : { line: thinned(drawn) }, event);
  return html(
    "main.participant",
    {},
    html(
      "section.card.stage",
      { class: [scene.kind, scene.bounds && "mapped"], "data-key": "route", "aria-label": "The route that you expect" },
      html("div.caption", {}, html("h2", {}, icon("sketch"), "Your drawing"), html("p", {}, "on the map that you were given")),
      html("div.canvas", { "data-key": "canvas" }, canvasOf(page, by, drawn, add)),
      by === "list" && steps(page, drawn, add),
    ),
    html(
      "div.side",
      {},
      talk(page, [
        "Which way do you now expect me to go?",
        say(HOW[by]),
        html("button.primary", { "data-key": "draw", disabled: !parts.length || !page.may("draw"), onclick: send }, icon("yes"), "This is the route"),
        html("button", { "data-key": "back", disabled: !parts.length, onclick: () => keep(parts.slice(0, -1)) }, icon("undo"), "Take back a part"),
      ]),
    ),
  );
}

/** Lay the route so far over a grid, and make each of its squares a button. */
function overlayCells(canvas, { size }, sketch, add) {
  const inner = Array.from({ length: size - 2 }, (_, index) => index + 1);
  const cell = (x, y) => {
    const press = () => add([[x, y]]);
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), press());
    return svg("rect.cell", { x: x - 0.5, y: y - 0.5, width: 1, height: 1, role: "button", tabindex: 0, "aria-label": `Column ${x}, row ${y}`, onclick: press, onkeydown });
  };
  const line = sketch && [svg("polyline.sketch", { points: sketch.join(" ") }), sketch.slice(1).map(([cx, cy]) => svg("circle.sketch", { cx, cy, r: 0.1 }))];
  canvas.setAttribute("role", "group");
  canvas.append(svg("g", {}, line), svg("g", {}, inner.map((y) => inner.map((x) => cell(x, y)))));
}

function steps({ scene, drawing, view }, chosen, add) {
  const label = (name) => drawing.action(name, view.plan.states[0]).label;
  return html(
    "div.controls.choices",
    {},
    html("p", { "aria-live": "polite" }, html("b", {}, "Steps so far: "), chosen.map(label).join(", ") || "none"),
    html("div.buttons", {}, scene.actions.map((name) => html("button", { "data-key": name, onclick: () => add([name]) }, capital(label(name))))),
  );
}

/** Keep a line within what a command may hold. */
const thinned = (points) =>
  points.filter((_, index) => (points.length - 1 - index) % Math.ceil(points.length / MOST_POINTS) === 0).map((point) => point.slice(0, 2).map((metres) => Number(metres.toFixed(2))));
