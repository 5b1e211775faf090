// The page's state, and redrawing. The dialogue itself lives in the nodes: each message from the
// server holds the whole view, so a reload or a second tab shows the same.

import { connect } from "./connection.js";
import { html, morph } from "./dom.js";
import { drawingOf } from "./drawings/index.js";
import { followConversation } from "./panels/conversation.js";
import { header, notices } from "./panels/header.js";
import { openPage } from "./panels/open.js";
import { waiting } from "./panels/waiting.js";
import { studyHeader, studyPage } from "./study/index.js";
import { capital, sameRow } from "./words.js";

const SLOW_MILLISECONDS = 100;
const MOVING = ["driving", "stopped", "arrived"];

const root = document.getElementById("page");
let stopOwed = false;
let lastBeforePhase = null;

const page = {
  view: { phase: "waiting", moves: [] },
  scene: null,
  drawing: null,
  step: 0, // the selected one
  stepping: false, // whether a map shows its steps
  tool: "", // what the pointer does on a map, if not ask: "goal" or "draw"
  typed: "",
  draft: null, // the world as the person is correcting it
  supposed: null,
  error: "",
  pending: null, // the move that awaits its reply
  trouble: "", // with the connection

  may: (move) => !page.trouble && page.view.moves.includes(move),

  change(changes) {
    Object.assign(page, changes);
    redraw();
  },

  select(step) {
    const onStep = document.activeElement.matches("[aria-current=step]");
    page.change({ stepping: true, step: Math.max(0, Math.min(step, page.view.plan.actions.length)) });
    if (onStep) root.querySelector(".stage [aria-current=step]")?.focus();
    root.querySelector(".list [aria-current=step]")?.scrollIntoView({ block: "nearest" });
  },

  move(move, details, event) {
    // The next plan is up before a double click ends, and its second half must not answer that.
    if (page.pending || event?.detail > 1 || !send({ move, turn: page.view.turn, ...details })) return;
    Object.assign(page, { pending: { move, details, view: page.view }, error: "", tool: "" });
    root.ariaBusy = "true";
    if (move === "turn") redraw();
    if (move === "ask") redrawIfSlow();
  },

  /** Stop the robot. Until the server confirms that, it is asked again after each loss. */
  stop() {
    stopOwed = true;
    send({ move: "stop" });
    if (page.trouble) page.change({ error: "I could not reach the robot, so it may still be moving. Use the stop button on the robot itself." });
  },

  /** Ask what some changes to the robot's map would bring. Nothing waits for the answer. */
  suppose(world) {
    if (page.may("suppose")) send({ move: "suppose", turn: page.view.turn, world });
  },
};

function hear({ scene, view, reply }) {
  if (scene) Object.assign(page, { scene, drawing: drawingOf(scene), draft: null });
  if (view?.robot) view.robot.plan ??= view.plan;
  if (view) Object.assign(page, { step: stepIn(view), view: withoutOvertaken(view) });
  if (reply) settle(reply);
  // A move's view and its reply come back to back, and one redraw serves both.
  if (page.pending) redrawIfSlow();
  else redraw();
}

function settle(reply) {
  const { move, error } = reply;
  if (move === "suppose") return (page.supposed = reply);
  page.error = capital(error);
  if (move === "stop") return (stopOwed = false);
  if (!error && move === "ask" && page.typed === page.pending?.details.text) page.typed = "";
  if (!error && ["correct", "restart"].includes(move)) page.draft = null;
  page.pending = null;
}

function onTrouble(trouble) {
  if (!trouble && stopOwed) send({ move: "stop" });
  page.change({ trouble, pending: null });
}

/** Once the robot has set off, stopped or arrived, that is the news, and no longer its last answer. */
function withoutOvertaken(view) {
  const last = view.conversation?.at(-1)?.id;
  if (view.phase !== page.view.phase) lastBeforePhase = last;
  return MOVING.includes(view.phase) && last === lastBeforePhase ? { ...view, answered: false, explanation: null } : view;
}

/** Keep the selected step while the plan and the robot stay; otherwise go to the robot's step. */
function stepIn({ plan, robot }) {
  const before = page.view;
  if (JSON.stringify([plan, robot?.state]) === JSON.stringify([before.plan, before.robot?.state])) return page.step;
  return plan?.kind === "robot" && robot?.state ? Math.max(0, plan.states.findIndex((state) => sameRow(state, robot.state))) : 0;
}

function content() {
  if (page.view.study) return studyPage(page);
  return page.view.plan ? openPage(page) : waiting(page);
}

const redrawIfSlow = () => setTimeout((pending) => pending === page.pending && redraw(), SLOW_MILLISECONDS, page.pending);

function redraw() {
  const focused = document.activeElement;
  const about = { id: "page", "data-phase": page.view.phase, "data-turn": page.view.turn, "aria-busy": String(Boolean(page.pending)), class: page.trouble && "offline" };
  morph(root, html("div", about, header(page, page.view.study && studyHeader(page)), notices(page), content()));
  if (!focused.isConnected || focused.disabled) root.querySelector("[data-focus]")?.focus({ preventScroll: true });
  followConversation();
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.key === "Escape" && page.view.driving) page.stop();
  if (event.key === "Escape") page.change({ tool: "", draft: null });
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const elsewhere = page.draft || event.altKey || event.metaKey || event.target.matches("input, select, textarea");
  if (by && page.view.plan && !elsewhere) {
    event.preventDefault();
    page.select(page.step + by);
  }
});

const send = connect(hear, onTrouble);
redraw();
