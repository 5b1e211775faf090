// Building together: the person and the robot take turns on one board.

import { html } from "../dom.js";
import { icon } from "../icons.js";
import { answer } from "./conversation.js";
import { moveButton } from "./parts.js";
import { say } from "./talk.js";

const SMALL = [70, 70];

/** The shape that the person has chosen. It outlasts a reload, and the robot is not told. */
const chosen = () => sessionStorage.getItem("shape");

function choose(page, shape) {
  sessionStorage.setItem("shape", shape);
  page.change({});
}

/** What the robot says in each phase of the game, as [title, text, ...replies]. */
export const GAME_SCRIPT = {
  turns: (page) => [
    page.pending ? "My turn…" : page.view.turn_taken ? "Your turn" : "Let us build together",
    lastTurn(page.view),
    moveButton(page, "", "turn", "next", "Pass"),
  ],
  built(page) {
    const { shapes } = page.scene;
    const built = Object.keys(shapes).find((name) =>
      shapes[name].every((height, column) => page.view.robot.state[`h${column}`] === height),
    );
    const again = (kind) => moveButton(page, kind, "restart", "again", "New game");
    if (built === chosen())
      return ["We have finished", say(`The ${built} stands. Thank you for building with me.`), again("primary")];
    if (!chosen())
      return [`This is the ${built}`, say("Is that what you wanted? Pick your shape below the board."), again("")];
    return [
      `This is the ${built}`,
      say(`I took that for our shape. If you want the ${chosen()}, tell me, and we will go on.`),
      moveButton(page, "primary", "insist", "go", `I want the ${chosen()}`, { world: { goal: chosen() } }),
      again(""),
    ];
  },
};

function lastTurn({ turn_taken: taken, robot }) {
  if (taken?.said) return answer(taken.said);
  if (taken)
    return say(`${taken.action ? "My move is ringed on the board. " : ""}I am building the ${robot.world.goal}.`);
  return say(
    "Pick a shape, and make the first move. We take turns, and I will try to tell from your moves what you are building.",
  );
}

/** Return the panel with the board, and the choice of a shape. */
export function game(page) {
  const { scene, drawing, view, pending } = page;
  // The person's own block shows at once, while the simulator is still moving it.
  const state = pending?.details?.action
    ? drawing.afterMove(pending.view.robot.state, pending.details.action)
    : view.robot.state;
  const world = { goal: chosen() };
  const onAction = page.may("turn") && !pending && ((action, event) => page.move("turn", { action }, event));
  const choice = (goal) =>
    html(
      "button.shape",
      { "aria-pressed": String(goal === chosen()), "aria-label": goal, onclick: () => choose(page, goal) },
      drawing.draw(scene, { world: { goal }, small: true, size: SMALL }),
      goal,
    );
  return html(
    "section.card.stage.blocks",
    { "data-key": "game", "aria-label": "The board" },
    html(
      "div.caption",
      {},
      html("h2", {}, icon("block"), "Our board"),
      html("p", {}, "click + to add a block, or − to take one away"),
    ),
    html(
      "div.canvas",
      { "data-key": "canvas" },
      drawing.draw(scene, { world, state, onAction, moved: !pending && view.turn_taken?.action }),
    ),
    html(
      "div.controls",
      {},
      html(
        "p.choices",
        {},
        html("span", {}, html("b", {}, "Which shape do you want to build?"), " The robot cannot see your choice."),
      ),
      html("div.buttons", {}, Object.keys(scene.shapes).map(choice)),
    ),
  );
}
