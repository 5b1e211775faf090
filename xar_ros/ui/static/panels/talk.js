// What the robot says, and the replies that need no map.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, unbroken } from "../words.js";
import { openCorrection } from "./correction.js";
import { moveButton } from "./parts.js";

export function talk(page) {
  const { role, phase } = page.view;
  const [title, text, ...replies] = (role === "participant" ? STUDY : OPEN)[phase](page);
  return html(
    "section.card.talk",
    { class: phase, "data-key": "talk", "aria-label": "The robot says" },
    html("div.speech", { "aria-live": "polite" }, html("img", { src: "robot.svg", alt: "" }), html("div", {}, html("h2", { tabindex: -1 }, title), text)),
    role !== "experimenter" && html("div.replies", {}, replies),
  );
}

const VERDICTS = {
  difference: "Here is where we differ",
  just_as_good: "Your way would work too",
  better: "You have a point",
  worse: "Here is why",
  fact: "Here is why",
  agreed: "We agree",
  unexplained: "I do not follow",
};

const say = (text) => html("p", {}, text);
const explained = ({ explanation }) => explanation && html("p.explanation", {}, unbroken(explanation.text));
const go = (page, label, kind = "primary") => !page.view.driving && !page.view.robot.no_route && moveButton(page, kind, "go", "go", label);
const correct = (page, label) =>
  page.view.moves.includes("correct") &&
  html("button", { "data-key": "correct", disabled: !page.may("correct"), onclick: () => openCorrection(page) }, icon("edit"), label);
const asking = (page) => `Question ${page.view.answers}: would you do this?`;
const yes = (page) => moveButton(page, "primary", "accept", "yes", "Yes, I would do this");

/** The replies to the robot's follow-up. Where a feature has many values, a no names one. */
function followUp(page) {
  const { follow_up: asked } = page.view;
  if (!asked) return null;
  const [feature, value] = asked;
  const others = page.scene.features.find(([name]) => name === feature)[1].filter((other) => other !== value);
  const menu = () =>
    html(
      "form",
      { onsubmit: (event) => (event.preventDefault(), page.move("tell", { value: others[event.target.elements.believed.selectedIndex] })) },
      html("button", { disabled: !page.may("tell") }, "No, I thought"),
      html("select", { name: "believed", "aria-label": "What you thought", onchange: (event) => page.change({ thought: event.target.value }) }, others.map((other) => html("option", { value: other, selected: String(other) === page.thought }, String(other)))),
    );
  return html(
    "div.follow-up",
    { role: "group", "aria-label": "Your reply" },
    moveButton(page, "primary", "tell", "yes", "Yes, I did", { value }),
    others.length > 1 ? menu() : moveButton(page, "primary", "tell", "close", "No, I did not", { value: others[0] }),
  );
}

const OPEN = {
  plan: (page) => [
    page.view.answers ? "This is my plan now" : "Would you do the same?",
    say(page.view.answers ? page.drawing.hint : `This is my plan. ${page.drawing.hint}`),
    go(page, "Looks right, go"),
    correct(page, "Correct my map"),
  ],
  check: (page) => [
    asking(page),
    [
      say("We may picture things differently. If they were as on this map, I would do this. If you would not, correct me again."),
      page.view.explanation && html("details", {}, html("summary", {}, "My best guess so far"), explained(page.view)),
    ],
    yes(page),
    page.view.driving ? moveButton(page, "", "go", "go", "Just drive on") : go(page, "Just go", ""),
  ],
  explained: (page) => [
    VERDICTS[page.view.explanation?.kind] ?? "Here is what I think",
    explained(page.view) ?? say("I cannot put it into words just now."),
    followUp(page),
    moveButton(page, page.view.follow_up ? "" : "primary", "go", "go", page.view.driving ? "I see, drive on" : "I see, go"),
    !page.view.finished && !page.view.follow_up && moveButton(page, "", "check", "question", "Ask me more"),
    correct(page, page.view.follow_up ? "Correct my map" : "No, you are wrong"),
  ],
  no_route: (page) => ["I have no route", explained(page.view) ?? say("I cannot get to my goal."), followUp(page), correct(page, "Correct my map")],
  driving: (page) => ["I am on my way", say("You can stop me or ask me at any time.")],
  stopped: (page) => [
    page.view.mishap ? "I could not go on" : "I have stopped",
    say(page.view.mishap ? `${capital(page.view.mishap)}.` : "I will wait here until you let me go."),
    go(page, "Carry on"),
    correct(page, "Correct my map"),
  ],
  arrived: (page) => [
    "I have reached the goal",
    say(page.view.updates ? "Thank you for answering my questions." : "Thank you for looking over my plan."),
    moveButton(page, "primary", "restart", "again", "Start again"),
  ],
  turns: (page) => [
    page.pending ? "My turn…" : page.view.turn_taken ? "Your turn" : "Let us build together",
    lastTurn(page.view),
    moveButton(page, "", "turn", "next", "Pass"),
  ],
  built: (page) => ["We have finished", say("The shape stands. Thank you for building with me."), moveButton(page, "primary", "restart", "again", "New game")],
};

function lastTurn({ turn_taken: taken, robot }) {
  if (taken?.said) return html("p.explanation", {}, taken.said);
  if (taken) return say(`My move is ringed on the board. I am building the ${robot.world.goal}.`);
  return say("Pick a shape, and make the first move. We take turns, and I will try to tell from your moves what you are building.");
}

const STUDY = {
  plan: (page) => ["Would you do the same?", say(`This is my plan. ${page.drawing.hint}`), yes(page)],
  check: (page) => [asking(page), say("Here is another plan. Judge it by your map. If you would not do this, correct me again."), yes(page)],
  paused: (page) => ["I have noted your answer", say("I have another question for you."), moveButton(page, "primary", "check", "next", "Continue")],
  over: (page) => [
    "This round is complete",
    explained(page.view) ?? say("Thank you. I have no more questions about this map."),
    moveButton(page, "primary", "next", "next", page.view.study.position + 1 < page.view.study.trials ? "Next round" : "Finish"),
  ],
};
