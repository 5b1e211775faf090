// A study's page: a participant's trial, or the experimenter's view of it.

import { html } from "../dom.js";
import { mind } from "./mind.js";
import { script } from "./open.js";
import { moveButton } from "./parts.js";
import { stage } from "./stage.js";
import { between, experimenter } from "./study.js";
import { asking, explained, say, talk, yes } from "./talk.js";
import { waiting } from "./waiting.js";

const SCRIPT = {
  plan: (page) => ["Would you do the same?", say(`This is my plan. ${page.drawing.hint}`), yes(page)],
  check: (page) => [asking(page), say("Here is another plan. Judge it by your map. If you would not do this, correct me again."), yes(page)],
  paused: (page) => ["I have noted your answer", say("I have another question for you."), moveButton(page, "primary", "check", "next", "Continue")],
  over: (page) => [
    "This round is complete",
    explained(page.view) ?? say("Thank you. I have no more questions about this map."),
    moveButton(page, "primary", "next", "next", page.view.study.position + 1 < page.view.study.trials ? "Next round" : "Finish"),
  ],
};

export function studyPage(page) {
  const { role, phase, plan } = page.view;
  if (role === "experimenter") return html("main.experimenter", {}, experimenter(page), plan && [stage(page), html("div.side", {}, talk(page, script(page)), mind(page))]);
  if (!plan) return phase === "waiting" ? waiting(page) : between(page);
  return html("main.participant", {}, stage(page), html("div.side", {}, talk(page, SCRIPT[phase](page))));
}

export function studyHeader(page) {
  const { role, plan, study: { title, participant, position, trials } } = page.view;
  if (role === "experimenter") return { title, badge: "Experimenter’s view" };
  const badge = position < trials ? `${participant} · Round ${position + 1} of ${trials}` : participant;
  return { title, badge, buttons: plan && moveButton(page, "quiet", "undo", "undo", "Undo") };
}
