// What shows until there is a plan.

import { html } from "../dom.js";
import { capital } from "../words.js";
import { splash } from "./parts.js";

/** Return the message that says what the robot is waiting for. */
export function waiting({ view: { learning, problems, role }, trouble }) {
  const bar = (value) => !trouble && html("progress", { value, "aria-label": "Progress" });
  if (learning) {
    const [stage, done] = learning;
    return splash("I am still learning my way around", stage && html("p", {}, `${capital(stage)}…`), bar(done || null));
  }
  if (problems?.length) return splash("I am not ready", html("p", {}, "The message above says why."));
  return splash(
    "One moment, please",
    role === "participant" && html("p", {}, "If this takes long, tell the experimenter."),
    bar(),
  );
}
