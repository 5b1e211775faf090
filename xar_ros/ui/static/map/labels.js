// Names on a map. They keep their size at any zoom, and one that finds no room is left out.

import { svg } from "../dom.js";
import { overlap } from "./camera.js";
import { halvesOf, pin } from "./things.js";

const CONTROLS_PIXELS = [100, 52]; // the corner with the zoom buttons
const SPACING_PIXELS = 22; // between the labels of a crowded map
const MARKER_PIXELS = 12;
const CELL_PIXELS = 64;
const MOST_CLOSE = 40;
const MOST_TRIED = 400;

const around = ([x, y], halfWidth, halfHeight) => [
  [x - halfWidth, y - halfHeight],
  [x + halfWidth, y + halfHeight],
];

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), {
  font: "600 12px Inter, system-ui, sans-serif",
});
const widths = new Map();
const widthOf = (text) => widths.get(text) ?? widths.set(text, ruler.measureText(text).width).get(text);

/** Boxes in pixels, kept in a grid so that a look for free room is quick. */
function boxes() {
  const cells = new Map();
  function cellsOf([low, high]) {
    const found = [];
    for (let x = Math.floor(low[0] / CELL_PIXELS); x * CELL_PIXELS <= high[0]; x++) {
      for (let y = Math.floor(low[1] / CELL_PIXELS); y * CELL_PIXELS <= high[1]; y++) found.push(x * 4096 + y);
    }
    return found;
  }
  return {
    add: (box) => cellsOf(box).forEach((cell) => cells.get(cell)?.push(box) ?? cells.set(cell, [box])),
    meet: (box) => cellsOf(box).some((cell) => cells.get(cell)?.some((other) => overlap(box, other))),
  };
}

/**
 * Return the labels of the `things` in sight of a camera.
 *
 * Each of `tags`, [thing, mark, text], is always shown, and so is a place under one of the `markers`
 * of robot and goal. Then come other places, closed passages and open ones, for as long as there is
 * room. Labels keep off the points `travelled` where they can, and off the side of the `controls`.
 */
export function labels({ box: sight, pixel }, things, { tags, markers, travelled, crowded, controls }) {
  const onScreen = ([x, y]) => [(x - sight[0][0]) / pixel, (sight[1][1] - y) / pixel];
  const [width, height] = onScreen([sight[1][0], sight[0][1]]);
  const [shapes, texts, routes] = [boxes(), boxes(), boxes()];
  const underMarkers = new Set(
    markers.flatMap(([x, y]) =>
      things.filter(({ at }) => (x - at[0]) ** 2 + (y - at[1]) ** 2 < (MARKER_PIXELS * pixel) ** 2),
    ),
  );
  const covered = (thing) => underMarkers.has(thing);
  const rank = (thing) => (thing.kind === "place" ? -covered(thing) : thing.closed ? 1 : 2);
  const least = (thing) => (covered(thing) ? MARKER_PIXELS + 2 : thing.closed && !crowded ? 8 : 0);
  const reach = (thing, grow) =>
    halvesOf(thing, pixel).map((half) => Math.min(Math.max(half + grow, least(thing) + 2), width));
  for (const point of markers) shapes.add(around(onScreen(point), MARKER_PIXELS - 2, MARKER_PIXELS - 2));
  for (const thing of things) {
    const [halfWidth, halfHeight] = reach(thing, 0);
    shapes.add(around(onScreen(thing.at), halfWidth - 1, halfHeight - 1));
  }
  for (const [thing] of tags) texts.add(around(onScreen(thing.at), ...reach(thing, 8).map((half) => half - 2)));
  texts.add(around([controls === "left" ? 0 : width, height], ...CONTROLS_PIXELS));
  for (const point of travelled) routes.add(around(onScreen(point), 3, 3));

  /** Return one label on a side of its thing that has room, or null if none has. */
  function label(thing, text, mark) {
    const [x, y] = onScreen(thing.at);
    if (!mark && rank(thing) >= 0 && texts.meet(around([x, y], 0, 0))) return null;
    const [half, tall] = [widthOf(text) / 2 + (mark ? 8 : 2), mark ? 10 : 7];
    const [clearX, clearY] = reach(thing, mark ? 10 : 3);
    const stacked = (far) =>
      [0, -half, half].flatMap((dx) => [
        [dx, clearY + tall + far],
        [dx, -clearY - tall - far],
      ]);
    const beside = [
      [clearX + half, 0],
      [-clearX - half, 0],
    ];
    const near = clearY > clearX ? [...beside, ...stacked(0)] : [...stacked(0), ...beside]; // a door's wall runs along it
    const boxAt = ([dx, dy]) => around([x + dx, y + dy], half, tall);
    const inSight = ([low, high]) => low[0] >= 0 && low[1] >= 0 && high[0] <= width && high[1] <= height;
    const free = (sides) => sides.filter((side) => inSight(boxAt(side)) && !texts.meet(boxAt(side)));
    const open = free(crowded && !mark && !covered(thing) ? near.slice(0, 2) : near).filter(
      (side) => !shapes.meet(boxAt(side)),
    );
    const forced = () => free([...near, ...stacked(22), ...stacked(44)])[0] ?? near[0];
    const side = open.find((one) => !routes.meet(boxAt(one))) ?? open[0] ?? ((mark || rank(thing) < 0) && forced());
    if (!side) return null;
    const spacing = crowded && !mark && things.length > MOST_CLOSE ? SPACING_PIXELS : 0;
    texts.add(around([x + side[0], y + side[1]], half + spacing, tall + spacing));
    const tag =
      mark && svg("rect.tag", { x: side[0] - half, y: side[1] - tall, width: 2 * half, height: 2 * tall, rx: tall });
    return svg(
      "g",
      { "data-key": `label ${thing.name}`, class: mark || thing.kind },
      pin(thing.at, pixel, tag, svg("text.label", { x: side[0], y: side[1] }, text)),
    );
  }

  const tagged = new Set(tags.map(([{ name }]) => name));
  const others = things
    .filter((thing) => !tagged.has(thing.name) && thing.label !== "" && !(crowded && rank(thing) > 0))
    .sort((one, other) => rank(one) - rank(other));
  const first = tags.map(([thing, mark, text]) => label(thing, text, mark));
  return [others.slice(0, MOST_TRIED).map((thing) => label(thing, thing.label ?? thing.name)), first];
}
