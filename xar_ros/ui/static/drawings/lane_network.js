// A lanes scene as the things on each level, worked out once; and which way a click on a lane means.

import { boxAround, middleOf } from "../map/camera.js";
import { memoized } from "../memo.js";

/** Say whether a name is only the number of a lane, as in "lane 12". */
export const isNumbered = (name) => /^lane \d/.test(name);

/** Return `nodes` and `levelsOf` by name, all `landmarks`, and each level's nodes, lanes and landmarks. */
export const networkOf = memoized(build);

function build(scene) {
  const nodes = scene.nodes.map(([name, x, y, level]) => ({ name, level, at: [x, y], links: [] }));
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const levels = scene.levels.map(() => ({ nodes: new Set(), lanes: [], landmarks: [] }));
  const pair = (from, to) => `${from.at} ${to.at} ${to.level}`;
  const driven = new Set(scene.lanes.filter((lane) => lane[3]).map(([, from, to]) => pair(nodes[from], nodes[to])));
  const drawn = new Set();
  for (const [name, start, end, own] of scene.lanes) {
    const [from, to] = [nodes[start], nodes[end]];
    const metres = Math.hypot(to.at[0] - from.at[0], to.at[1] - from.at[1]);
    from.links.push([to, metres]);
    to.links.push([from, metres]);
    if (from.level !== to.level || !metres || drawn.has(`${name} ${end} ${start}`)) continue;
    drawn.add(`${name} ${start} ${end}`); // both ways under one name are one thing
    const line = [from.at, to.at];
    const box = boxAround(line);
    const label = isNumbered(name) ? "" : name;
    levels[from.level].lanes.push({
      name,
      kind: "lane",
      label,
      level: from.level,
      line,
      box,
      at: middleOf(box),
      from,
      to,
      own,
      oneWay: own && !driven.has(pair(to, from)),
    });
    if (own) levels[from.level].nodes.add(from).add(to);
  }
  const shaped = (kind) => (one) => ({ ...one, kind, at: middleOf(boxAround(one.outline)) });
  const doorNames = new Set(scene.doors.map(({ name }) => name)); // a name that both have means the door
  const landmarks = [
    ...scene.lifts.flatMap((lift) => levels.map((_, level) => ({ ...lift, level }))).map(shaped("lift")),
    ...scene.doors.map(shaped("door")),
    ...scene.places
      .filter(({ name }) => !doorNames.has(name))
      .map((place) => ({
        ...place,
        kind: "place",
        at: byName.get(place.name).at,
        level: byName.get(place.name).level,
      })),
  ];
  const lanes = levels.flatMap((one) => one.lanes);
  const levelsOf = new Map();
  for (const one of landmarks) levels[one.level].landmarks.push(one);
  for (const { name, level } of [...landmarks, ...lanes])
    levelsOf.set(name, [...new Set(levelsOf.get(name)).add(level)]);
  return {
    nodes: byName,
    levelsOf,
    landmarks: [...landmarks, ...lanes],
    levels: levels.map((one) => ({ ...one, nodes: [...one.nodes] })),
  };
}

/** Return the metres from a node to all others, whichever way the lanes run. */
const metresFrom = memoized((origin) => {
  const metres = new Map([[origin, 0]]);
  const queue = new Set([origin]);
  for (const node of queue) {
    queue.delete(node);
    for (const [next, more] of node.links) {
      const sum = metres.get(node) + more;
      if (sum >= (metres.get(next) ?? Infinity) - 1e-6) continue;
      metres.set(next, sum);
      queue.add(next);
    }
  }
  return metres;
});

/**
 * Order lanes so that, of two on one line, a click finds the one that leads from start to goal.
 * A click takes the first of the things that are equally near, so both get the very same line.
 */
export function likelyFirst(lanes, start, goal) {
  const [before, after] = [start, goal].map((node) => (node ? metresFrom(node) : new Map()));
  const detour = (from, to) => (before.get(from) ?? 0) + (after.get(to) ?? 0);
  const rank = ({ from, to, own }) => (own ? 0 : 2) + (detour(from, to) > detour(to, from));
  const inOrder = (line) => line.toSorted((one, other) => one[0] - other[0] || one[1] - other[1]);
  return [0, 1, 2, 3]
    .flatMap((wanted) => lanes.filter((lane) => rank(lane) === wanted))
    .map(({ name, kind, label, level, at, box, line }) => ({ name, kind, label, level, at, box, line: inOrder(line) }));
}
