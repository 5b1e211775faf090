// The page of an observed robot. It asks for a view a few times a second, one request at a time.
// One unit of the drawing is one metre, and y is negated so that north is up.

import { connect } from "./connection.js";
import { html, morph, pressable, svg } from "./dom.js";
import { capital } from "./words.js";

const POLL_MILLISECONDS = 200;
const QUESTIONS = { stopped: "Why have you stopped?", slow: "Why so slow?", turned: "Why did you turn round?" };
const LEGEND = { robot: "Robot", "given-up": "Given up", obstacles: "Not on the map", keepout: "Keepout zone" };

const root = document.getElementById("page");
const page = { floor: null, view: null, duration: 0, time: 0, playing: false, asked: null, answer: "", notice: "" };
let question = null;
let sent = null;
let ticked = performance.now();

function poll() {
  const now = performance.now();
  if (page.playing) page.time = Math.min(page.duration, page.time + (now - ticked) / 1000);
  page.playing &&= page.time < page.duration;
  ticked = now;
  if (sent || (page.duration && page.view.time === page.time && !question)) return;
  try {
    send({ floor: page.floor?.number ?? 0, time: page.time, ...question });
    [sent, question] = [{ question }, null];
  } catch {
    // The connection is still opening.
  }
}

function hear({ error, answer, ...rest }) {
  if (sent.question) page.answer = answer ?? capital(error);
  else page.notice = capital(error ?? "");
  sent = null;
  change(rest);
}

function lose() {
  sent = null;
  // A restarted server numbers its floors anew.
  change({ notice: "The connection is lost. Trying again…", floor: page.floor && { ...page.floor, number: 0 } });
}

function ask(words, details, spot) {
  question = details;
  change({ asked: { words, spot }, answer: "", playing: false });
  poll();
}

const seek = (time) => change({ time: Math.min(time, page.duration), asked: null });

function clickFloor(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
  ask("Why not that way?", { not_by: [x, -y] }, [x, -y]);
}

function drawing({ picture, names, keepout }, { pose, route, given_up: givenUp, obstacles }) {
  const { url, corner: [left, bottom], size: [width, height] } = picture;
  const unit = Math.max(width, height) / 750;
  const pin = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${-y}) scale(${unit})` }, children);
  const line = (points, kind) => svg("polyline.route", { class: kind, points: points.map(([x, y]) => `${x},${-y}`).join(" ") });
  const named = ([name, at]) =>
    svg(
      "g.place",
      pressable(`Why not by ${name}?`, () => ask(`Why not by ${name}?`, { not_by: name }, at)),
      pin(at, svg("circle.target", { r: 14 }), svg("circle.dot", { r: 3 }), svg("text.label", { y: -13 }, name)),
    );
  return svg(
    "svg.drawing.building.pointable",
    { viewBox: `${left} ${-bottom - height} ${width} ${height}`, role: "group", "aria-label": "A map", onclick: clickFloor },
    svg("image", { href: url, x: left, y: -bottom - height, width, height, preserveAspectRatio: "none" }),
    svg("path.keepout", { d: keepout.map(([from, to, y]) => `M${from} ${-y}H${to}`).join("") }),
    line(givenUp, "given-up"),
    line(route),
    svg("path.obstacles", { d: obstacles.map(([x, y]) => `M${x} ${-y}h0`).join("") }),
    svg("g", {}, names.map(named)),
    svg("g.passive", {}, route.length > 0 && pin(route.at(-1), svg("circle.goal", { r: 9 }))),
    svg("g.passive", {}, page.asked?.spot && pin(page.asked.spot, svg("circle.ring", { r: 10 }))),
    svg("g.passive.robot", {}, pose && pin(pose, svg("circle", { r: 11 }), svg("path.nose", { d: "M8 0L-4 -5V5Z", transform: `rotate(${(-pose[2] * 180) / Math.PI})` }))),
  );
}

const player = () =>
  html(
    "div.controls",
    {},
    html(
      "div.stepper",
      {},
      html("button", { onclick: () => change({ playing: !page.playing, asked: null }) }, page.playing ? "Pause" : "Play"),
      html("input", { type: "range", "aria-label": "Time", max: page.duration, step: "any", value: page.time, oninput: ({ target }) => seek(Number(target.value)) }),
      html("span", {}, `${page.time.toFixed(1)} s`),
    ),
  );

const stage = () =>
  html(
    "section.card.stage",
    {},
    html("div.caption", {}, html("h2", {}, "My route"), html("ul.legend", {}, Object.entries(LEGEND).map(([kind, words]) => html("li", {}, html("i", { class: kind }), words)))),
    html("div.canvas", {}, drawing(page.floor, page.view)),
    page.duration > 0 && player(),
  );

const talk = () =>
  html(
    "section.card.talk",
    {},
    html(
      "div.speech",
      {},
      html("img", { src: "robot.svg", alt: "" }),
      html(
        "div",
        { "aria-live": "polite" },
        html("h2", {}, page.asked?.words ?? "Ask me why"),
        page.asked ? html("p.explanation", {}, page.answer || "…") : html("p", {}, "Click the map to ask me why I don’t go that way."),
      ),
    ),
    html("div.replies", {}, Object.entries(QUESTIONS).map(([why, words]) => html("button", { onclick: () => ask(words, { why }) }, words))),
  );

function timeline() {
  const { events, time: now } = page.view;
  // An event's time is rounded, and its cause may reach the costmap a moment later.
  const when = (time) => (page.duration ? html("button", { onclick: () => seek(time + 1) }, `${time.toFixed(0)} s`) : html("b", {}, `${(now - time).toFixed(0)} s ago`));
  const entries = (page.duration ? events : [...events].reverse()).map(({ time, text }) => html("li", {}, when(time), html("p", {}, text)));
  return html("div.aside", {}, html("section.card.timeline", {}, html("h2", {}, "What happened"), entries.length ? html("ol", {}, entries) : html("p.note", {}, "Nothing yet.")));
}

function change(changes) {
  Object.assign(page, changes);
  const header = html("header", {}, html("img", { src: "robot.svg", alt: "" }), html("h1", {}, "Ask the robot"));
  const notices = html("div.notices", { role: "status" }, page.notice && html("p", {}, page.notice));
  morph(root, html("div", { id: "page" }, header, notices, page.floor && html("main", {}, talk(), stage(), timeline())));
}

const send = connect(hear, lose);
setInterval(poll, POLL_MILLISECONDS);
change({});
