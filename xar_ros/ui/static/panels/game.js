// Building together: the person and the robot take turns on one board.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { afterMove } from "../drawings/blocks.js";

const SMALL = [70, 70];

export function game(page) {
  const { scene, drawing, view, pending } = page;
  // The person's own block shows at once, while the simulator is still moving it.
  const state = pending?.details?.action ? afterMove(pending.view.robot.state, pending.details.action) : view.robot.state;
  const world = { goal: page.shape };
  const onAction = page.may("turn") && !pending && ((action, event) => page.move("turn", { action }, event));
  const choice = (goal) =>
    html(
      "button.shape",
      { "aria-pressed": String(goal === page.shape), "aria-label": goal, onclick: () => page.change({ shape: goal }) },
      drawing.draw(scene, { world: { goal }, small: true, size: SMALL }),
      goal,
    );
  return html(
    "section.card.stage.blocks",
    { "data-key": "game", "aria-label": "The board" },
    html("div.caption", {}, html("h2", {}, icon("block"), "Our board"), html("p", {}, "click + to add a block, or − to take one away")),
    html("div.canvas", { "data-key": "canvas" }, drawing.draw(scene, { world, state, onAction, moved: !pending && view.turn_taken?.action })),
    html(
      "div.controls",
      {},
      html("p.choices", {}, html("span", {}, html("b", {}, "Which shape do you want to build?"), " The robot cannot see your choice.")),
      html("div.buttons", {}, Object.keys(scene.shapes).map(choice)),
    ),
  );
}
