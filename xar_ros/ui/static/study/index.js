// A study's page: a participant's round or one of the pages around it, or the experimenter's view.

import { html } from "../dom.js";
import { guessPanel } from "../panels/guess.js";
import { moveButton } from "../panels/parts.js";
import { stage } from "../panels/stage.js";
import { acceptButton, checkTitle, explained, followUp, say, talk } from "../panels/talk.js";
import { waiting } from "../panels/waiting.js";
import { whyNot } from "../words.js";
import { experimenter } from "./experimenter.js";
import { PAGES } from "./pages.js";
import { expectedRoute, withoutPlan } from "./route.js";

const NOT_THAT_WAY = " If the plan goes through something that is closed on your map, click that.";
const WITHDRAW = "Leave the study, and erase all your answers? This cannot be undone.";

const hint = ({ drawing }) => drawing.hint + (drawing.isMap ? NOT_THAT_WAY : "");

/** What the robot says in each phase of a round, as [title, text, ...replies]. */
const SCRIPT = {
  plan: (page) => ["Would you do the same?", say(`This is my plan. ${hint(page)}`), acceptButton(page)],
  check: (page) => [
    checkTitle(page),
    say("Here is another plan. Judge it by your map. If you would not do this, correct me again."),
    acceptButton(page),
  ],
  paused: (page) => [
    "I have noted your answer",
    say("I have another question for you."),
    moveButton(page, "primary", "check", "next", "Continue"),
  ],
  over(page) {
    const { follow_up: asked, conversation, study } = page.view;
    if (asked) return [null, null, followUp(page)];
    const onward = moveButton(
      page,
      "primary",
      "next",
      "next",
      study.practice ? "Continue" : ({ trial: "Next round", done: "Finish" }[study.then] ?? "Continue"),
    );
    const said = conversation.some((entry) => entry.said);
    return [
      study.practice ? "The practice round is complete" : "This round is complete",
      !said && say("Thank you. I have no more questions about this map."),
      onward,
    ];
  },
};

/** Return all of a study's page below the title bar. */
export function studyPage(page) {
  const { role, phase, plan, barred } = page.view;
  if (role === "experimenter") {
    const watched = () => [
      stage(page),
      html(
        "div.side",
        {},
        talk(page, [page.view.explanation && !page.view.answered && "My explanation so far", explained(page)]),
        guessPanel(page),
      ),
    ];
    return html("main.experimenter", { class: !plan && "alone" }, experimenter(page), plan && watched());
  }
  if (phase === "route") return expectedRoute(page);
  if (!plan) return (PAGES[phase] ?? waiting)(page);
  const prompt = (thing) =>
    barred.includes(thing.name) ? `Not through ${thing.spoken ?? thing.name}.` : whyNot(thing);
  const putAway = phase === "over" &&
    !plan.actions.length && { ...withoutPlan(page), instruction: "The plan is put away for now." };
  return html(
    "main.participant",
    {},
    stage(page, { prompt, asked: [], ...putAway }),
    html("div.side", {}, talk(page, SCRIPT[phase](page))),
  );
}

/** Return a study's `title`, `badge` and `buttons` for the title bar. */
export function studyHeader(page) {
  const { role, phase, moves, study } = page.view;
  const { title, participant, position, trials, stage: at, practice } = study;
  if (role === "experimenter") return { title, badge: "Experimenter’s view" };
  const inRound =
    moves.length > 0 && (phase in SCRIPT || ["ready", "route", "questions"].includes(phase)) && at !== "at_end";
  const round = practice ? "Practice" : `Round ${position + 1} of ${trials}`;
  const withdraw = html(
    "button.withdraw",
    {
      "data-key": "withdraw",
      disabled: !page.may("withdraw"),
      onclick: () => confirm(WITHDRAW) && page.move("withdraw"),
    },
    "Withdraw",
  );
  const badge = [study.in_person && participant, inRound && round].filter(Boolean).join(" · ");
  return {
    title,
    badge,
    buttons: [
      phase in SCRIPT && moveButton(page, "quiet", "undo", "undo", "Undo"),
      moves.includes("withdraw") && withdraw,
    ],
  };
}
