// Correcting the robot's own map, and the list of what has been corrected.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { matching } from "../map/search.js";
import { capital, condition, count, featureOf, reworded, sameRow, unbroken } from "../words.js";
import { moveButton } from "./parts.js";

const MOST_FIELDS = 30;

/** Begin a correction with some `changes`; by default those that the person seems to believe. */
export function openCorrection(page, changes = Object.fromEntries(page.view.explanation?.differences ?? [])) {
  Object.assign(page, { supposed: null, tool: "", filter: "" });
  edit(page, changes);
}

/** The draft holds only what the person has touched, so it undoes nobody else's change. */
const changesIn = ({ draft, scene, view }) =>
  Object.fromEntries(
    Object.entries(draft).filter(([name, value]) => featureOf(scene, name) && value !== view.robot.world[name]),
  );

function edit(page, draft) {
  page.change({ error: "", draft });
  if (Object.keys(changesIn(page)).length) page.suppose(changesIn(page));
}

/** Return what the large picture shows meanwhile: the draft, in which a click changes a door. */
export function correctionPicture(page) {
  const { draft, scene, drawing, view } = page;
  const world = { ...view.robot.world, ...draft };
  const onVia = (name) => {
    const values = featureOf(scene, name)?.values;
    if (values) edit(page, { ...draft, [name]: values[(values.indexOf(world[name]) + 1) % values.length] });
  };
  const plain = { marked: [], asked: [], blockers: [], named: [], way: null, spot: null, onStep: null, onAction: null };
  const instruction = drawing.isMap && "Click a door to change it.";
  return {
    ...plain,
    world,
    instruction,
    changed: Object.keys(changesIn(page)),
    onVia,
    pickable: ({ name }) => Boolean(featureOf(scene, name)),
    prompt: ({ spoken }) => `Change ${spoken}.`,
  };
}

/** Put the features that are changed or were just spoken of first, since a floor may have hundreds. */
function fields({ scene, drawing, draft, filter, view: { explanation: said } }) {
  if (filter.trim()) return matching(scene.features, filter);
  const first = [
    ...(drawing.isMap ? (said?.named ?? []) : []),
    ...(scene.features.length > MOST_FIELDS ? Object.keys(draft) : []),
  ];
  return [true, false].flatMap((wanted) => scene.features.filter(({ name }) => first.includes(name) === wanted));
}

/** Return the panel in which the person corrects the map. */
export function correction(page) {
  const { draft, scene, view, supposed } = page;
  const changes = changesIn(page);
  const changed = Object.keys(changes).length > 0;
  const answered = supposed && sameRow(changes, supposed.world) && sameRow(supposed.world, changes);
  const field = (feature) => {
    const { name, values, conditions, thing } = feature;
    const was = view.robot.world[name];
    return html(
      "label",
      { "data-key": name, class: Object.hasOwn(changes, name) && "changed" },
      html(
        "span",
        {},
        capital(thing),
        Object.hasOwn(changes, name) && html("small", {}, ` was ${condition(feature, was)}`),
      ),
      html(
        "select",
        { onchange: (event) => edit(page, { ...draft, [name]: values[event.target.selectedIndex] }) },
        values.map((value, index) => html("option", { selected: value === (changes[name] ?? was) }, conditions[index])),
      ),
    );
  };
  const many = scene.features.length > MOST_FIELDS;
  return html(
    "section.card.correction",
    { "data-key": "correction", "aria-labelledby": "correction" },
    html("h2", { id: "correction", tabindex: -1, "data-focus": true }, "Tell me how it really is"),
    html("p.note", {}, "I will take your word for it, and show you a new plan before I move."),
    many &&
      html("input", {
        type: "search",
        "aria-label": "Find what to change",
        placeholder: `Find one of ${scene.features.length}`,
        value: page.filter,
        oninput: ({ target }) => page.change({ filter: target.value }),
      }),
    html("div.fields", {}, fields(page).slice(0, MOST_FIELDS).map(field)),
    html(
      "p.supposed",
      { "aria-live": "polite" },
      answered && unbroken(reworded(page, supposed.said || supposed.error)),
    ),
    html("p.error", { role: "alert" }, page.error),
    html(
      "div.replies",
      {},
      moveButton(
        { ...page, may: (move) => changed && page.may(move) },
        "primary",
        "correct",
        "yes",
        "Change the robot’s map",
        { world: changes },
      ),
      html("button", { onclick: () => page.change({ draft: null, error: "" }) }, "Cancel"),
    ),
  );
}

/** Return the panel that lists the corrections that still hold, whoever made them, or null. */
export function corrections(page) {
  const { corrections: made, moves } = page.view;
  if (!made?.length) return null;
  const entry = ({ text, was }) =>
    html(
      "li",
      { "data-key": text },
      html("span", {}, text),
      moves.includes("correct") &&
        html(
          "button",
          {
            disabled: !page.may("correct"),
            "aria-label": `Take back: ${text}`,
            onclick: (event) => page.move("correct", { world: was }, event),
          },
          icon("undo"),
          "Take back",
        ),
    );
  return html(
    "section.card.corrections",
    { "data-key": "corrections", "aria-labelledby": "corrections" },
    html("h2", { id: "corrections" }, `${count(made.length, "change")} to my map`),
    html("ul", { tabindex: 0 }, made.map(entry)),
  );
}
