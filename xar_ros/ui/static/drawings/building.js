// A building. One unit is one metre, and y is negated so that north is up.

import { pressable, svg } from "../dom.js";
import { icon, PATHS } from "../icons.js";
import { percent, sameRow } from "../words.js";

const COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
const REACH_PIXELS = 16;
const LEAST_REACH_PIXELS = 2;
const LETTER_PIXELS = 7;
const CROWDED_METRES = 0.05; // per pixel

export const hint = "If you would go another way, click a door or a place on the map to ask me why I don’t.";
export const heatNote = "The larger a dot, the likelier we differ there.";
export const legend = [["robot", "Robot"], ["open", "Open"], ["closed", "Closed"]];
export const marks = ({ asked, spot, blockers, marked }) =>
  [(spot || asked.some((name) => ![...blockers, ...marked].includes(name))) && ["asked", "In question"], blockers.some((name) => !marked.includes(name)) && ["blocker", "In the way"]].filter(Boolean);
export const action = (name) => ({ label: `go ${name}`, icon: icon("arrow", 45 * COMPASS.indexOf(name)) });
export const order = (names) => COMPASS.filter((name) => names.includes(name));
export const where = ({ x, y }) => `(${x.toFixed(1)}, ${y.toFixed(1)})`;
export const thing = (scene, group, world) => `${group} ${world[group]}`;

export function draw(scene, picture) {
  const { world, plan, state, step, small, size } = picture;
  const [[left, bottom], [right, top]] = scene.bounds;
  const pixel = Math.max((right - left) / size[0], (top - bottom) / size[1]);
  // Markers are drawn in pixels, so that they read the same on a map of any size.
  const pin = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${-y}) scale(${pixel})` }, children);
  const label = small ? () => null : labeller(scene, plan, pixel);
  const tools = { pixel, pin, label, room: (name) => roomOf(scene).get(name) / pixel };
  const { url, corner, size: [width, height], degrees } = scene.picture;
  const goal = scene.places.find(({ name }) => name === plan?.goal)?.at ?? plan?.goal;
  const marked = ({ name }) => markOf(name, picture);
  const door = (one) => passage(one, marked(one), picture, tools);
  const spot = (one) => !small && place(one, marked(one), picture, tools);
  // Labels go to whoever comes first.
  const prominent = [scene.passages.filter(marked).map(door), scene.places.filter(marked).map(spot)];
  const places = scene.places.filter((one) => !marked(one)).map(spot);
  const doors = scene.passages.filter((one) => !marked(one)).map(door);
  return svg(
    "svg.drawing.building",
    {
      viewBox: `${left} ${-top} ${right - left} ${top - bottom}`,
      role: small ? "img" : "group",
      "aria-label": `A map. Closed: ${Object.keys(world).filter((name) => world[name] === "closed").join(", ") || "nothing"}`,
      class: picture.onVia && "pointable",
      onclick: picture.onStep && ((event) => clickFloor(event, picture, pixel)),
    },
    svg("image", {
      href: url,
      width,
      height,
      y: -height,
      preserveAspectRatio: "none",
      class: scene.picture.resolution > 2 * pixel && "coarse",
      transform: `translate(${corner[0]} ${-corner[1]}) rotate(${-degrees})`,
    }),
    svg("g", {}, plan && route(plan, small)),
    svg("g", {}, doors, places, prominent),
    svg("g.passive", {}, Array.isArray(picture.spot) && pin(picture.spot, svg("circle.ring", { r: 10 }))),
    svg("g.passive", {}, Array.isArray(goal) && pin(goal, svg("circle.goal", { r: small ? 6 : 12 }), !small && glyph("flag", 0.66))),
    svg("g.passive", {}, state && robot("robot", state, small ? 5 : Math.max(11, scene.radius / pixel), pixel)),
    svg("g.passive", {}, plan?.states[step] && !(state && sameRow(state, plan.states[step])) && robot("ghost", plan.states[step], 12, pixel, plan.actions[step])),
  );
}

/** Return the class with which a passage or a place stands out, if it does. */
const markOf = (name, { marked, blockers, asked }) =>
  (marked?.includes(name) && "mistake") || (blockers?.includes(name) && "blocker") || (asked?.includes(name) && "asked");

const rooms = new WeakMap();

/** Return, by name, how many metres around a passage or a place a click is nearer to it than to another. */
function roomOf(scene) {
  if (!rooms.has(scene)) {
    const all = [...scene.passages.map(({ name, centre }) => [name, centre]), ...scene.places.map(({ name, at }) => [name, at])];
    const gaps = (name, [x, y]) => all.filter(([other]) => other !== name).map(([, at]) => Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y)));
    rooms.set(scene, new Map(all.map(([name, at]) => [name, Math.min(...gaps(name, at)) / 2])));
  }
  return rooms.get(scene);
}

const glyph = (name, scale, degrees = 0) =>
  svg(`path.glyph.${name}`, { d: PATHS[name], transform: `scale(${scale}) rotate(${degrees}) translate(-12 -12)` });

function route({ states, kind }, small) {
  const points = states.map(({ x, y }) => `${x},${-y}`).join(" ");
  return [svg("polyline.route", { class: kind, points }), !small && svg("polyline.reach", { points })];
}

function robot(kind, { x, y }, radius, pixel, move) {
  return svg(
    `g.${kind}.mover`,
    { style: `transform: translate(${x}px, ${-y}px) scale(${pixel})` },
    svg("circle", { r: radius }),
    move && glyph("arrow", 0.66, 45 * COMPASS.indexOf(move)),
  );
}

function place({ name, spoken, at }, mark, { onVia }, { pin, label, room }) {
  return svg(
    "g.place",
    { "data-key": name, class: mark, ...pressable(`Why not by ${spoken}?`, onVia && ((event) => onVia(name, event))) },
    svg("title", {}, onVia ? `Why not by ${spoken}?` : name),
    pin(
      at,
      svg("circle.target", { r: Math.max(LEAST_REACH_PIXELS, Math.min(REACH_PIXELS, room(name))) }),
      mark && svg("circle.ring", { r: 13 }),
      svg("circle.dot", { r: 4 }),
      mark ? label(name, at, 15, 15, "needed") : label(name, at, 12, 10),
    ),
  );
}

function passage({ name, spoken, area: [low, high], centre, outline }, mark, { world, believed, heat, small, onVia }, { pixel, pin, label, room }) {
  const [width, height] = [0, 1].map((axis) => Math.max((high[axis] - low[axis]) / pixel, small ? 4 : 8));
  const [dx, dy] = [0, 1].map((axis) => ((low[axis] + high[axis]) / 2 - centre[axis]) / pixel);
  const box = (kind, grow, rx) =>
    svg(`rect.${kind}`, { x: dx - width / 2 - grow, y: -dy - height / 2 - grow, width: width + 2 * grow, height: height + 2 * grow, rx });
  const points = outline?.map(([x, y]) => `${(x - centre[0]) / pixel},${(centre[1] - y) / pixel}`).join(" ");
  const closed = world[name] === "closed";
  const doubt = heat?.find((one) => one.group === name && one.values[name] !== believed[name]);
  const question = `Why not through ${spoken}?`;
  const grow = mark ? 9 : 0;
  const [reachX, reachY] = [0, 1].map((axis) => {
    const half = (high[axis] - low[axis]) / pixel / 2;
    return Math.max(LEAST_REACH_PIXELS, half, Math.min(half + REACH_PIXELS, room(name)));
  });
  const target = outline
    ? svg("polygon.target", { points, "stroke-width": Math.max(LEAST_REACH_PIXELS, Math.min(REACH_PIXELS, room(name))) })
    : svg("rect.target", { x: -reachX, y: -reachY, width: 2 * reachX, height: 2 * reachY, rx: 4 });
  const text = mark === "mistake" ? `${name}: ${world[name]}, not ${believed[name]}` : mark ? `${name}: ${world[name]}` : name;
  return svg(
    "g.passage",
    { "data-key": name, class: [world[name], mark], ...pressable(`${question} It is ${world[name]}.`, onVia && ((event) => onVia(name, event))) },
    svg("title", {}, onVia ? question : `${name}: ${doubt ? percent(doubt.chance) : world[name]}`),
    pin(
      centre,
      doubt && svg("circle.heat", { r: 16 * Math.sqrt(doubt.chance) }),
      !small && target,
      mark && box(mark === "mistake" ? "belief" : "ring", small ? 4 : grow, 8),
      outline ? svg("polygon.leaf", { points }) : box("leaf", 0, 2),
      closed && !small && [svg("circle.barred", { r: 8 }), glyph("close", 0.5)],
      label(text, centre, Math.max(width / 2, 8) + grow, Math.max(height / 2, 8) + grow, mark ? "needed" : closed ? "usual" : "minor"),
    ),
  );
}

/**
 * Return a function that puts a label on a free side of a point. One that finds no room shows only
 * on hover or focus, unless its rank is "needed". A "minor" one also gives way on a crowded map.
 */
function labeller({ bounds: [low, high], passages, places }, plan, pixel) {
  const around = ([x, y], halfWidth, halfHeight) => [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
  const overlap = (one, other) => [0, 1].every((axis) => one[axis] < other[axis + 2] && other[axis] < one[axis + 2]);
  const taken = [...passages.map(({ area }) => area.flat()), ...places.map(({ at }) => around(at, 8 * pixel, 8 * pixel))];
  const tags = [];
  const travelled = (plan?.states ?? []).map(({ x, y }) => around([x, y], 3 * pixel, 3 * pixel));
  return (text, [x, y], clearX, clearY, rank) => {
    const needed = rank === "needed";
    const half = (text.length * LETTER_PIXELS) / 2 + (needed ? 10 : 2);
    const stacked = [0, -half, half].flatMap((dx) => [[dx, clearY + 11], [dx, -clearY - 11]]);
    const beside = [[clearX + half + 3, 0], [-clearX - half - 3, 0]];
    const sides = clearY > clearX ? [...beside, ...stacked] : [...stacked, ...beside]; // a door's wall runs along it
    const boxOf = ([dx, dy]) => around([x + dx * pixel, y - dy * pixel], half * pixel, 8 * pixel);
    const free = (box) => box[0] >= low[0] && box[2] <= high[0] && box[1] >= low[1] && box[3] <= high[1] && !taken.some((other) => overlap(box, other));
    const open = sides.filter((one) => free(boxOf(one)));
    const clear = open.find((one) => !travelled.some((spot) => overlap(boxOf(one), spot)));
    const found = rank === "minor" ? pixel <= CROWDED_METRES && clear : (clear ?? open[0]);
    const inward = Math.min(Math.max(0, (low[0] - x) / pixel + half), (high[0] - x) / pixel - half);
    const side = found || [inward, y - low[1] < high[1] - y ? -clearY - 12 : clearY + 12];
    while (needed && tags.some((other) => overlap(boxOf(side), other))) side[1] += 22 * (Math.sign(side[1]) || 1);
    if (found || needed) taken.push(boxOf(side));
    if (needed) tags.push(boxOf(side));
    return [
      needed && svg("rect.tag", { x: side[0] - half, y: side[1] - 10, width: 2 * half, height: 20, rx: 10 }),
      svg("text.label", { class: !found && !needed && "shy", x: side[0], y: side[1] }, text),
    ];
  };
}

/** A click near the route selects a step, and one elsewhere asks about that point. */
function clickFloor(event, { plan, onStep, onVia }, pixel) {
  const inverse = event.currentTarget.getScreenCTM().inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(inverse);
  const distances = plan.actions.map((_, step) => Math.hypot(plan.states[step].x - point.x, plan.states[step].y + point.y));
  const nearest = Math.min(...distances);
  if (nearest <= REACH_PIXELS * pixel || event.target.matches(".reach")) onStep(distances.indexOf(nearest));
  else onVia?.([point.x, -point.y].map((metres) => Number(metres.toFixed(2))), event);
}
