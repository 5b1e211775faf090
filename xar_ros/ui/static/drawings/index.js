// One drawing for each kind of scene. Each exports:
//
//   draw(scene, picture)          the element; see below
//   thing(scene, group, world)    how one thing is in a world, as in "key at (1, 2)"
//   action(name, state)           {label, icon}; the label follows "why not"
//   where(state)                  a state in words
//   order(actions)                optional: the order in which to offer actions
//   feature(name)                 optional: a feature in words
//   hint                          how to ask
//   heatNote                      optional: how to read `heat`, where it is drawn
//   legend                        [[class of a swatch, label], ...]
//   marks(picture)                optional: more of the legend, for what a picture marks
//
// A picture has a `world`, and may have: a `plan` and its selected `step`; the robot's `state`;
// the `believed` world with the things to be `marked` in it; the robot's last move, `moved`;
// the names `asked` about, or else the `spot`; the `blockers` of that way;
// `heat`; a `size` in pixels; `small`; and the handlers `onStep`, `onAction` and `onVia`.

import * as blocks from "./blocks.js";
import * as building from "./building.js";
import * as doorkey from "./doorkey.js";
import * as list from "./list.js";

export const drawingOf = (scene) => ({ blocks, building, doorkey, list })[scene.kind];
