// The experimenter's panel: who takes part, and the chosen participant's rounds.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { thumbnail } from "../panels/guess.js";
import { count } from "../words.js";

const DOING = {
  waiting: "Waiting for the robot.",
  consent: "Has not agreed to take part yet.",
  ready: "Has not begun this round yet.",
  plan: "Is looking at the robot’s plan.",
  check: "Is looking at a check plan.",
  paused: "Has answered, and has yet to ask for the next plan.",
  over: "Has completed this round.",
  quiz: "Is at the check of understanding.",
  route: "Is drawing the route that they expect.",
  questions: "Is answering questions.",
  done: "Has finished.",
  failed_check: "Has failed the check of understanding.",
  dropped_out: "Has dropped out.",
  withdrawn: "Has withdrawn, and is erased.",
};
const UNDER_WAY = ["plan", "check", "paused"];

/** Return the experimenter's panel. */
export function experimenter(page) {
  const { participant, participants, places, setup, refusal, cycle, link, phase } = page.view.study;
  const complete = participants.filter(([, state]) => state === "complete").length;
  const progress = html(
    "p.note",
    {},
    `${complete} of ${places} have finished. The design is balanced after every ${count(cycle, "participant")}.`,
  );
  if (!participant)
    return html(
      "section.card.study",
      { "data-key": "study" },
      html("div", {}, html("h2", {}, "Nobody has begun yet"), progress),
    );
  const confirmed = (move, symbol, label, question) =>
    html(
      "button",
      { "data-key": move, disabled: !page.may(move), onclick: () => confirm(question) && page.move(move) },
      icon(symbol),
      label,
    );
  return html(
    "section.card.study",
    { "data-key": "study" },
    html(
      "div",
      {},
      chooser(page),
      html("p", { "aria-live": "polite" }, html("b", {}, participant), ": ", DOING[phase]),
      refusal && html("p.error", {}, `Their last move was refused: ${refusal}`),
      progress,
      link && html("p.note", {}, "Their own link: ", html("span.link", {}, new URL(`/${link}/`, location.href).href)),
      html(
        "div.replies",
        {},
        confirmed("skip", "next", "Skip this round", `Skip this round of ${participant} for good?`),
        confirmed(
          "drop",
          "close",
          "Dropped out",
          `End the study for ${participant}, and give their place to the next person? Their answers are kept.`,
        ),
        confirmed("erase", "warning", "Erase", `Erase all answers of ${participant} for good?`),
      ),
    ),
    schedule(page),
    setup &&
      page.scene &&
      html(
        "div.worlds",
        {},
        thumbnail(page, "The robot’s world", { world: setup.robot_world }),
        thumbnail(page, "The participant’s map", { world: setup.user_world }),
      ),
  );
}

/** Moving through the list changes nothing. The button does, and asks first if that ends a round. */
function chooser(page) {
  const { participant, participants, phase, in_person: inPerson } = page.view.study;
  const picked = participants.some(([name]) => name === page.picked) ? page.picked : participant;
  const choose = () => {
    const abandon = inPerson && UNDER_WAY.includes(phase);
    if (abandon && !confirm(`${participant} is in the middle of a round. Abandon it, and switch to ${picked}?`)) return;
    page.move("choose", { participant: picked, abandon });
  };
  const option = ([name, state]) =>
    html("option", { value: name, selected: name === picked, "data-key": name }, `${name} (${state})`);
  return html(
    "div.chooser",
    {},
    html(
      "label",
      {},
      html("h2", {}, "Participant"),
      html("select", { onchange: ({ target }) => page.change({ picked: target.value }) }, participants.map(option)),
    ),
    html(
      "button",
      { disabled: picked === participant || !page.may("choose"), onclick: choose },
      inPerson ? "Switch" : "Watch",
    ),
  );
}

function schedule({ view }) {
  const { schedule: rounds, position, stage, practice } = view.study;
  const now = practice || ["consent", "check"].includes(stage) ? -1 : position;
  const round = ({ condition, method, scenario, outcome }, index) =>
    html(
      "tr",
      { "aria-current": index === now && "step" },
      [
        index + 1,
        condition === method ? method : `${condition} (${method})`,
        scenario,
        outcome || (index === now ? "now" : ""),
      ].map((cell) => html("td", {}, cell)),
    );
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        ["Round", "Condition", "Scenario", "Outcome"].map((name) => html("th", {}, name)),
      ),
    ),
    html("tbody", {}, rounds.map(round)),
  );
}
