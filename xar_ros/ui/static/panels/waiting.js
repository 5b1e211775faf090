// What shows until there is a plan.

import { html } from "../dom.js";
import { capital } from "../words.js";
import { splash } from "./parts.js";

export function waiting({ view: { learning, missing, problems, role } }) {
  const bar = (value) => html("progress", { value, "aria-label": "Progress" });
  if (learning) {
    const [stage, done] = learning;
    return splash("I am still learning my way around", html("p", {}, `${capital(stage || "starting")}…`), bar(done || null));
  }
  if (problems?.length) return splash("I cannot start", html("p", {}, "The message above says why."));
  if (missing?.length) return splash("I am not ready yet", html("p", {}, `Not running: ${missing.join(", ")}.`), bar());
  return splash("One moment, please", role === "participant" && html("p", {}, "If this takes long, tell the experimenter."), bar());
}
