// What the robot thinks the person believes.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { memoized } from "../memo.js";
import { capital, groupsUnlike, percent } from "../words.js";

const SMALL = [190, 150];
const SMALL_WIDE = [380, 150];
const ASK = "see things as I do. If you ask about my plan, I will work out what you may believe, and show it here.";

const wide = ({ bounds }) => bounds && bounds[1][0] - bounds[0][0] > 2 * (bounds[1][1] - bounds[0][1]);

/** Return a small drawing of a picture, with a title below it. */
export const thumbnail = ({ scene, drawing }, title, picture) =>
  html(
    "figure",
    {},
    drawing.draw(scene, { ...picture, small: true, size: wide(scene) ? SMALL_WIDE : SMALL }),
    html("figcaption", {}, title),
  );

/** Return the panel with the robot's guess. A visitor finds it folded, and then it costs nothing to draw. */
export function guessPanel(page) {
  const { guess, robot, method, role, phase } = page.view;
  const open = page.guessOpen ?? role !== "visitor";
  const title = role === "visitor" ? "What I think you believe" : "What the robot thinks they believe";
  const content = () => [
    guess
      ? [worlds(page, guess, robot), ranking(page, guess, robot)]
      : html(
          "p.note",
          {},
          `For now I assume that you ${phase === "turns" ? "want what I want. Each of your moves will tell me more." : ASK}`,
        ),
    method && html("p.note", {}, `Method: ${method}`),
  ];
  return html(
    "section.card.guess",
    { "data-key": "guess", "aria-label": title },
    html(
      "h2",
      {},
      html(
        "button.quiet",
        { "aria-expanded": String(open), onclick: () => page.change({ guessOpen: !open }) },
        icon("next", open ? 90 : 0),
        title,
      ),
    ),
    open && html("div", { tabindex: 0 }, content()),
  );
}

const changed = memoized((world, changes) => ({ ...world, ...changes }));

function worlds(page, { believed, heat }, robot) {
  const spread = heat.some(({ chance }) => chance < 0.95) && page.drawing.heatNote;
  const pictured = !page.drawing.isBoard;
  const noun = pictured ? "map" : "shape";
  return [
    html(
      "div.worlds",
      { class: wide(page.scene) && "wide" },
      thumbnail(page, `My ${noun}`, { world: robot.world, plan: pictured ? robot.plan : null }),
      thumbnail(page, `Your ${noun}, I guess`, { world: changed(robot.world, believed), heat: spread ? heat : [] }),
    ),
    spread && html("p.note", {}, spread),
  ];
}

function ranking({ scene, drawing }, { ranking: listed, probabilities }, robot) {
  const entry = ({ unlike, score }) => {
    const world = { ...robot.world, ...unlike };
    const things = groupsUnlike(scene, robot.world, unlike).map((group) => drawing.thing(scene, group, world));
    const same = drawing.isBoard ? `${drawing.thing(scene, "goal", world)}, as I am` : "the same as I do";
    return html(
      "li",
      { style: probabilities && `--chance: ${100 * score}%` },
      html("span", {}, capital(things.join(", ") || same)),
      html("b", {}, probabilities ? percent(score) : score.toFixed(2)),
    );
  };
  return [
    html("h3", {}, "My best guesses", html("span", {}, probabilities ? "chance" : "score")),
    html("ol.ranking", {}, listed.map(entry)),
  ];
}
