// What the robot thinks the person believes, and what they have said so far.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, differing, percent } from "../words.js";

const REMARK_ICONS = { accept: "yes", observe: "route", query: "question", tell: "edit", via: "question" };
const SMALL = [190, 150];
const SMALL_WIDE = [380, 150];
const ASK = "see things as I do. If you ask about my plan, I will work out what you may believe, and show it here.";

const wide = ({ bounds }) => bounds && bounds[1][0] - bounds[0][0] > 2 * (bounds[1][1] - bounds[0][1]);

export const thumbnail = ({ scene, drawing }, title, picture) =>
  html("figure", {}, drawing.draw(scene, { ...picture, small: true, size: wide(scene) ? SMALL_WIDE : SMALL }), html("figcaption", {}, title));

export function mind(page) {
  const { mind: guess, robot, method, role, phase } = page.view;
  const title = role === "experimenter" ? "What the robot thinks they believe" : "What I think you believe";
  const content = guess
    ? [worlds(page, guess, robot), ranking(page, guess, robot)]
    : html("p.note", {}, `For now I assume that you ${phase === "turns" ? "want what I want. Each of your moves will tell me more." : ASK}`);
  return html("section.card.mind", { "data-key": "mind" }, html("h2", { title: `Method: ${method}` }, title), content);
}

function worlds(page, { believed, heat }, robot) {
  const spread = heat.some(({ chance }) => chance < 0.95) && page.drawing.heatNote;
  const pictured = page.scene.kind !== "blocks";
  const noun = pictured ? "map" : "shape";
  return [
    html(
      "div.worlds",
      { class: wide(page.scene) && "wide" },
      thumbnail(page, `My ${noun}`, { world: robot.world, plan: pictured ? robot.plan : null }),
      thumbnail(page, `Your ${noun}, I guess`, { world: believed, believed: robot.world, heat: spread ? heat : [] }),
    ),
    spread && html("p.note", {}, spread),
  ];
}

function ranking({ scene, drawing }, { ranking: listed, probabilities }, robot) {
  const entry = ({ world, score }) => {
    const things = differing(scene, world, robot.world).map((group) => drawing.thing(scene, group, world));
    return html(
      "li",
      { style: probabilities && `--chance: ${100 * score}%` },
      html("span", {}, things.length ? capital(things.join(", ")) : scene.kind === "blocks" ? capital(`${drawing.thing(scene, "goal", world)}, as I am`) : "The same as I do"),
      html("b", {}, probabilities ? percent(score) : score.toFixed(2)),
    );
  };
  return [html("h3", {}, "My best guesses", html("span", {}, probabilities ? "chance" : "score")), html("ol.ranking", {}, listed.map(entry))];
}

export function remarks(page) {
  const { remarks: said, answers, role } = page.view;
  if (!answers) return null;
  const entry = (remark) => html("li", {}, icon(REMARK_ICONS[remark.kind]), phrase(page, remark));
  return html("section.card.remarks", { "data-key": "remarks" }, html("h2", {}, role === "experimenter" ? "Their answers" : "What you have told me"), html("ol", {}, said.map(entry)));
}

function phrase({ scene, drawing }, { kind, state, action, via, believed }) {
  if (kind === "accept") return "Yes, I would do this.";
  const spoken = (wanted) => [...(scene.passages ?? []), ...(scene.places ?? [])].find(({ name }) => name === wanted)?.spoken;
  if (kind === "via") return `Why not by ${Array.isArray(via) ? drawing.where({ x: via[0], y: via[1] }) : (spoken(via) ?? via)}?`;
  if (kind === "tell") {
    const [[name, value]] = Object.entries(believed);
    return `I thought ${spoken(name) ?? `the ${drawing.feature?.(name).toLowerCase() ?? name}`} was ${value}.`;
  }
  const { label } = drawing.action(action, state);
  return kind === "query" ? `At ${drawing.where(state)}: why not ${label}?` : `I chose to ${label}.`;
}
