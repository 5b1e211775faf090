// Small helpers for phrases and for comparing states and worlds.

import { memoized } from "./memo.js";

const PREPOSITIONS = { place: "by ", door: "through " };

/** Return a text with its first letter in capitals. */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Return a name with spaces for its underscores. */
export const spaced = (name) => name.replaceAll("_", " ");

/** Return a number with its noun, as in "1 step" and "2 steps". */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Return a probability as a percentage, which says 0% and 100% only if it is certain. */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance > 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** Return a text in which no line break can come between a number and its "m". */
export const unbroken = (text) => text.replace(/(\d) (?=m\b)/g, "$1\u00a0");

/** Return a sentence of the robot's in words that a person can find on the page's picture. */
export const reworded = ({ drawing, scene }, text) => drawing.reword?.(text, scene) ?? text;

/** Say whether the state or world `other` has all the values of `one`. */
export const sameRow = (one, other) => Object.keys(one).every((name) => one[name] === other[name]);

/** Return the things, such as "key", that some changed values make otherwise than in a world. */
export const groupsUnlike = (scene, world, changes) =>
  scene.groups
    .filter(([, names]) => names.some((name) => Object.hasOwn(changes, name) && changes[name] !== world[name]))
    .map(([group]) => group);

const featuresByName = memoized((scene) => new Map(scene.features.map((feature) => [feature.name, feature])));

/** Return a scene's feature of that name, or undefined. */
export const featureOf = (scene, name) => featuresByName(scene).get(name);

/** Return a feature's value in words, as in "in column 2". */
export const condition = ({ values, conditions }, value) => conditions[values.indexOf(value)];

/** Return the name of a passage or a place as it stands in a sentence. */
export const spoken = (scene, wanted) =>
  scene.places?.find(({ name }) => name === wanted)?.spoken ?? featureOf(scene, wanted)?.thing ?? wanted;

/** Return the question that a click on a thing of a map asks. */
export const whyNot = ({ kind, name, spoken }) => `Why not ${PREPOSITIONS[kind] ?? ""}${spoken ?? name}?`;
