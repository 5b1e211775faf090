// The page of an open dialogue, for a visitor or the operator, and what the robot says on it.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, spoken } from "../words.js";
import { textBox } from "./conversation.js";
import { correction, correctionPicture, corrections, openCorrection } from "./correction.js";
import { game, GAME_SCRIPT } from "./game.js";
import { guessPanel } from "./guess.js";
import { moveButton } from "./parts.js";
import { stage } from "./stage.js";
import { acceptButton, checkTitle, explained, followUp, say, talk } from "./talk.js";
import { toolPicture } from "./tools.js";

/** Return all of the page below the title bar, once there is a plan. */
export function openPage(page) {
  const { view, drawing, draft } = page;
  if (view.phase in GAME_SCRIPT)
    return html("main", {}, game(page), html("div.side", {}, talk(page, script(page)), guessPanel(page)));
  const opening = [html("h2", {}, "Ask me about my plan"), say(`${drawing.hint} Or type a question below.`)];
  return html(
    "main",
    {},
    stage(page, draft ? correctionPicture(page) : drawing.isMap && toolPicture(page)),
    html(
      "div.side",
      {},
      corrections(page),
      draft ? correction(page) : [talk(page, script(page), { opening, box: box(page) }), guessPanel(page)],
    ),
  );
}

/** Return what the robot says now: a title, a text and the replies. */
function script(page) {
  const [title, text, ...replies] = (GAME_SCRIPT[page.view.phase] ?? SCRIPT[page.view.phase])(page);
  const offered = offers(page);
  return [title, text, ...(offered.length ? offered : [forbidden(page), replies])];
}

/** Tell a visitor that a change which the robot has offered is not theirs to make. */
function forbidden({ view: { answered, explanation: said } }) {
  const offered = answered && (said.offered_goal || Object.keys(said.offered_world).length > 0);
  return offered && html("p.note", {}, "Only the person who looks after me can confirm that.");
}

/** The replies to an answer that asks which thing is meant, or offers a change. Words alone change nothing. */
function offers(page) {
  const { answered, explanation: said, moves } = page.view;
  if (!answered) return [];
  const { choices, offered_world: world, offered_goal: goal } = said;
  const offered = [
    ...choices.map((text) =>
      html(
        "button",
        { "data-key": text, disabled: !page.may("ask"), onclick: (event) => page.move("ask", { text }, event) },
        capital(text),
      ),
    ),
    Object.keys(world).length > 0 &&
      moves.includes("correct") &&
      html(
        "button.primary",
        { "data-key": "offer", disabled: !page.may("correct"), onclick: () => openCorrection(page, world) },
        icon("edit"),
        "Correct the map",
      ),
    goal &&
      moves.includes("send") &&
      moveButton(page, "primary", "send", "flag", `Plan a route to ${spoken(page.scene, goal)}`, { via: goal }),
  ].filter(Boolean);
  return offered.length
    ? [
        ...offered,
        html(
          "button",
          { "data-key": "never mind", disabled: !page.may("undo"), onclick: (event) => page.move("undo", {}, event) },
          "Never mind",
        ),
      ]
    : [];
}

function box(page) {
  const { scene, drawing, view, typed } = page;
  const closed = drawing.isMap && scene.features.find(({ name }) => view.world[name] === "closed");
  const example = closed ? `Why not ${closed.thing}?` : "Why are you going this way?";
  const ask = (text) => page.move("ask", { text });
  return (
    view.moves.includes("ask") &&
    textBox({ typed, example, enabled: page.may("ask"), type: (text) => (page.typed = text), ask })
  );
}

const go = (page, label, kind = "primary") =>
  !page.view.driving && !page.view.robot.no_route && moveButton(page, kind, "go", "go", label);
const correct = (page, label) =>
  page.view.moves.includes("correct") &&
  html(
    "button",
    { "data-key": "correct", disabled: !page.may("correct"), onclick: () => openCorrection(page) },
    icon("edit"),
    label,
  );

/** Leave out a title that would only push the answer to the last question out of sight. */
const unlessAnswered = ({ view }, title) => !view.answered && title;

const destination = ({ scene, view: { robot } }) =>
  typeof robot.plan.goal === "string" ? spoken(scene, robot.plan.goal) : "my goal";

/** What the robot says in each phase, as [title, text, ...replies]. */
const SCRIPT = {
  plan: (page) => [
    unlessAnswered(page, "Would you do the same?"),
    [
      say(
        page.drawing.isMap
          ? `The blue line is my way to ${destination(page)}: ${page.view.length}.`
          : "This is my plan.",
      ),
      explained(page),
    ],
    go(page, "Looks right, go"),
    correct(page, "Correct my map"),
  ],
  check: (page) => [
    checkTitle(page),
    [
      say(
        "We may picture things differently. If they were as on this map, I would do this. If you would not, correct me again.",
      ),
      page.view.explanation && !page.view.answered && [html("h3", {}, "My best guess so far"), explained(page)],
    ],
    acceptButton(page),
    page.view.driving ? moveButton(page, "", "go", "go", "Just drive on") : go(page, "Just go", ""),
  ],
  explained: (page) => [
    unlessAnswered(page, "Here is what I think"),
    explained(page) ?? say("I cannot put it into words just now."),
    followUp(page),
    moveButton(
      page,
      page.view.follow_up ? "" : "primary",
      "go",
      "go",
      page.view.driving ? "I see, drive on" : "I see, go",
    ),
    !page.view.finished && !page.view.follow_up && moveButton(page, "", "check", "question", "Ask me more"),
    correct(page, page.view.follow_up ? "Correct my map" : "No, you are wrong"),
  ],
  no_route: (page) => [
    unlessAnswered(page, "I have no route"),
    explained(page) ?? say("I cannot get to my goal."),
    followUp(page),
    correct(page, "Correct my map"),
  ],
  driving: (page) => [unlessAnswered(page, "I am on my way"), say("You can stop me or ask me at any time.")],
  stopped: (page) => [
    page.view.mishap ? "I could not go on" : unlessAnswered(page, "I have stopped"),
    say(page.view.mishap ? `${capital(page.view.mishap)}.` : "I will wait here until you let me go."),
    go(page, "Carry on"),
    correct(page, "Correct my map"),
  ],
  arrived: (page) => [
    unlessAnswered(page, `I have reached ${destination(page)}`),
    say(
      page.view.moves.includes("send")
        ? "You can choose another destination above the map."
        : "Thank you for looking over my plan.",
    ),
    moveButton(page, "primary", "restart", "again", "Start again"),
  ],
};
