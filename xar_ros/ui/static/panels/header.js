// The title bar, and the notices below it.

import { TROUBLES } from "../connection.js";
import { html } from "../dom.js";
import { icon } from "../icons.js";
import { moveButton, noticeBar, titleBar } from "./parts.js";

/**
 * Return the title bar. A study gives its `own` title, badge and buttons.
 *
 * Stop comes last and is always there, so that it never moves and nothing takes its place.
 */
export function header(page, own) {
  const { driving, moves } = page.view;
  const { title, badge, buttons } = own ?? openHeader(page);
  const stop = html(
    "button.stop",
    { "data-key": "stop", class: driving && "danger", "aria-label": "Stop the robot", onclick: page.stop },
    icon("stop"),
    "Stop",
  );
  return titleBar(
    title || "Talk to the robot",
    badge && html("span.pill", {}, badge),
    html("nav", { "aria-label": "Dialogue" }, buttons, moves.includes("stop") && stop),
  );
}

function openHeader(page) {
  const { role, phase, plan } = page.view;
  const undo = !["turns", "built"].includes(phase) && moveButton(page, "quiet", "undo", "undo", "Undo");
  return {
    badge: role === "operator" && "Operator’s view",
    buttons: plan && [undo, moveButton(page, "quiet", "restart", "again", "Start again")],
  };
}

/** Return the warnings below the title bar. They include an error where no conversation shows it. */
export function notices({ view, trouble, error }) {
  const { missing = [], problems = [], refusal, plan } = view;
  const lines = [
    ...problems,
    missing.length > 0 && `Not running: ${missing.join(", ")}. The dialogue will carry on when it is back.`,
    refusal && `A visitor’s last move was refused: ${refusal}`,
  ];
  return noticeBar([...(trouble ? [TROUBLES[trouble]] : lines), !plan && error]);
}
