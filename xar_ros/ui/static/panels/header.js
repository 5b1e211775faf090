// The title bar, and the notices below it.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { moveButton } from "./parts.js";

export function header(page) {
  const { study, role, phase, driving } = page.view;
  return html(
    "header",
    {},
    html("img", { src: "robot.svg", alt: "" }),
    html("h1", {}, study?.title || "Talk to the robot"),
    role === "experimenter" && html("span.pill", {}, "Experimenter’s view"),
    role === "participant" && html("span.pill", {}, standing(study)),
    html(
      "nav",
      { "aria-label": "Dialogue" },
      role !== "experimenter" && page.view.plan && !["turns", "built"].includes(phase) && moveButton(page, "quiet", "undo", "undo", "Undo"),
      role === "person" && page.view.plan && moveButton(page, "quiet", "restart", "again", "Start again"),
      driving && moveButton(page, "danger", "stop", "stop", "Stop the robot"),
    ),
  );
}

const standing = ({ participant, position, trials }) =>
  position < trials ? `${participant} · Round ${position + 1} of ${trials}` : participant;

export function notices(page) {
  const { missing = [], problems = [], phase } = page.view;
  const lines = [...problems];
  if (missing.length && phase !== "waiting") lines.push(`Not running: ${missing.join(", ")}. The dialogue will carry on when it is back.`);
  if (page.lost) lines.splice(0, Infinity, "There is no connection to the robot. Trying again…");
  return html("div.notices", { role: "alert" }, lines.map((line) => html("p", {}, icon("warning"), line)));
}

export const toast = (page) =>
  html(
    "div.toast",
    { role: "alert", "data-key": "toast" },
    page.error && !page.draft && html("p", {}, page.error, html("button", { "aria-label": "Dismiss", onclick: () => page.change({ error: "" }) }, icon("close"))),
  );
