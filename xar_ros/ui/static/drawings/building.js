// A floor of a building, with its doors and places.

import { svg } from "../dom.js";
import { glyph, icon } from "../icons.js";
import { pin } from "../map/things.js";
import { floor, viewport } from "../map/viewport.js";
import { sameRow } from "../words.js";

const COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

export const hint = "If you would go another way, click a door or a place on the map to ask me why I don’t.";
export const heatNote = "The larger a dot, the likelier we differ there.";
export const legend = [["robot", "Robot"], ["open", "Open"], ["closed", "Closed"]];
export const action = (name) => ({ label: `go ${name}`, icon: icon("arrow", 45 * COMPASS.indexOf(name)) });
export const order = (names) => COMPASS.filter((name) => names.includes(name));
export const thing = (scene, group, world) => `${group} ${world[group]}`;

const pointOf = ({ x, y }) => [x, y];

/** Return the floor alone, as a map for `viewport`. */
export const mapOf = (scene, world) => ({
  bounds: scene.bounds,
  ground: (pixel) => floor(scene.picture, pixel),
  things: [
    ...scene.passages.map((one) => ({ ...one, kind: "passage", at: one.centre, state: world[one.name], closed: world[one.name] === "closed" })),
    ...scene.places.map((one) => ({ ...one, kind: "place" })),
  ],
});

export function draw(scene, picture) {
  const { world, plan, way, state, step } = picture;
  const selected = plan?.states[step] && !(state && sameRow(state, plan.states[step])) && plan.states[step];
  const ghost = (pixel) => svg("g.ghost", {}, pin(pointOf(selected), pixel, svg("circle", { r: 12 }), plan.actions[step] && glyph("arrow", 0.66, 45 * COMPASS.indexOf(plan.actions[step]))));
  const map = {
    ...mapOf(scene, world),
    lines: [way && { kind: "way", points: way.map(pointOf) }, plan && { kind: plan.kind, points: plan.states.map(pointOf), steps: [...plan.actions.keys()] }].filter(Boolean),
    robot: state && pointOf(state),
    radius: scene.radius,
    goal: scene.places.find(({ name }) => name === plan?.goal)?.at ?? (Array.isArray(plan?.goal) ? plan.goal : null),
    over: (pixel) => selected && ghost(pixel),
  };
  const heat = picture.heat?.map(({ group, chance }) => ({ name: group, chance }));
  return viewport(map, { ...picture, heat });
}
