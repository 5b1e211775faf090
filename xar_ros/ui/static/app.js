// The page's state, and redrawing. The dialogue itself lives in the nodes: each message from the
// server holds the whole view, so a reload or a second tab shows the same.

import { connect } from "./connection.js";
import { html, morph } from "./dom.js";
import { drawingOf } from "./drawings/index.js";
import { correction } from "./panels/correction.js";
import { game } from "./panels/game.js";
import { header, notices, toast } from "./panels/header.js";
import { mind, remarks } from "./panels/mind.js";
import { stage } from "./panels/stage.js";
import { between, experimenter } from "./panels/study.js";
import { talk } from "./panels/talk.js";
import { waiting } from "./panels/waiting.js";
import { capital, sameRow } from "./words.js";

const SLOW_MILLISECONDS = 100;

const root = document.getElementById("page");

const page = {
  view: { phase: "waiting", moves: [] },
  scene: null,
  drawing: null,
  step: 0,
  size: [640, 480],
  zoom: 1,
  draft: null,
  supposed: null,
  error: "",
  shape: null,
  pending: null,
  lost: false,

  may: (move) => !page.lost && page.view.moves.includes(move),

  change(changes) {
    Object.assign(page, changes);
    redraw();
  },

  select(step) {
    const onStep = document.activeElement.matches("[aria-current=step]");
    page.change({ step: Math.max(0, Math.min(step, page.view.plan.actions.length)) });
    if (onStep) root.querySelector(".stage [aria-current=step]")?.focus();
    root.querySelector(".list [aria-current=step]")?.scrollIntoView({ block: "nearest" });
  },

  move(move, details, event) {
    // The next plan is up before a double click ends, and its second half must not answer that.
    if (move !== "stop" && (page.pending || event?.detail > 1)) return;
    send({ move, turn: page.view.turn, ...details });
    Object.assign(page, { pending: { details, view: page.view }, error: "" });
    root.ariaBusy = "true";
    if (move === "turn") redraw();
  },

  /** Ask what some changes to the robot's map would bring. Nothing waits for the answer. */
  suppose(world) {
    if (page.may("suppose")) send({ move: "suppose", turn: page.view.turn, world });
  },
};

function hear({ scene, view, reply }) {
  if (scene) Object.assign(page, { scene, drawing: drawingOf(scene) });
  if (view) Object.assign(page, { step: stepIn(view), view, lost: false });
  if (reply?.move === "suppose") page.supposed = reply;
  else if (reply) Object.assign(page, { pending: null, error: capital(reply.error) });
  if (reply?.move === "correct" && !reply.error) page.draft = null;
  // A move's view and its reply come back to back, and one redraw serves both.
  if (page.pending) setTimeout(() => page.pending && redraw(), SLOW_MILLISECONDS);
  else redraw();
}

/** Keep the selected step while the plan and the robot stay; otherwise go to the robot's step. */
function stepIn({ plan, robot }) {
  const before = page.view;
  if (JSON.stringify([plan, robot?.state]) === JSON.stringify([before.plan, before.robot?.state])) return page.step;
  return plan?.kind === "robot" && robot?.state ? Math.max(0, plan.states.findIndex((state) => sameRow(state, robot.state))) : 0;
}

function content() {
  const { role, phase, plan } = page.view;
  const watching = role === "experimenter";
  if (!plan && !watching) return phase === "waiting" ? waiting(page) : between(page);
  return html(
    "main",
    { class: role },
    watching && experimenter(page),
    plan && [talk(page), (["turns", "built"].includes(phase) ? game : stage)(page), html("div.aside", {}, role !== "participant" && mind(page), remarks(page))],
  );
}

const sizes = new ResizeObserver(([{ contentRect: { width, height } }]) => {
  if (width && height) page.change({ size: [width, height] });
});
let measured = null;

function redraw() {
  const focused = document.activeElement;
  const about = { id: "page", "data-phase": page.view.phase, "data-turn": page.view.turn, "aria-busy": String(Boolean(page.pending)) };
  morph(root, html("div", about, header(page), notices(page), content(), correction(page), toast(page)));
  root.querySelector("dialog:not([open])")?.showModal();
  if (!focused.isConnected) root.querySelector("h2[tabindex]")?.focus({ preventScroll: true });
  const canvas = root.querySelector(".canvas");
  if (canvas && canvas !== measured) {
    sizes.disconnect();
    sizes.observe((measured = canvas));
  }
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.key === "Escape" && page.view.driving) page.move("stop");
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const elsewhere = page.draft || event.altKey || event.metaKey || event.target.matches("input, select");
  if (by && page.view.plan && !elsewhere) {
    event.preventDefault();
    page.select(page.step + by);
  }
});

const send = connect(hear, () => page.change({ lost: true, pending: null }));
redraw();
