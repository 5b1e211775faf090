// The dialog in which the person corrects the robot's own map.

import { html } from "../dom.js";
import { capital, sameRow, unbroken } from "../words.js";
import { moveButton } from "./parts.js";

const PREVIEW = [420, 280];

/** Open the dialog on what the person seems to believe. */
export function openCorrection(page) {
  const { robot, explanation } = page.view;
  page.supposed = null;
  edit(page, { ...robot.world, ...Object.fromEntries(explanation?.differences ?? []) });
}

const changesIn = (draft, { robot }) => Object.fromEntries(Object.entries(draft).filter(([name, value]) => value !== robot.world[name]));

function edit(page, draft) {
  page.change({ error: "", draft });
  const changes = changesIn(draft, page.view);
  if (Object.keys(changes).length) page.suppose(changes);
}

/** Put the features that the last answer spoke of first, since a floor may have hundreds. */
function inOrder({ scene, view: { explanation: said } }) {
  const named = scene.bounds && said ? [said.subject, ...said.blockers, ...said.differences.map(([name]) => name)] : [];
  return [true, false].flatMap((first) => scene.features.filter(([name]) => named.includes(name) === first));
}

export function correction(page) {
  const { draft, scene, drawing, view, supposed } = page;
  if (!draft || !view.robot) return null;
  const changes = changesIn(draft, view);
  const answered = supposed?.said && sameRow(changes, supposed.world) && sameRow(supposed.world, changes);
  const close = () => page.change({ draft: null, error: "" });
  const field = ([name, values]) =>
    html(
      "label",
      { class: Object.hasOwn(changes, name) && "changed" },
      html("span", {}, drawing.feature?.(name) ?? capital(name), Object.hasOwn(changes, name) && html("small", {}, ` was ${view.robot.world[name]}`)),
      html(
        "select",
        { onchange: (event) => edit(page, { ...draft, [name]: values[event.target.selectedIndex] }) },
        values.map((value) => html("option", { selected: value === draft[name] }, String(value))),
      ),
    );
  const changed = Object.keys(changes).length > 0;
  return html(
    "dialog",
    { "aria-labelledby": "correction", onclose: close },
    html("h2", { id: "correction" }, "Tell me how it really is"),
    html("p", {}, "I will take your word for it, and show you a new plan before I move."),
    html("div.editor", {}, scene.kind !== "list" && drawing.draw(scene, { world: draft, small: scene.kind !== "doorkey", size: PREVIEW }), html("div.fields", {}, inOrder(page).map(field))),
    html("p.supposed", { "aria-live": "polite" }, answered && unbroken(supposed.said)),
    html("p.error", { role: "alert" }, page.error),
    html(
      "div.replies",
      {},
      moveButton({ ...page, may: (move) => changed && page.may(move) }, "primary", "correct", "yes", "Change the robot’s map", { world: changes }),
      html("button", { onclick: close }, "Cancel"),
    ),
  );
}
