// What the robot thinks the person believes, and what they have said so far.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { capital, differing, percent } from "../words.js";

const SMALL = [190, 150];

export const thumbnail = ({ scene, drawing }, title, picture) =>
  html("figure", {}, drawing.draw(scene, { ...picture, small: true, size: SMALL }), html("figcaption", {}, title));

export function mind(page) {
  const { mind: guess, robot, method } = page.view;
  const content = guess
    ? [worlds(page, guess, robot), ranking(page, guess, robot)]
    : html("p.note", {}, "For now I assume that you know the world as I do. If you object, I will work out what you must believe for that to make sense, and show it here.");
  return html("section.card.mind", { "data-key": "mind" }, html("h2", { title: `Method: ${method}` }, "What I think you believe"), content);
}

function worlds(page, { believed, heat }, robot) {
  const spread = heat.some(({ chance }) => chance < 0.95) && ["doorkey", "building"].includes(page.scene.kind);
  const pictured = page.scene.kind !== "blocks";
  return [
    html(
      "div.worlds",
      {},
      thumbnail(page, "My world", { world: robot.world, plan: pictured && robot.plan }),
      thumbnail(page, "Your world, I guess", { world: believed, believed: robot.world, heat: spread ? heat : [] }),
    ),
    spread && html("p.note", {}, "The larger a dot, the likelier you think differently there."),
  ];
}

function ranking({ scene, drawing }, { ranking: listed, probabilities }, robot) {
  const entry = ({ world, score }) => {
    const things = differing(scene, world, robot.world).map((group) => drawing.thing(scene, group, world));
    return html(
      "li",
      { style: probabilities && `--chance: ${100 * score}%` },
      html("span", {}, things.length ? capital(things.join(", ")) : "The same as my world"),
      html("b", {}, probabilities ? percent(score) : score.toFixed(2)),
    );
  };
  return [html("h3", {}, "My best guesses", html("span", {}, probabilities ? "chance" : "score")), html("ol.ranking", {}, listed.map(entry))];
}

export function remarks(page) {
  const { remarks: said, answers } = page.view;
  if (!answers) return null;
  const entry = (remark, index) =>
    html("li", { value: answers - said.length + index + 1 }, icon(remark.kind === "accept" ? "yes" : "question"), phrase(page, remark));
  return html("section.card.remarks", { "data-key": "remarks" }, html("h2", {}, "What you have told me"), html("ol", {}, said.map(entry)));
}

function phrase({ scene, drawing }, { kind, state, action, via }) {
  if (kind === "accept") return "Yes, I would do this.";
  if (kind === "via") {
    const named = [...scene.passages, ...scene.places].find(({ name }) => name === via);
    return `Why not by ${Array.isArray(via) ? drawing.where({ x: via[0], y: via[1] }) : (named?.spoken ?? via)}?`;
  }
  const { label } = drawing.action(action, state);
  return `At ${drawing.where(state)}: ${kind === "query" ? `why not ${label}?` : `I chose to ${label}.`}`;
}
