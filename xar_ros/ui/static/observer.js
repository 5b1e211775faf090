// The page of an observed robot. It asks for a view a few times a second, one request at a time.

import { connect, TROUBLES } from "./connection.js";
import { html, layer, lazily, morph, svg } from "./dom.js";
import * as lanes from "./drawings/lanes.js";
import { memoized } from "./memo.js";
import { floor, viewport } from "./map/viewport.js";
import {
  conversation,
  followConversation,
  personSays,
  robotAnswers,
  robotSays,
  textBox,
} from "./panels/conversation.js";
import { legendOf, noticeBar, titleBar } from "./panels/parts.js";
import { capital, whyNot } from "./words.js";

const POLL_MILLISECONDS = 200;
const MOST_EXCHANGES = 50;
const QUESTIONS = { stopped: "Why have you stopped?", slow: "Why so slow?", turned: "Why did you turn round?" };
const LEGEND = { robot: "Robot", "given-up": "Given up", obstacles: "Not on the map", keepout: "Keepout zone" };

const root = document.getElementById("page");
const page = {
  floor: null,
  view: null,
  events: [],
  robot: "",
  duration: 0,
  time: 0,
  playing: false,
  exchanges: [],
  asked: null,
  typed: "",
  notice: "",
  trouble: "",
  operator: false,
};
const visitor = Math.floor(Math.random() * 2 ** 31);
let question = null; // the one that has yet to be sent
let sent = null; // the request that awaits its reply
let ticked = performance.now();

function poll() {
  const now = performance.now();
  if (page.playing) page.time = Math.min(page.duration, page.time + (now - ticked) / 1000);
  page.playing &&= page.time < page.duration;
  ticked = now;
  if (sent || (page.duration && page.view.time === page.time && !question)) return;
  if (send({ floor: page.floor?.number ?? 0, time: page.time, robot: page.robot, visitor, ...question?.details }))
    [sent, question] = [{ question }, null];
}

function hear({ error, answer: said, ...rest }) {
  if (sent?.question) sent.question.said = said ?? { text: capital(error) };
  else page.notice = capital(error ?? "");
  sent = null;
  change(rest);
  if (question) poll();
}

function onTrouble(trouble) {
  if (trouble) [sent, question] = [null, null];
  // A restarted server numbers its floors anew.
  change({ trouble, floor: page.floor && { ...page.floor, number: 0 } });
}

function ask(words, details) {
  if (page.trouble) return;
  question = { words, details, id: performance.now() };
  change({ asked: question, exchanges: [...page.exchanges, question].slice(-MOST_EXCHANGES), playing: false });
  poll();
}

const seek = (time) => change({ time: Math.min(time, page.duration), asked: null });

const placesOf = memoized((names) => names.map(([name, at]) => ({ name, at, kind: "place" })));

/** Draw a Nav2 robot on its map. */
function drawingOfFloor({ picture, names, keepout }, { pose, route, given_up: givenUp, obstacles }) {
  const { corner, size } = picture;
  const { details, said } = page.asked ?? {};
  const map = {
    bounds: [corner, corner.map((side, axis) => side + size[axis])],
    things: placesOf(names),
    ground: (pixel) => [
      floor(picture, pixel),
      layer("keepout", [keepout], () => [
        svg("path.keepout", { d: keepout.map(([from, to, y]) => `M${from} ${-y}H${to}`).join("") }),
      ]),
      svg("path.obstacles", { d: obstacles.map(([x, y]) => `M${x} ${-y}h0`).join("") }),
    ],
    lines: [
      { kind: "given-up", points: givenUp },
      { kind: "robot", points: route },
    ],
    robot: pose?.slice(0, 2),
    heading: pose?.[2],
    goal: route.at(-1),
  };
  const onVia = (what) =>
    ask(Array.isArray(what) ? "Why not that way?" : whyNot({ name: what, kind: "place" }), { not_by: what });
  return viewport(map, {
    onVia,
    spot: details?.not_by,
    asked: [said?.subject].filter(Boolean),
    blockers: said?.blockers,
    named: said?.named,
  });
}

/** Draw a robot on lanes, with a choice of the robot where there are several. */
function drawingOfLanes({ scene }, { picture, names, robot }) {
  const { said } = page.asked ?? {};
  const choose = ({ target }) => change({ robot: target.value, asked: null });
  const tools =
    names.length > 1 &&
    html(
      "label",
      {},
      "Robot ",
      html(
        "select",
        { onchange: choose },
        names.map((name) => html("option", { value: name, selected: name === (page.robot || robot) }, name)),
      ),
    );
  const onVia = (name) => ask(lanes.question(scene, name), { not_by: name });
  return lanes.draw(scene, {
    ...picture,
    tools,
    onVia,
    asked: [said?.subject].filter(Boolean),
    blockers: said?.blockers,
    way: said?.way?.length ? said.way : null,
  });
}

const player = () =>
  html(
    "div.controls",
    {},
    html(
      "div.stepper",
      {},
      html(
        "button",
        { onclick: () => change({ playing: !page.playing, asked: null }) },
        page.playing ? "Pause" : "Play",
      ),
      html("input", {
        type: "range",
        "aria-label": "Time",
        max: page.duration,
        step: "any",
        value: page.time,
        oninput: ({ target }) => seek(Number(target.value)),
      }),
      html("span", {}, `${page.time.toFixed(1)} s`),
    ),
  );

const stage = () =>
  html(
    "section.card.stage",
    {},
    html("div.caption", {}, html("h2", {}, "My route")),
    html("div.canvas", {}, (page.floor.scene ? drawingOfLanes : drawingOfFloor)(page.floor, page.view)),
    html("div.footer", {}, legendOf(page.floor.scene ? lanes.legend : Object.entries(LEGEND))),
    page.duration > 0 && player(),
  );

function talk() {
  const opening = robotSays(
    "opening",
    html("h2", {}, "Ask me why"),
    html("p", {}, "Type a question, or click the map to ask me why I don’t go that way."),
  );
  const exchange = (one) => [
    personSays(one.id, one.words),
    one.said && robotAnswers(one.id, one.said.text, one === page.asked),
  ];
  const replies = Object.entries(QUESTIONS).map(([why, words]) =>
    html("button", { disabled: Boolean(page.trouble), onclick: () => ask(words, { why }) }, words),
  );
  const choices = page.asked?.said?.choices?.map((text) =>
    html("button", { onclick: () => ask(text, { text }) }, capital(text)),
  );
  const submit = (text) => {
    page.typed = "";
    ask(text, { text });
  };
  const box = textBox({
    typed: page.typed,
    example: "Where are you going?",
    enabled: !page.trouble,
    type: (typed) => (page.typed = typed),
    ask: submit,
  });
  return conversation({
    lines: [opening, page.exchanges.map(exchange)],
    replies: choices?.length ? choices : replies,
    box,
  });
}

function timeline() {
  const { events, duration } = page;
  const now = duration ? 0 : page.view.time;
  // An event's time is rounded, and its cause may reach the costmap a moment later.
  const when = (time) =>
    duration
      ? html("button", { onclick: () => seek(time + 1) }, `${time.toFixed(0)} s`)
      : html("b", {}, `${(now - time).toFixed(0)} s ago`);
  const entries = () =>
    (duration ? events : [...events].reverse()).map(({ time, text }) =>
      html("li", {}, when(time), html("p", {}, text)),
    );
  return html(
    "section.card.timeline",
    { tabindex: 0, "aria-label": "What happened" },
    html("h2", {}, "What happened"),
    events.length ? lazily(html("ol"), [events, now], entries) : html("p.note", {}, "Nothing yet."),
  );
}

function change(changes) {
  Object.assign(page, changes);
  const notices = noticeBar([TROUBLES[page.trouble] ?? page.notice]);
  morph(
    root,
    html(
      "div",
      { id: "page", class: page.trouble && "offline" },
      titleBar("Ask the robot", page.operator && html("span.pill", {}, "Operator’s view")),
      notices,
      page.floor && html("main", {}, stage(), html("div.side", {}, talk(), timeline())),
    ),
  );
  followConversation();
}

const send = connect(hear, onTrouble);
setInterval(poll, POLL_MILLISECONDS);
change({});
