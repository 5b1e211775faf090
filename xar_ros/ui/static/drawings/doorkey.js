// DoorKey: a grid with a key, a wall and a door. One unit is one cell, and y runs downwards.
// index.js says what each export is for.

import { pressable, svg } from "../dom.js";
import { glyph, icon } from "../icons.js";
import { percent, sameRow } from "../words.js";

const ACTIONS = {
  left: ["turn left", "left"],
  right: ["turn right", "right"],
  forward: ["go forward", "arrow"],
  pickup: ["pick up the key", "key"],
  open: ["open the door", "door"],
};

export { hint } from "./list.js";
export const heatNote = "Other places for the key (dots) and the door (squares): the larger, the likelier.";
export const legend = [
  ["robot", "Robot"],
  ["ghost", "Selected step"],
];
export const marks = ["way", "mistake"];
export const action = (name) => ({ label: ACTIONS[name][0], icon: icon(ACTIONS[name][1]) });
export const where = ({ x, y }) => `in column ${x}, row ${y}`;
export const reword = (text) => text.replace(/at \((\d+), (\d+)\)/g, (_, x, y) => where({ x, y }));
export const thing = (scene, group, world) => `${group} ${where({ x: world[`${group}_x`], y: world[`${group}_y`] })}`;

export const routeInput = {
  how: "Click the squares that I will drive over, in order, up to the flag.",
  gives: "line",
  picture: (scene, { start, drawn, add }) => ({
    sketch: drawn.length ? [[start.x, start.y], ...drawn] : null,
    onCell: (cell) => add([cell]),
  }),
};

const spot = (group, world) => [world[`${group}_x`], world[`${group}_y`]];
const at = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);
const tile = (kind, inset = 0) =>
  svg(`rect.${kind}`, { x: inset - 0.5, y: inset - 0.5, width: 1 - 2 * inset, height: 1 - 2 * inset, rx: 2 * inset });
const sign = (name) => glyph(name, 0.028);

/** Return the grid. The picture may also have a `sketch` of cells, and `onCell` for a click on any. */
export function draw(scene, picture) {
  const { world, plan, state, step, small } = picture;
  const { size } = scene;
  const now = plan?.states[step] ?? state ?? {};
  const inner = Array.from({ length: size - 2 }, (_, index) => index + 1);
  const edge = small ? 0.3 : -0.05;
  const span = size - 1 - 2 * edge;
  return svg(
    "svg.drawing.doorkey",
    {
      viewBox: `${edge} ${edge} ${span} ${span}`,
      role: picture.onCell ? "group" : "img",
      "aria-label": summary(scene, world),
    },
    svg("rect.wall", { x: edge, y: edge, width: span, height: span, rx: 0.22 }),
    svg("rect.floor", { x: 0.5, y: 0.5, width: size - 2, height: size - 2 }),
    svg("path.grid", { d: inner.map((i) => `M${i + 0.5} .5V${size - 1.5}M.5 ${i + 0.5}H${size - 1.5}`).join("") }),
    !small &&
      svg(
        "g.axes",
        {},
        inner.map((i) => [svg("text", { x: i, y: 0.24 }, i), svg("text", { x: 0.23, y: i }, i)]),
      ),
    svg("path.wall", {
      d: `M${world.door_x - 0.5} .45h1V${world.door_y - 0.5}h-1zM${world.door_x - 0.5} ${world.door_y + 0.5}h1V${size - 1.45}h-1z`,
    }),
    svg("g", {}, (picture.heat ?? []).map(glow)),
    svg(
      "g",
      {},
      picture.way &&
        svg("polyline.route.way", { points: picture.way.map(({ x, y }) => `${x + 0.14},${y + 0.14}`).join(" ") }),
    ),
    svg("g", {}, plan && route(plan)),
    at([size - 2, size - 2], tile("goal", 0.06), sign("flag")),
    svg("g", { class: now.door_open && "spent" }, at(spot("door", world), tile("door", 0.06), sign("door"))),
    svg("g", { class: now.has_key && "spent" }, at(spot("key", world), tile("key", 0.06), sign("key"))),
    svg(
      "g",
      {},
      ["key", "door"]
        .filter((group) => isNamed(group, picture))
        .map((group) => at(spot(group, world), tile("named", 0.02))),
    ),
    svg(
      "g",
      {},
      (picture.marked ?? []).map((group) => mistake(group, picture)),
    ),
    svg("g", {}, state && robot("robot", state)),
    svg("g", {}, plan?.states[step] && !(state && sameRow(state, now)) && robot("ghost", now)),
    svg("g", {}, picture.onStep && targets(picture)),
    svg("g", {}, picture.sketch && sketchOf(picture.sketch)),
    svg("g", {}, picture.onCell && inner.map((y) => inner.map((x) => cellButton([x, y], picture.onCell)))),
  );
}

const sketchOf = (cells) => [
  svg("polyline.sketch", { points: cells.join(" ") }),
  cells.slice(1).map(([cx, cy]) => svg("circle.sketch", { cx, cy, r: 0.1 })),
];

const cellButton = ([x, y], onCell) =>
  svg("rect.cell", {
    x: x - 0.5,
    y: y - 0.5,
    width: 1,
    height: 1,
    ...pressable(`Column ${x}, row ${y}`, () => onCell([x, y])),
  });

const isNamed = (group, { named }) => named?.some((name) => name === group || name.startsWith(`${group}_`));

const summary = (scene, world) =>
  `A grid with the ${thing(scene, "key", world)} and the ${thing(scene, "door", world)}`;

function route({ states, kind }) {
  const points = states.map(({ x, y }) => `${x},${y}`);
  return [
    svg("polyline.route.lining", { points: points.join(" ") }),
    svg("polyline.route", { class: kind, points: points.join(" ") }),
    [...new Set(points)].map((point) =>
      svg("circle.stop", { class: kind, r: 0.085, transform: `translate(${point})` }),
    ),
  ];
}

function robot(kind, { x, y, dir, has_key }) {
  return svg(
    `g.${kind}.mover`,
    { style: `transform: translate(${x}px, ${y}px)` },
    svg("circle", { r: 0.36 }),
    svg("path.nose", { d: "M.21 0-.13.17-.06 0-.13-.17z", transform: `rotate(${90 * dir})` }),
    has_key === 1 && at([0.3, -0.3], svg("circle.carried", { r: 0.17 }), glyph("key", 0.011)),
  );
}

/** Show where the person has a thing, with an arrow to where it is. */
function mistake(group, { world, believed, small }) {
  const [from, to] = [spot(group, { ...world, ...believed }), spot(group, world)];
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  // The arrow bows, so that it does not hide a route along the same row or column.
  const [tail, tip] = length > 1.1 ? [0.5, length - 0.52] : [0.25, 0.8];
  const bow = (tip - tail) * 0.3;
  const arrow = `M${tail} .26Q${(tail + tip) / 2} ${0.26 + bow} ${tip} .26m-.2-.02.2.02-.07.19`;
  const turned = `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  return svg(
    "g.mistake",
    { transform: `translate(${from})` },
    tile("belief", 0.08),
    sign(group),
    svg("path.halo", { d: arrow, transform: turned }),
    svg("path.arrow", { d: arrow, transform: turned }),
    !small && at([0.36, -0.36], svg("circle.badge", { r: 0.16 }), svg("text.badge", {}, "?")),
  );
}

function glow({ group, values, chance }) {
  return at(
    spot(group, values),
    svg(
      "g.heat",
      { class: group, transform: `scale(${0.3 + 0.7 * Math.sqrt(chance)})` },
      group === "key" ? svg("circle", { r: 0.46 }) : tile("square", 0.06),
    ),
    svg("title", {}, `${group}: ${percent(chance)}`),
  );
}

/** A click on a cell selects its first step, and each further click the next one there. */
function targets({ plan, step, onStep }) {
  const cells = new Map();
  plan.actions.forEach((_, index) => {
    const cell = `${plan.states[index].x},${plan.states[index].y}`;
    cells.set(cell, [...(cells.get(cell) ?? []), index]);
  });
  return [...cells].map(([cell, steps]) =>
    svg("circle.target", {
      r: 0.48,
      transform: `translate(${cell})`,
      "data-cell": cell,
      onclick: () => onStep(steps[(steps.indexOf(step) + 1) % steps.length]),
    }),
  );
}
