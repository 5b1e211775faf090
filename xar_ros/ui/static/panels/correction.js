// The dialog in which the person corrects the robot's own world.

import { html } from "../dom.js";
import { capital } from "../words.js";
import { moveButton } from "./parts.js";

const PREVIEW = [420, 280];

/** Open the dialog on what the person seems to believe. */
export function openCorrection(page) {
  const { robot, explanation } = page.view;
  page.change({ error: "", draft: { ...robot.world, ...Object.fromEntries(explanation?.differences ?? []) } });
}

export function correction(page) {
  const { draft, scene, drawing, view } = page;
  if (!draft || !view.robot) return null;
  const changes = Object.fromEntries(Object.entries(draft).filter(([name, value]) => value !== view.robot.world[name]));
  const close = () => page.change({ draft: null, error: "" });
  const field = ([name, values]) =>
    html(
      "label",
      { class: Object.hasOwn(changes, name) && "changed" },
      html("span", {}, drawing.feature?.(name) ?? capital(name), Object.hasOwn(changes, name) && html("small", {}, ` was ${view.robot.world[name]}`)),
      html(
        "select",
        { onchange: (event) => page.change({ error: "", draft: { ...draft, [name]: values[event.target.selectedIndex] } }) },
        values.map((value) => html("option", { selected: value === draft[name] }, String(value))),
      ),
    );
  const changed = Object.keys(changes).length > 0;
  return html(
    "dialog",
    { "aria-labelledby": "correction", onclose: close },
    html("h2", { id: "correction" }, "Tell me how it really is"),
    html("p", {}, "I will take your word for it, and show you a new plan before I move."),
    html("div.editor", {}, scene.kind !== "list" && drawing.draw(scene, { world: draft, small: scene.kind !== "doorkey", size: PREVIEW }), html("div.fields", {}, scene.features.map(field))),
    html("p.error", { role: "alert" }, page.error),
    html(
      "div.replies",
      {},
      moveButton({ ...page, may: (move) => changed && page.may(move) }, "primary", "correct", "yes", "Change the robot’s map", { world: changes }),
      html("button", { onclick: close }, "Cancel"),
    ),
  );
}
