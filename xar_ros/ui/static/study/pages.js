// A participant's pages around the rounds: consent, instructions, questions, and the ways to end.

import { html } from "../dom.js";
import { moveButton, splash } from "../panels/parts.js";
import { questionnaire } from "./questionnaire.js";

const INSTRUCTIONS =
  "In each round you get a map, and the robot shows you plans on it. If you would do the same, say so. If not, correct the robot at the first point where you would act differently.";

const note = (text) => html("p", {}, text);
const prose = (text) => html("p.prose", {}, text);
const instructions = ({ view }) => prose(view.study.instructions || INSTRUCTIONS);
const ending = (title, text) => () => splash(title, note(text));

function consent(page) {
  if (page.declined)
    return splash(
      "You have not taken part",
      note("Nothing about you has been kept. You can close this page."),
      html("button", { onclick: () => page.change({ declined: false }) }, "Go back"),
    );
  return splash(
    "Before you begin",
    prose(page.view.study.consent),
    html(
      "div.replies",
      {},
      moveButton(page, "primary", "consent", "yes", "I agree to take part"),
      html("button", { onclick: () => page.change({ declined: true }) }, "I do not agree"),
    ),
  );
}

function ready(page) {
  const { practice, practised, position, trials } = page.view.study;
  const title = position ? "Welcome back" : practised ? "Now the real rounds begin" : "Welcome";
  return splash(
    title,
    instructions(page),
    moveButton(
      page,
      "primary",
      "begin",
      "go",
      practice ? "Begin the practice round" : `Begin round ${position + 1} of ${trials}`,
    ),
  );
}

function quiz(page) {
  const { failed, tries } = page.view.study;
  const left = tries - failed === 1 ? "one more try" : `${tries - failed} more tries`;
  return splash(
    "Is everything clear?",
    instructions(page),
    failed > 0 &&
      html(
        "p.error",
        { role: "alert" },
        `Not all of that was right. Please read the instructions again. You have ${left}.`,
      ),
    questionnaire(page),
  );
}

const questions = (page) =>
  splash(page.view.study.stage === "at_end" ? "Last questions" : "About this round", questionnaire(page));

function done({ view }) {
  const { code, url } = view.study;
  return splash(
    "Thank you for taking part",
    code
      ? [note("Your completion code is"), html("p.code", {}, code)]
      : note("That was all. Please tell the experimenter."),
    url && html("a", { href: url, rel: "noreferrer" }, "Go back to the site that sent you"),
  );
}

/** The page for each phase that shows no map. */
export const PAGES = {
  consent,
  ready,
  quiz,
  questions,
  done,
  full: ending("The study is full", "All places are taken just now. Thank you for your interest."),
  taken: ending(
    "This id has already begun",
    "Please carry on in the browser that you began in, or ask the researcher for your own link.",
  ),
  failed_check: ending(
    "The study ends here",
    "Your answers about the instructions were not the ones that we need. Thank you for your time.",
  ),
  dropped_out: ending(
    "Your place has been given up",
    "The study was left unfinished, so your place was freed for someone else. Thank you for your time.",
  ),
  withdrawn: ending("You have withdrawn", "All your answers have been erased. You can close this page."),
};
