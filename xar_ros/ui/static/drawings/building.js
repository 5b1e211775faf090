// A floor of a building, with its doors and places.
// index.js says what each export is for.

import { svg } from "../dom.js";
import { bearing, COMPASS, glyph, icon } from "../icons.js";
import { pin } from "../map/things.js";
import { floor, viewport } from "../map/viewport.js";
import { memoized } from "../memo.js";
import { sameRow } from "../words.js";

export const isMap = true;
export const hint = "If you would go another way, click a door or a place on the map to ask me why I don’t.";
export const heatNote = "The larger a dot, the likelier we differ there.";
export const legend = [
  ["robot", "Robot"],
  ["open", "Open"],
  ["closed", "Closed"],
];
export const marks = ["way", "mistake", "blocker", "changed"];
export const action = (name) => ({ label: `go ${name}`, icon: icon("arrow", bearing(name)) });
export const order = (names) => COMPASS.filter((name) => names.includes(name));
export const thing = (scene, group, world) => `${group} ${world[group]}`;

export const routeInput = {
  how: "Drag from the robot to the flag, or click points along the way.",
  gives: "line",
  picture: (scene, { start, drawn, add, replace }) => ({
    sketch: drawn.length ? [pointOf(start), ...drawn] : null,
    onLine: replace,
    onVia: (what) => add([Array.isArray(what) ? what : centreOf(scene, what)]),
    prompt: ({ spoken }) => `Go by ${spoken}`,
  }),
};

const pointOf = ({ x, y }) => [x, y];
const placeOf = (scene, wanted) => scene.places.find(({ name }) => name === wanted);
const centreOf = (scene, wanted) =>
  placeOf(scene, wanted)?.at ?? scene.passages.find(({ name }) => name === wanted).centre;

const thingsOf = memoized((scene, world) => [
  ...scene.passages.map((one) => ({
    ...one,
    kind: "passage",
    at: one.centre,
    state: world[one.name],
    closed: world[one.name] === "closed",
  })),
  ...scene.places.map((one) => ({ ...one, kind: "place" })),
]);

/** Return the floor alone, as a map for `viewport`. */
export const mapOf = (scene, world) => ({
  bounds: scene.bounds,
  ground: (pixel) => floor(scene.picture, pixel),
  things: thingsOf(scene, world),
});

/** Return the map of the floor, with the routes and the robot on it. */
export function draw(scene, picture) {
  const { world, plan, way, state, step } = picture;
  const selected = plan?.states[step] && !(state && sameRow(state, plan.states[step])) && plan.states[step];
  const ghost = (pixel) =>
    svg(
      "g.ghost",
      {},
      pin(
        pointOf(selected),
        pixel,
        svg("circle", { r: 12 }),
        plan.actions[step] && glyph("arrow", 0.66, bearing(plan.actions[step])),
      ),
    );
  const map = {
    ...mapOf(scene, world),
    lines: [
      way && { kind: "way", points: way.map(pointOf) },
      plan && { kind: plan.kind, points: plan.states.map(pointOf), steps: [...plan.actions.keys()] },
    ].filter(Boolean),
    robot: state && pointOf(state),
    radius: scene.radius,
    goal: placeOf(scene, plan?.goal)?.at ?? (Array.isArray(plan?.goal) ? plan.goal : null),
    over: (pixel) => selected && ghost(pixel),
  };
  const heat = picture.heat?.map(({ group, chance }) => ({ name: group, chance }));
  return viewport(map, { ...picture, heat });
}
