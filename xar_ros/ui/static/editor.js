// The page of `xar edit`.

import { connect } from "./connection.js";
import { html, morph, submitting, svg } from "./dom.js";
import { mapOf } from "./drawings/building.js";
import { pin, pointsOf } from "./map/things.js";
import { viewport } from "./map/viewport.js";
import { memoized } from "./memo.js";

const TROUBLES = {
  lost: "There is no answer. Is xar edit still running?",
  expired: "This link has expired, because xar edit was started again. Open the one that it printed.",
};
const REACH_PIXELS = 6; // less than a visitor's, so that a point can be set beside a door
const HINT =
  "Click a place or a passage to change it. To add one, click the map: one point for a place, two for a door, more for an area.";
const page = { view: null, chosen: null, points: [], name: "", said: "", refused: false };

function update(changes) {
  Object.assign(page, changes);
  morph(
    document.getElementById("editor"),
    html("main", { id: "editor" }, page.view && toolbar(page), note(page), page.view && sheet(page)),
  );
}

const hear = (reply) => (reply.error ? refuse(reply.error) : begin({ view: reply, said: reply.said }));
const onTrouble = (trouble) => (trouble ? refuse(TROUBLES[trouble]) : update({ said: "", refused: false }));
const refuse = (said) => update({ said, refused: true });
const begin = (changes) => update({ chosen: null, points: [], name: "", said: "", refused: false, ...changes });
const note = ({ said, refused }) => html("p", { role: "status", class: refused && "refused" }, said || HINT);

function toolbar({ view, chosen, points, name }) {
  const idle = !chosen && !points.length;
  const button = (label, onclick, disabled) =>
    html("button", { type: "button", onclick, disabled, "data-key": label }, label);
  const onsubmit = submitting(() =>
    send(chosen ? { move: "rename", name: chosen, new: page.name } : { move: "add", name: page.name, points }),
  );
  return html(
    "form.edits",
    { onsubmit },
    html("h1", {}, view.file),
    html("input", {
      type: "text",
      "aria-label": "Name",
      placeholder: "Name",
      value: name,
      required: true,
      disabled: idle,
      oninput: ({ target }) => update({ name: target.value }),
    }),
    html(
      "button",
      { disabled: idle },
      chosen ? "Rename" : `Add ${["a place", "a place", "a door"][points.length] ?? "an area"}`,
    ),
    button("Remove", () => send({ move: "remove", name: chosen }), !chosen),
    button("Cancel", () => begin(), idle),
    button("Undo", () => send({ move: "undo" }), !view.undoable),
    button("Save", () => send({ move: "save" }), view.saved),
  );
}

// The room beside it tells the rest of a name such as "door of the lab".
const shortLabelled = memoized((things) =>
  things.map((thing) => ({ ...thing, label: thing.name.split(thing.kind === "place" ? " from the " : " of the ")[0] })),
);

function sheet({ view: { scene, world }, chosen, points }) {
  const map = mapOf(scene, world);
  const over = (pixel) => [
    svg("polygon.draft", { points: pointsOf(points) }),
    points.map((point) => pin(point, pixel, svg("circle.draft", { r: 4 }))),
  ];
  const onVia = (what) =>
    choose(
      Array.isArray(what) ? { points: [...points, what], name: chosen ? "" : page.name } : { chosen: what, name: what },
    );
  // While points are being set, a click on a thing is one more point.
  const picture = {
    asked: [chosen].filter(Boolean),
    onVia,
    pickable: () => !points.length,
    prompt: ({ name }) => `Change ${name}.`,
    reach: REACH_PIXELS,
  };
  return html(
    "div.card.stage",
    {},
    html("div.canvas", {}, viewport({ ...map, things: shortLabelled(map.things), over }, picture)),
  );
}

function choose(changes) {
  begin(changes);
  document.querySelector("input").select();
}

addEventListener("beforeunload", (event) => page.view?.saved === false && event.preventDefault());
const send = connect(hear, onTrouble);
