// The map that all pages share, with pan, pinch, search, labels, marks and drawing by hand.
// One unit is one metre, and y is negated so that north is up. A page has one large map at a time,
// whose camera is kept here, so that a gesture redraws nothing else.
//
// A drawing describes its `map`:
//
//   bounds, label        the box around it, and what a screen reader calls it
//   things               see things.js. They are drawn anew whenever this is another array
//   ground(pixel)        what lies under the lines; `pixel` is the metres that one pixel spans
//   lines                [{kind, points}]; a kind is "robot", "check" or "way". A click on one
//                        that has `steps`, the plan's step for each piece, selects that step
//   robot, goal          points; `radius` is the robot's, and `heading` its direction in radians
//   over(pixel)          what lies on top
//   key                  which of several maps this is, such as a level. Each keeps its camera
//   others, onFind       things on those other maps, for the search; and a call with what was found
//   tools                more buttons for the bar
//
// Only `bounds` and `things` are needed. The page's `picture` may have:
//
//   marked, blockers, asked, named, changed    names that stand out; `believed` has the values
//                        that the person has wrong
//   spot, sketch         a point asked about, and a line that was drawn
//   heat                 [{name, chance}]
//   onVia(what, event)   a click on a thing's name or on a point. `pickable(thing)` narrows the
//                        things, and `prompt(thing)` says what a click on one does, and
//                        `reach` from how many pixels away
//   onGoal(name)         offers a place that the search has found as the destination
//   onLine(points)       the end of a drag from the robot or, while `drawing`, from anywhere
//   onStep(step), tools, and `small` with a `size` for a thumbnail

import { html, layer, morph, svg } from "../dom.js";
import { glyph, icon } from "../icons.js";
import { whyNot } from "../words.js";
import { camera, overlap } from "./camera.js";
import { gestures } from "./gestures.js";
import { labels } from "./labels.js";
import { search } from "./search.js";
import { boxOf, marksOf, nearest, pin, pointsOf, ring, shape, toPieces } from "./things.js";

const REACH_PIXELS = 18;
const MARGIN_PIXELS = 70;
const FOUND_METRES = 24; // in sight around what was found, from left to right
const CROWDED_PIXELS = 70 * 70; // for each thing
const NARROW_PIXELS = 480;
const MOST_DRAWN = 1500;
const MOST_TAB_STOPS = 24;

const state = {
  size: [640, 480],
  wishes: new Map(),
  typed: "",
  found: null,
  hovered: null,
  sketch: null,
  revealed: "",
};
let shown = null;
let frame = 0;
let measured = null;

const sizes = new ResizeObserver(
  ([
    {
      contentRect: { width, height },
    },
  ]) => width && height && change({ size: [width, height] }),
);
const cameraNow = () => camera(shown.map.bounds, state.size, state.wishes.get(shown.map.key));

function change(changes) {
  Object.assign(state, changes);
  const element = document.querySelector(".viewport");
  if (element) morph(element, viewport(shown.map, shown.picture));
}

function changeSoon(changes) {
  Object.assign(state, changes);
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => change());
}

function look(wish) {
  state.wishes.set(shown.map.key, wish);
  changeSoon();
}

/** Return the layer with the picture of an occupancy map, as ui/map_picture.py makes it. */
export const floor = ({ url, corner, size: [width, height], degrees, resolution }, pixel) =>
  layer("floor", [url, resolution > 2 * pixel], () => [
    svg("image", {
      href: url,
      width,
      height,
      y: -height,
      preserveAspectRatio: "none",
      class: resolution > 2 * pixel && "coarse",
      transform: `translate(${corner[0]} ${-corner[1]}) rotate(${-degrees})`,
    }),
  ]);

/** Return the element that shows a `map` with a `picture`. The top of this file lists their fields. */
export function viewport(map, picture) {
  if (picture.small) return sheet(map, picture, camera(map.bounds, picture.size), { role: "img" });
  shown = { map, picture };
  reveal(map, picture);
  queueMicrotask(measure);
  const seen = cameraNow();
  const control = (symbol, label, disabled, wish) =>
    html(
      "button.round",
      { "aria-label": label, title: label, "aria-disabled": String(disabled), onclick: () => look(wish()) },
      icon(symbol),
    );
  const all = [...map.things, ...(map.others ?? [])];
  const found = all.find(({ name }) => name === state.found);
  const pointing = state.hovered ? "pointing" : (picture.drawing || picture.onVia) && "pointable";
  return html(
    "div.viewport",
    {},
    html(
      "div.bar",
      {},
      picture.tools,
      map.tools,
      all.length > 0 && search(all, state.typed, (typed) => change({ typed }), find),
    ),
    html(
      "div.window",
      {},
      sheet(map, picture, seen, { role: "group", tabindex: 0, class: pointing, ...handlers }),
      html(
        "div.zoom",
        { class: controlsSide(map) },
        control("plus", "Zoom in", seen.closest, () => cameraNow().zoomed(2)),
        control("minus", "Zoom out", seen.whole, () => cameraNow().zoomed(0.5)),
        !seen.whole && control("whole", "Show the whole map", false, () => null),
      ),
      found && card(found, picture),
    ),
  );
}

/** The zoom buttons keep clear of the goal, as it lies when the whole map is in sight. */
function controlsSide({ bounds, goal }) {
  const {
    box: [[, bottom], [right]],
    pixel,
  } = camera(bounds, state.size);
  return goal && (right - goal[0]) / pixel < 2 * MARGIN_PIXELS && (goal[1] - bottom) / pixel < MARGIN_PIXELS
    ? "left"
    : "right";
}

function measure() {
  const element = document.querySelector(".viewport .window");
  if (!element || element === measured) return;
  sizes.disconnect();
  sizes.observe((measured = element));
}

/** Bring what a new answer marks into sight, and each new goal. */
function reveal({ things, key, robot, goal }, picture) {
  const marks = marksOf({ ...picture, changed: [] });
  const news = JSON.stringify([key, goal, ...marks]);
  if (news === state.revealed) return;
  state.revealed = news;
  const points = things.filter(({ name }) => marks.has(name)).map(({ at }) => at);
  const trip = state.found ? [] : [robot, goal].filter(Boolean);
  state.wishes.set(key, cameraNow().showing(points.length ? points : trip, MARGIN_PIXELS));
}

function find(thing) {
  Object.assign(state, { typed: "", found: thing.name });
  shown.map.onFind?.(thing);
  state.wishes.set(shown.map.key, {
    centre: thing.at,
    pixel: Math.min(cameraNow().pixel, FOUND_METRES / state.size[0]),
  });
  change();
  document.querySelector(".found button").focus();
}

/** What a person can do with the thing that they searched for. */
function card(thing, { onVia, onGoal, pickable, prompt = whyNot }) {
  const button = (label, act, more) =>
    html(
      "button",
      {
        ...more,
        onclick: (event) => {
          change({ found: null });
          act?.(thing.name, event);
        },
      },
      label,
    );
  return html(
    "div.found",
    { role: "group", "aria-label": thing.name },
    onVia && (pickable?.(thing) ?? true) && button(prompt(thing), onVia, { class: "primary" }),
    onGoal && thing.kind === "place" && button("Go there", onGoal),
    button(icon("close"), null, { class: "round", "aria-label": "Dismiss" }),
  );
}

const pickable = ({ map, picture }) => (picture.onVia ? map.things.filter(picture.pickable ?? Boolean) : map.things);
const thingAt = (point) => nearest(pickable(shown), point, cameraNow().pixel, shown.picture.reach ?? REACH_PIXELS);
const rounded = (point) => point.map((metres) => Number(metres.toFixed(2)));

function stepAt(point) {
  const pieces = (shown.map.lines ?? []).flatMap(({ points, steps }) =>
    steps ? toPieces(point, points).map((metres, piece) => [metres, steps[piece]]) : [],
  );
  return pieces.reduce(
    (best, one) => (one[0] < best[0] ? one : best),
    [(REACH_PIXELS / 2) * cameraNow().pixel, null],
  )[1];
}

const handlers = gestures({
  pan: (right, down) => cameraNow().whole || look(cameraNow().panned(right, down)),
  zoom: (factor, point) => look(cameraNow().zoomed(factor, point)),
  draws(point) {
    const {
      map: { robot, radius = 0 },
      picture,
    } = shown;
    const onRobot =
      robot &&
      Math.hypot(point[0] - robot[0], point[1] - robot[1]) <= Math.max(radius, REACH_PIXELS * cameraNow().pixel);
    return picture.onLine && (picture.drawing || onRobot);
  },
  sketch: (sketch) => changeSoon({ sketch, hovered: null }),
  finish: (points) => shown.picture.onLine?.(points.map(rounded)),
  hover(point) {
    const hovered = (point && !shown.picture.drawing && thingAt(point)?.name) || null;
    if (hovered !== state.hovered) changeSoon({ hovered });
  },
  tap(point, event) {
    const { onVia, onStep, drawing } = shown.picture;
    const name = point ? thingAt(point)?.name : event.target.closest(".thing[role=button]")?.dataset.key;
    const step = point && !name && onStep ? stepAt(point) : null;
    if (drawing || !(name || point)) return;
    if (state.found) changeSoon({ found: null });
    if (step === null) onVia?.(name ?? rounded(point), event);
    else onStep(step);
  },
});

/** Return the map's SVG element, as a camera sees it. */
function sheet(map, picture, seen, properties) {
  const {
    box: [[left, bottom], [right, top]],
    pixel,
  } = seen;
  const { small } = picture;
  const inSight = map.things.filter((thing) => overlap(boxOf(thing), seen.box));
  const named = (name) => inSight.filter((thing) => thing.name === name);
  const crowded =
    small ||
    (right - left) * (top - bottom) < CROWDED_PIXELS * pixel ** 2 * inSight.filter(({ label }) => label !== "").length;
  const marks = marksOf(picture);
  for (const name of small ? [] : [state.found, state.hovered])
    if (name && !marks.has(name)) marks.set(name, "pointed");
  const marked = [...marks].flatMap(([name, mark]) => named(name).map((thing) => [thing, mark]));
  const sketch = small ? null : (state.sketch ?? picture.sketch);
  const lines = [...(sketch ? [{ kind: "sketch", points: sketch }] : []), ...(map.lines ?? [])];
  const passive = (...children) => svg("g.passive", {}, children);

  function names() {
    const narrow = (right - left) / pixel < NARROW_PIXELS;
    return labels(seen, inSight, {
      tags: marked.map(([thing, mark]) => [thing, mark, narrow ? thing.name : tagText(thing, mark, picture)]),
      markers: [map.robot, map.goal].filter(Boolean),
      travelled: lines.flatMap(({ points }) => points),
      crowded: crowded || (narrow && marked.length > 0),
      controls: controlsSide(map),
    });
  }

  return svg(
    "svg.drawing.map",
    { viewBox: `${left} ${-top} ${right - left} ${top - bottom}`, "aria-label": map.label ?? "A map", ...properties },
    passive(map.ground?.(pixel), heatDots(picture.heat ?? [], inSight, pixel)),
    passive(lines.map(({ kind, points }) => svg("polyline.route", { class: kind, points: pointsOf(points) }))),
    thingsLayer(map.things, inSight, picture, seen, crowded),
    passive(marked.map(([thing, mark]) => ring(thing, pixel, mark, small ? 3 : undefined))),
    passive(
      Array.isArray(picture.spot) && svg("g.mark.asked", {}, pin(picture.spot, pixel, svg("circle.ring", { r: 10 }))),
    ),
    passive(map.goal && pin(map.goal, pixel, svg("circle.goal", { r: small ? 6 : 12 }), !small && glyph("flag", 0.66))),
    passive(map.robot && robot(map, pixel, small), map.over?.(pixel)),
    !small && svg("g.passive", { "aria-hidden": "true" }, names()),
  );
}

/** Return the words beside a marked thing, as in "north door: closed, not open". */
function tagText({ name, state: now }, mark, { believed = {} }) {
  if (!now) return name;
  return mark === "mistake" && Object.hasOwn(believed, name)
    ? `${name}: ${now}, not ${believed[name]}`
    : `${name}: ${now}`;
}

function heatDots(heat, things, pixel) {
  const byName = heat.length && new Map(things.map((thing) => [thing.name, thing]));
  return heat
    .filter(({ name }) => byName.has(name))
    .map(({ name, chance }) =>
      pin(byName.get(name).at, pixel, svg("circle.heat", { "data-key": name, r: 16 * Math.sqrt(chance) })),
    );
}

/** Return the things' shapes. All of a small map are drawn, so that panning it builds nothing. */
function thingsLayer(things, inSight, { small, onVia, pickable, prompt = whyNot }, { box, pixel }, crowded) {
  const all = things.length <= MOST_DRAWN;
  const chosen = all
    ? things
    : [...inSight.filter((one) => one.closed), ...inSight.filter((one) => !one.closed)].slice(0, MOST_DRAWN);
  const drawn = small ? chosen.filter(({ kind }) => kind !== "place") : chosen;
  const prompts = drawn.map((thing) => !small && onVia && (pickable?.(thing) ?? true) && prompt(thing));
  const button = ({ state: now }, words) =>
    words && {
      role: "button",
      tabindex: drawn.length <= MOST_TAB_STOPS ? 0 : -1,
      "aria-label": now ? `${words} It is ${now}.` : words,
    };
  const stamp = [things, pixel, crowded, all || String(box), ...prompts];
  return layer("things", stamp, () =>
    drawn.map((thing, index) => shape(thing, pixel, crowded, button(thing, prompts[index]))),
  );
}

const robot = ({ robot: [x, y], radius = 0, heading }, pixel, small) =>
  svg(
    "g.robot.mover",
    { "data-key": `robot ${pixel}`, style: `transform: translate(${x}px, ${-y}px) scale(${pixel})` },
    svg("circle", { r: small ? 5 : Math.max(11, radius / pixel) }),
    heading !== undefined &&
      svg("path.nose", { d: "M8 0L-4 -5V5Z", transform: `rotate(${(-heading * 180) / Math.PI})` }),
  );
