// Lanes on one or more levels, with doors, lifts and places. The large map shows one level, and
// beside it each level is a button with its part of the route. ui/drawings/lanes/scene.py makes the scene.
// index.js says what each export is for.
//
// An observer's picture may also have the robot's `pose` and the other `robots`, each with a
// `name`, a `level` and the point that it is `at`.

import { html, layer, morph, svg } from "../dom.js";
import { bearing, icon } from "../icons.js";
import { boxAround, middleOf } from "../map/camera.js";
import { pin } from "../map/things.js";
import { floor, viewport } from "../map/viewport.js";
import { memoized } from "../memo.js";
import { spaced, whyNot } from "../words.js";
import { isNumbered, likelyFirst, networkOf } from "./lane_network.js";

const VERTICAL = { up: 0, down: 180 };
const THUMBNAIL = [104, 78];
const ARROW_PIXELS = 5;
const FAINTEST_LANE = 0.15; // a dot for every chance would cover each lane

export const isMap = true;
export const hint = "If you would go another way, click a lane, a door or a lift to ask me why I don’t.";
export { heatNote, marks } from "./building.js";
export const legend = [
  ["robot", "Robot"],
  ["lane", "Lane"],
  ["open", "Door or lift"],
  ["closed", "Closed"],
];
export const action = (name) => ({ label: `go ${name}`, icon: icon("arrow", turnOf(name.split(" ")[0])) });
export const where = ({ at }) => `at ${spaced(at)}`;
export const thing = (scene, group, world) => `${spaced(group)} ${world[group]}`;

/** Return the question that a click on the thing or the node of that name asks. */
export const question = (scene, name) =>
  whyNot(networkOf(scene).landmarks.find((one) => one.name === name) ?? { kind: "place", name });

export const routeInput = {
  how: "Drag along the lanes from the robot to the flag. If I take a lift, go on drawing on the other level.",
  gives: "line",
  picture: (scene, { drawn, add }) => ({ sketch: drawn.length ? drawn : null, drawing: true, onLine: add }),
};

const turnOf = (direction) => VERTICAL[direction] ?? bearing(direction);

let level = 0; // the one on the large map
let lastNews = {}; // the robot's level and the marked things, when the level was last chosen

/** Return the map of one level, and a button for each level. */
export function draw(scene, given) {
  const network = networkOf(scene);
  const picture = bySubject(scene, given);
  const nodeOf = (state) => state && network.nodes.get(state.at);
  const [route, way] = [picture.plan?.states, picture.way].map((states) => (states ?? []).map(nodeOf));
  const trip = {
    route,
    way,
    robot: picture.pose ?? nodeOf(picture.state),
    goal: network.nodes.get(picture.plan?.goal),
  };
  const marked = ["marked", "blockers", "asked"].flatMap((mark) => picture[mark] ?? []);
  const markedLevels = marked.flatMap((name) => network.levelsOf.get(name) ?? []);
  const start = Math.max(0, (trip.robot ?? route[0])?.level ?? 0);
  if (picture.small)
    return viewport(
      mapOf(scene, markedLevels.includes(start) ? start : (markedLevels[0] ?? start), picture, trip),
      picture,
    );

  turnTo({ start, marked: marked.join() }, markedLevels, scene.levels.length);
  const redraw = (to) => {
    level = to;
    morph(document.querySelector(".levelled"), draw(scene, given));
  };
  const map = {
    ...mapOf(scene, level, picture, trip),
    others: thingsElsewhere(network, level),
    onFind: (found) => found.level !== level && redraw(found.level),
  };
  const button = ({ name }, index) =>
    html(
      "button",
      { "aria-pressed": String(index === level), "data-key": name, onclick: () => redraw(index) },
      html(
        "span.thumbnail",
        { "aria-hidden": "true" },
        viewport(mapOf(scene, index, { ...picture, small: true }, trip), { small: true, size: THUMBNAIL }),
      ),
      html(
        "span",
        {},
        spaced(name),
        html(
          "small",
          {},
          [trip.robot?.level === index && "robot", trip.goal?.level === index && "goal"].filter(Boolean).join(", "),
        ),
      ),
    );
  return html(
    "div.levelled",
    {},
    scene.levels.length > 1 && html("div.levels", { role: "group", "aria-label": "Levels" }, scene.levels.map(button)),
    html("div.level", {}, viewport(map, onThisLevel(scene, picture))),
  );
}

const thingsElsewhere = memoized(({ landmarks, levelsOf }, index) =>
  landmarks.filter(({ name }) => !levelsOf.get(name).includes(index)),
);

/** Return the things on a level. An open lane is a thing only so that it can be clicked or marked. */
const thingsOn = memoized((scene, index, world, withOpenLanes, start, goal) => {
  const { landmarks, lanes } = networkOf(scene).levels[index];
  const isClosed = ({ name }) => world[name] === "closed";
  const things = [...landmarks, ...(withOpenLanes ? likelyFirst(lanes, start, goal) : lanes.filter(isClosed))];
  return things.map((one) => ({ ...one, state: stateOf(one, world, scene.levels[index].name), closed: isClosed(one) }));
});

/** Follow the robot to another level, and an answer to where its things are. */
function turnTo(news, markedLevels, count) {
  if (news.start !== lastNews.start || level >= count) level = news.start;
  if (news.marked !== lastNews.marked && !markedLevels.includes(level)) level = markedLevels[0] ?? level;
  lastNews = news;
}

/** Mark a lane for what is said of its direction or its speed limit, and a lift for its stops. */
function bySubject({ subjects }, picture) {
  const subject = (name) => (Object.hasOwn(subjects, name) ? subjects[name] : name);
  // "Everything on my route is open" names each of its lanes, and marking those would hide it.
  const named = picture.named?.filter((name) => !(isNumbered(name) && picture.world[name] === "open"));
  const marks = ["marked", "blockers", "asked", "named", "changed"].map((mark) => [
    mark,
    { ...picture, named }[mark]?.map(subject),
  ]);
  const doubts = picture.heat?.filter(({ group, chance }) => chance >= FAINTEST_LANE || !isNumbered(group));
  return {
    ...picture,
    ...Object.fromEntries(marks),
    heat: doubts?.map(({ group, chance }) => ({ name: subject(group), chance })),
  };
}

/** A click on the bare floor means the nearest node, and a drawn line lies on the level in view. */
function onThisLevel(scene, picture) {
  const { onVia, onLine, sketch } = picture;
  const { name } = scene.levels[level];
  const nearest = ([x, y]) => {
    const apart = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
    const nodes = networkOf(scene).levels[level].nodes;
    return nodes.length ? nodes.reduce((best, one) => (apart(one) < apart(best) ? one : best)).name : null;
  };
  const via = (what, event) => {
    const meant = Array.isArray(what) ? nearest(what) : what;
    if (meant) onVia(meant, event);
  };
  return {
    ...picture,
    onVia: onVia && via,
    onLine: onLine && ((points) => onLine(name ? points.map((point) => [...point, name]) : points)),
    sketch: sketch?.filter((point) => (point[2] ?? name) === name).map(([x, y]) => [x, y]),
  };
}

/** Return one level, as a map for `viewport`. */
function mapOf(scene, index, picture, trip) {
  const { world, plan, step, pose, robots = [] } = picture;
  const { name, walls } = scene.levels[index];
  const here = networkOf(scene).levels[index];
  const on = (node) => (node?.level === index ? node.at : undefined);
  const selected = step === null || step === undefined || trip.route[step] === trip.robot ? null : on(trip.route[step]);
  return {
    key: name,
    label: name ? `A map of level ${name}` : "A map",
    bounds: scene.bounds,
    things: thingsOn(scene, index, world, !picture.small || Boolean(picture.heat?.length), trip.route[0], trip.goal),
    ground: (pixel) => [
      scene.picture && floor(scene.picture, pixel),
      layer("lanes", [scene, index, pixel], () => [
        svg("path.walls", { d: walls.map(([x1, y1, x2, y2]) => `M${x1} ${-y1}L${x2} ${-y2}`).join("") }),
        svg("path.lanes.foreign", { d: strokes(here.lanes.filter(({ own }) => !own)) }),
        svg("path.lanes", { d: strokes(here.lanes.filter(({ own }) => own)) }),
        svg("path.lanes.arrows", {
          d: here.lanes
            .filter(({ oneWay }) => oneWay)
            .map(({ line }) => arrow(line, pixel))
            .join(""),
        }),
      ]),
    ],
    lines: [
      ...linesOn(index, trip.way, "way"),
      ...linesOn(index, pose ? [pose, ...trip.route] : trip.route, plan?.kind, !pose),
    ],
    robot: on(trip.robot),
    heading: pose?.heading,
    goal: on(trip.goal),
    over: (pixel) => [
      selected && svg("g.ghost", {}, pin(selected, pixel, svg("circle", { r: 12 }))),
      robots
        .filter(on)
        .map((other) =>
          svg("g.other", {}, pin(other.at, pixel, svg("circle", { r: 8 }), svg("text.label", { y: 18 }, other.name))),
        ),
      pixel < widthOf(scene) / (2 * THUMBNAIL[0]) &&
        rides(scene, index, trip.route)
          .filter(([at]) => at !== on(trip.robot))
          .map(([at, text]) => svg("g.ride", {}, pin(at, pixel, tag(text)))),
    ],
  };
}

const widthOf = ({ bounds: [low, high] }) => Math.max(high[0] - low[0], high[1] - low[1]);
const strokes = (lanes) => lanes.map(({ line: [[x1, y1], [x2, y2]] }) => `M${x1} ${-y1}L${x2} ${-y2}`).join("");
const tag = (text) => [
  svg("rect", { x: -3.6 * text.length - 6, y: -10, width: 7.2 * text.length + 12, height: 20, rx: 10 }),
  svg("text", {}, text),
];

/** Say how a thing is in a world. Of a lane, only what is unusual is worth a word. */
function stateOf({ kind, name }, world, levelName) {
  if (kind === "lift")
    return (
      { closed: "out of service", reserved: "for other fleets" }[world[name]] ??
      (world[`${name} at ${levelName}`] === "skipped" ? "no stop here" : undefined)
    );
  if (kind !== "lane" || (world[name] ?? "open") !== "open")
    return { reserved: "for other fleets" }[world[name]] ?? world[name];
  return world[`${name} direction`] === "one-way" ? "one-way" : undefined;
}

/** Return the head of an arrow at a lane's middle, if there is room for one. */
function arrow(line, pixel) {
  const [[x1, y1], [x2, y2]] = line;
  const [x, y] = middleOf(boxAround(line));
  const share = (ARROW_PIXELS * pixel) / Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(x2 - x1) * share, (y2 - y1) * share];
  return share < 0.4
    ? `M${x - dx - dy} ${-(y - dy + dx)}L${x + dx / 2} ${-(y + dy / 2)}L${x - dx + dy} ${-(y - dy - dx)}`
    : "";
}

/** Return the stretches of a route that lie on a level. */
function linesOn(index, nodes, kind, withSteps) {
  const lines = [];
  nodes.forEach((node, step) => {
    if (node.level !== index) return;
    if (nodes[step - 1]?.level !== index) lines.push({ kind, points: [], steps: withSteps ? [] : undefined });
    else lines.at(-1).steps?.push(step - 1);
    lines.at(-1).points.push(node.at);
  });
  return lines.filter(({ points }) => points.length > 1);
}

/** Return where a route leaves a level or comes to it by lift, with the words for that. */
function rides({ levels }, index, nodes) {
  const stops = nodes.filter((node, step) =>
    [step - 1, step + 1].some((near) => (nodes[near] ?? node).level === node.level),
  );
  return stops.flatMap((node, step) => {
    const other = (near, words) =>
      node.level === index && near && near.level !== index && [node.at, words(spaced(levels[near.level].name))];
    return [other(stops[step - 1], (name) => `${name} →`), other(stops[step + 1], (name) => `→ ${name}`)].filter(
      Boolean,
    );
  });
}
