// Small helpers for phrases and for comparing states and worlds.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const spaced = (name) => name.replaceAll("_", " ");

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance > 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** Keep a number on one line with its unit. */
export const unbroken = (text) => text.replace(/(\d) (?=m\b)/g, "$1\u00a0");

/** Put a sentence of the robot's in words that a person can find on the page's picture. */
export const reworded = ({ drawing, scene }, text) => drawing.reword?.(text, scene) ?? text;

export const sameRow = (one, other) => Object.keys(one).every((name) => one[name] === other[name]);

/** Return the things (such as "key") in which two worlds differ. */
export const differing = (scene, one, other) =>
  scene.groups
    .filter(([, names]) => names.some((name) => one[name] !== other[name]))
    .map(([group]) => group);

export const featureOf = (scene, name) => scene.features.find((feature) => feature.name === name);

/** Say a feature's value in words, as in "in column 2". */
export const condition = ({ values, conditions }, value) => conditions[values.indexOf(value)];

/** Name a passage or a place as it stands in a sentence. */
export const spoken = (scene, wanted) => scene.places?.find(({ name }) => name === wanted)?.spoken ?? featureOf(scene, wanted)?.thing ?? wanted;
