// The page of `xar edit`. The map is drawn in pixels from its upper left corner.

import { html, morph, pressable, svg } from "./dom.js";

const LEAST_PIXELS_A_METRE = 30;
const HINT = "Click a place or a passage to change it. To add one, click the map: one point for a place, two for a door, more for an area.";
const page = { view: null, chosen: null, points: [], name: "", said: "", refused: false };

function update(changes) {
  Object.assign(page, changes);
  morph(document.getElementById("editor"), html("div", { id: "editor" }, page.view && toolbar(page), note(page), page.view && sheet(page)));
}

async function send(edit) {
  const reply = await fetch("edit", { method: "POST", body: JSON.stringify(edit) })
    .then((response) => response.json())
    .catch(() => ({ error: "There is no answer. Is xar edit still running?" }));
  if (reply.error) update({ said: reply.error, refused: true });
  else begin({ view: reply, said: reply.said });
}

const begin = (changes) => update({ chosen: null, points: [], name: "", said: "", refused: false, ...changes });
const note = ({ said, refused }) => html("p", { role: "status", class: refused && "refused" }, said || HINT);

function toolbar({ view, chosen, points, name }) {
  const idle = !chosen && !points.length;
  const button = (label, onclick, disabled) => html("button", { type: "button", onclick, disabled, "data-key": label }, label);
  const onsubmit = (event) => {
    event.preventDefault();
    send(chosen ? { move: "rename", name: chosen, new: page.name } : { move: "add", name: page.name, points });
  };
  return html(
    "form",
    { onsubmit },
    html("h1", {}, view.file),
    html("input", { "aria-label": "Name", placeholder: "Name", value: name, required: true, disabled: idle, oninput: ({ target }) => update({ name: target.value }) }),
    html("button", { disabled: idle }, chosen ? "Rename" : `Add ${["a place", "a place", "a door"][points.length] ?? "an area"}`),
    button("Remove", () => send({ move: "remove", name: chosen }), !chosen),
    button("Cancel", () => begin(), idle),
    button("Undo", () => send({ move: "undo" }), !view.undoable),
    button("Save", () => send({ move: "save" }), view.saved),
  );
}

function sheet({ view: { scene, world }, chosen, points }) {
  const [[left, bottom], [right, top]] = scene.bounds;
  const scale = Math.max(LEAST_PIXELS_A_METRE, Math.min((innerWidth - 60) / (right - left), (innerHeight - 130) / (top - bottom)));
  const at = ([x, y]) => [(x - left) * scale, (top - y) * scale];
  const polygon = (kind, corners) => svg(`polygon.${kind}`, { points: corners.map(at).join(" ") });
  const dot = (kind, point) => svg(`circle.${kind}`, { cx: at(point)[0], cy: at(point)[1], r: 4 });
  const corners = ([low, high]) => [low, [high[0], low[1]], high, [low[0], high[1]]];
  // While points are being set, a click on a thing is one more point.
  const thing = (name, label, middle, shape) =>
    svg(
      "g",
      { "data-key": name, class: [world[name], name === chosen && "chosen"], ...pressable(name, !points.length && (() => choose({ chosen: name, name }))) },
      svg("title", {}, name),
      shape,
      svg("text", { x: at(middle)[0], y: at(middle)[1] - 10 }, label),
    );
  const onclick = ({ currentTarget, clientX, clientY }) => {
    const { x, y } = currentTarget.getBoundingClientRect();
    const point = [left + (clientX - x) / scale, top - (clientY - y) / scale].map((metres) => Number(metres.toFixed(2)));
    choose({ points: [...points, point], name: chosen ? "" : page.name });
  };
  const { url, corner, size, degrees } = scene.picture;
  const [width, height] = size.map((metres) => metres * scale);
  return html(
    "div.sheet",
    {},
    svg(
      "svg",
      { width: (right - left) * scale, height: (top - bottom) * scale, onclick },
      svg("image", { href: url, width, height, y: -height, preserveAspectRatio: "none", transform: `translate(${at(corner)}) rotate(${-degrees})` }),
      scene.passages.map(({ name, area, outline, centre }) => thing(name, name.split(" of the ")[0], centre, polygon("shape", outline ?? corners(area)))),
      scene.places.map((place) => thing(place.name, place.name.split(" from the ")[0], place.at, dot("shape", place.at))),
      polygon("draft", points),
      points.map((point) => dot("draft", point)),
    ),
  );
}

function choose(changes) {
  begin(changes);
  document.querySelector("input").select();
}

addEventListener("resize", () => update());
addEventListener("beforeunload", (event) => page.view?.saved === false && event.preventDefault());
send({ move: "show" });
