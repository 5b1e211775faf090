// The block board. One unit is one cell, and rows count from the bottom.
// index.js says what each export is for.

import { pressable, svg } from "../dom.js";
import { icon, PATHS } from "../icons.js";

export const isBoard = true;
export const hint = "Pick the first step where you would act differently, and click the cell you would choose.";
export const legend = [
  ["block", "Block"],
  ["wanted", "Still missing"],
];
export const marks = [];
export const thing = (scene, group, world) => `building the ${world[group]}`;

export const routeInput = {
  how: "Click my moves on the board, one after another.",
  gives: "actions",
  picture: (scene, { start, drawn, add }) => ({
    state: drawn.reduce((state, name) => afterMove(state, name), start),
    onAction: (name) => add([name]),
  }),
};

const cellOf = (name) => name.split("_").slice(1).map(Number);

/** Return the board after a move that the rules allow. */
export function afterMove(state, name) {
  const [column, row] = cellOf(name);
  return { ...state, [`h${column}`]: state[`h${column}`] <= row ? row + 1 : row };
}

/** Return the words and the icon of a move on a board. */
export function action(name, state) {
  const [column, row] = cellOf(name);
  const adds = state[`h${column}`] <= row;
  return {
    label: `${adds ? "add a block to" : "take a block from"} column ${column + 1}`,
    icon: icon(adds ? "plus" : "minus"),
  };
}

/** Return the board at the picture's step or state, or without either the world's shape. */
export function draw({ size, shapes }, { world, plan, step, state, small, moved, onAction }) {
  const board = plan?.states[step] ?? state;
  const shape = shapes[world.goal] ?? [];
  const indices = [...Array(size).keys()];
  const cell = (column, row) => {
    const name = `cell_${column}_${row}`;
    const height = board ? board[`h${column}`] : shape[column];
    const planned = plan?.actions[step] === name;
    const offered = onAction && !planned && (row === height || row === height - 1);
    const sign = row < height ? "minus" : "plus";
    return svg(
      "g.cell",
      {
        transform: `translate(${column} ${size - 1 - row})`,
        class: [
          row < height && "block",
          row < shape[column] && "wanted",
          planned && "planned",
          moved === name && "moved",
        ],
        ...pressable(offered && action(name, board).label, offered && ((event) => onAction(name, event))),
      },
      svg("rect", { x: 0.05, y: 0.05, width: 0.9, height: 0.9, rx: 0.12 }),
      (planned || moved === name) && svg("circle", { cx: 0.5, cy: 0.5, r: 0.24 }),
      (planned || offered) && svg("path.glyph", { d: PATHS[sign], transform: "translate(.32 .32) scale(.015)" }),
    );
  };
  return svg(
    "svg.drawing.blocks",
    {
      viewBox: `-.1 -.1 ${size + 0.2} ${size + (small ? 0.3 : 0.55)}`,
      role: small ? "img" : "group",
      "aria-label": board ? `The board, with columns ${Object.values(board).join(", ")} high` : `The ${world.goal}`,
    },
    indices.map((column) => indices.map((row) => cell(column, row))),
    svg("rect.wall", { x: -0.05, y: size + 0.02, width: size + 0.1, height: small ? 0.12 : 0.38, rx: 0.06 }),
    !small &&
      svg(
        "g.axes",
        {},
        indices.map((column) => svg("text", { x: column + 0.5, y: size + 0.22 }, column + 1)),
      ),
  );
}
