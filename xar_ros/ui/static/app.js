// The page's state, and redrawing. The dialogue itself lives in the nodes, so a reload or a second
// tab shows the same. ui/view_server.py describes the server's messages.

import { connect } from "./connection.js";
import { html, morph } from "./dom.js";
import { drawingOf } from "./drawings/index.js";
import { patched } from "./memo.js";
import { followConversation } from "./panels/conversation.js";
import { header, notices } from "./panels/header.js";
import { openPage } from "./panels/open.js";
import { waiting } from "./panels/waiting.js";
import { studyHeader, studyPage } from "./study/index.js";
import { capital, sameRow } from "./words.js";

const SLOW_MILLISECONDS = 100;
const MOVING = ["driving", "stopped", "arrived"];

const root = document.getElementById("page");
let received = null; // the view as the server has it
let stopOwed = false;
let lastBeforePhase = null; // the id of the conversation's last entry when the phase began

/** All that the panels draw from, and the calls by which they change it. */
const page = {
  view: { phase: "waiting", moves: [] },
  scene: null,
  drawing: null,
  step: 0, // the selected one
  stepping: false, // whether a map shows its steps
  tool: "", // what the pointer does on a map, if not ask: "goal" or "draw"
  typed: "",
  draft: null, // the world as the person is correcting it
  supposed: null, // the reply to "what would that draft bring?"
  error: "",
  pending: null, // the move that awaits its reply
  trouble: "", // with the connection
  guessOpen: null, // whether the robot's guess is unfolded, once the person has chosen

  /** Say whether a move is open now. */
  may: (move) => !page.trouble && page.view.moves.includes(move),

  /** Set some of these fields, and redraw. */
  change(changes) {
    Object.assign(page, changes);
    redraw();
  },

  /** Select a step of the plan. */
  select(step) {
    const onStep = document.activeElement.matches("[aria-current=step]");
    page.change({ stepping: true, step: Math.max(0, Math.min(step, page.view.plan.actions.length)) });
    if (onStep) root.querySelector(".stage [aria-current=step]")?.focus();
    root.querySelector(".list [aria-current=step]")?.scrollIntoView({ block: "nearest" });
  },

  /** Send a move, unless another awaits its reply. `details` are fields of ui/commands.py. */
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
    if (page.trouble)
      page.change({
        error: "I could not reach the robot, so it may still be moving. Use the stop button on the robot itself.",
      });
  },

  /** Ask what some changes to the robot's map would bring. Nothing waits for the answer. */
  suppose(world) {
    if (page.may("suppose")) send({ move: "suppose", turn: page.view.turn, world });
  },
};

function hear({ scene, view, patch, reply }) {
  if (scene) Object.assign(page, { scene, drawing: drawingOf(scene), draft: null });
  if (view || patch) show((received = view ?? patched(received, patch)));
  if (reply) settle(reply);
  if (page.pending) redrawIfSlow();
  else redraw();
}

/** Take in a view. It leaves out the robot's plan and world where they are the ones on show. */
function show(view) {
  const whole = view.robot ? { ...view, robot: { plan: view.plan, world: view.world, ...view.robot } } : view;
  Object.assign(page, { step: stepIn(whole), view: withoutOvertaken(whole) });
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
  return MOVING.includes(view.phase) && last === lastBeforePhase
    ? { ...view, answered: false, explanation: null }
    : view;
}

/** Keep the selected step while the plan and the robot stay; otherwise go to the robot's step. */
function stepIn({ plan, robot }) {
  const before = page.view;
  if (plan === before.plan && robot?.state === before.robot?.state) return page.step;
  return plan?.kind === "robot" && robot?.state
    ? Math.max(
        0,
        plan.states.findIndex((state) => sameRow(state, robot.state)),
      )
    : 0;
}

function content() {
  if (page.view.study) return studyPage(page);
  return page.view.plan ? openPage(page) : waiting(page);
}

/** A quick move is drawn once, with its reply. A slow one is also drawn while it waits. */
const redrawIfSlow = () =>
  setTimeout((pending) => pending === page.pending && redraw(), SLOW_MILLISECONDS, page.pending);

function redraw() {
  const focused = document.activeElement;
  const about = {
    id: "page",
    "data-phase": page.view.phase,
    "data-turn": page.view.turn,
    "aria-busy": String(Boolean(page.pending)),
    class: page.trouble && "offline",
  };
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
