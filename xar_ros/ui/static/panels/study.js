// A study: the participant's pages between rounds, and the experimenter's panel.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { count } from "../words.js";
import { thumbnail } from "./mind.js";
import { moveButton, splash } from "./parts.js";

const INSTRUCTIONS =
  "In each round you get a map, and the robot shows you plans on it. If you would do the same, say so. If not, correct the robot at the first point where you would act differently.";
const DOING = {
  waiting: "Waiting for the robot.",
  ready: "Has not begun this round yet.",
  plan: "Is looking at the robot’s plan.",
  check: "Is looking at a check plan.",
  paused: "Has answered, and has yet to ask for the next plan.",
  over: "Has completed this round.",
  done: "Has finished. Choose the next participant.",
};

export function between(page) {
  const { phase, study } = page.view;
  if (phase === "done") return splash("That was the last round", html("p", {}, "Thank you for taking part. Please tell the experimenter."));
  return splash(
    study.position ? "Welcome back" : "Welcome",
    html("p.instructions", {}, study.instructions || INSTRUCTIONS),
    moveButton(page, "primary", "begin", "go", `Begin round ${study.position + 1} of ${study.trials}`),
  );
}

export function experimenter(page) {
  const { participant, participants, schedule, position, trials, phase, setup, refusal, cycle } = page.view.study;
  const [, outcomes] = participants.find(([name]) => name === participant);
  const option = ([name, ended]) => html("option", { value: name, selected: name === participant }, `${name} (${ended.length} of ${trials})`);
  const round = ({ method, scenario }, index) =>
    html(
      "tr",
      { "aria-current": index === position && "step" },
      [index + 1, method, scenario].map((cell) => html("td", {}, cell)),
      html("td", {}, outcomes[index] === "done" && icon("yes"), outcomes[index] ?? (index === position ? "now" : "")),
    );
  return html(
    "section.card.study",
    { "data-key": "study" },
    html(
      "div",
      {},
      html("label", {}, html("h2", {}, "Participant"), html("select", { disabled: !page.may("choose"), onchange: (event) => page.move("choose", { participant: event.target.value }) }, participants.map(option))),
      html("p", { "aria-live": "polite" }, DOING[phase]),
      refusal && html("p.error", {}, `Their last move was refused: ${refusal}`),
      html("p.note", {}, `The design is balanced after every ${count(cycle, "participant")}.`),
      html("button", { disabled: !page.may("skip"), onclick: () => confirm(`Skip round ${position + 1} of ${participant} for good?`) && page.move("skip") }, icon("next"), "Skip this round"),
    ),
    html("table", {}, html("thead", {}, html("tr", {}, ["Round", "Method", "Scenario", "State"].map((name) => html("th", {}, name)))), html("tbody", {}, schedule.map(round))),
    setup && html("div.worlds", {}, thumbnail(page, "The robot’s world", { world: setup.robot_world }), thumbnail(page, "The participant’s map", { world: setup.user_world })),
  );
}
