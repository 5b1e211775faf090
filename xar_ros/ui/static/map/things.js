// The named things on a map: their shapes, their marks, and which one a click means.
//
// A thing has a `name`, a `kind` ("place" or "passage") and the point that it is `at`. It may have:
// `spoken`, its name in a sentence; a shorter `label`; its `state` in a word, and whether it is
// `closed`; and a shape, which is a box (`area`), a polygon (`outline`) or a `line`. The last two
// come quicker with the `box` around them.

import { svg } from "../dom.js";
import { glyph } from "../icons.js";
import { boxAround, middleOf } from "./camera.js";

const LEAST_PIXELS = 7;
const PLACE_PIXELS = 4;
const RING_PIXELS = 8;

/**
 * Return a group whose children are drawn in pixels around a point, so that they keep their size at any zoom.
 * Here and below, `pixel` is the metres that one pixel spans.
 */
export const pin = ([x, y], pixel, ...children) =>
  svg("g", { transform: `translate(${x} ${-y}) scale(${pixel})` }, children);

/** Return points as the attribute `points` of SVG, whose y runs downwards. */
export const pointsOf = (points) => points.map(([x, y]) => `${x},${-y}`).join(" ");

/** Return the box around a thing. */
export const boxOf = ({ at, area, box, outline, line }) => area ?? box ?? boxAround(outline ?? line ?? [at]);

/** Return how many pixels a thing reaches to each side of its point. A line leaves room for a label. */
export function halvesOf(thing, pixel) {
  if (!thing.area && !thing.outline) return [PLACE_PIXELS, PLACE_PIXELS];
  const [low, high] = boxOf(thing);
  return [0, 1].map((axis) => Math.max((high[axis] - low[axis]) / pixel, LEAST_PIXELS) / 2);
}

function frame(kind, thing, pixel, grow, rx) {
  const [x, y] = halvesOf(thing, pixel).map((half) => half + grow);
  return pin(
    thing.line ? thing.at : middleOf(boxOf(thing)),
    pixel,
    svg(`rect.${kind}`, { x: -x, y: -y, width: 2 * x, height: 2 * y, rx }),
  );
}

/** Return the element of a thing, with more `properties`. Where the map is `crowded`, its signs are smaller. */
export function shape(thing, pixel, crowded, properties) {
  const { name, kind, at, area, outline, line, closed } = thing;
  const body =
    (outline && svg("polygon.leaf", { points: pointsOf(outline) })) ||
    (line && svg("polyline.leaf", { points: pointsOf(line) })) ||
    (area ? frame("leaf", thing, pixel, 0, 2) : pin(at, pixel, svg("circle.dot", { r: crowded ? 2.5 : PLACE_PIXELS })));
  const sign = closed && pin(at, pixel * (crowded ? 0.6 : 1), svg("circle.barred", { r: 8 }), glyph("close", 0.5));
  return svg("g.thing", { "data-key": name, class: [kind, closed ? "closed" : "open"], ...properties }, body, sign);
}

/** Return the ring that makes a thing stand out. `mark` is one of those that `marksOf` gives. */
export const ring = (thing, pixel, mark, grow = RING_PIXELS) =>
  svg(
    "g.mark",
    { "data-key": `${mark} ${thing.name}`, class: mark },
    thing.line && svg("polyline.ring", { points: pointsOf(thing.line) }),
    frame("ring", thing, pixel, grow, grow + PLACE_PIXELS),
  );

/** Return a Map from each name that stands out in a picture to its mark, the most important first. */
export function marksOf({ marked, blockers, asked, named, changed }) {
  const marks = new Map();
  for (const [mark, names] of Object.entries({ mistake: marked, blocker: blockers, asked, named, changed })) {
    for (const name of names ?? []) if (!marks.has(name)) marks.set(name, mark);
  }
  return marks;
}

function toSegment([x, y], [x1, y1], [x2, y2]) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const share = Math.min(1, Math.max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x1 + share * dx - x, y1 + share * dy - y);
}

/** Return the metres from a point to each piece of a line. */
export const toPieces = (point, line) => line.slice(1).map((end, index) => toSegment(point, line[index], end));

function distance(point, thing) {
  const { outline, line } = thing;
  if (line) return Math.min(...toPieces(point, line));
  if (outline) {
    const [x, y] = point;
    const crossings = outline.filter(([x1, y1], index) => {
      const [x2, y2] = outline.at(index - 1);
      return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
    });
    return crossings.length % 2 ? 0 : Math.min(...toPieces(point, [...outline, outline[0]]));
  }
  const [low, high] = boxOf(thing);
  return Math.hypot(...[0, 1].map((axis) => Math.max(0, low[axis] - point[axis], point[axis] - high[axis])));
}

/** Return the thing nearest to a point, if one is within `reach` pixels. A place's dot lies on top. */
export function nearest(things, point, pixel, reach) {
  let [best, least] = [null, reach];
  for (const thing of things) {
    const pixels = distance(point, thing) / pixel - (thing.kind === "place" ? PLACE_PIXELS : 0);
    if (pixels < least) [best, least] = [thing, pixels];
  }
  return best;
}
