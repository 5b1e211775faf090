// One drawing for each kind of scene. Each exports:
//
//   draw(scene, picture)          the element; see below
//   thing(scene, group, world)    how one thing is in a world, as in "north door open"
//   action(name, state)           {label, icon}; the label follows "why not"
//   where(state)                  optional: a state in words, as in "in column 1, row 2"
//   reword(text, scene)           optional: a sentence of the robot's, in the picture's own terms
//   order(actions)                optional: the order in which to offer actions
//   hint                          how to ask
//   heatNote                      optional: how to read `heat`, where it is drawn
//   legend                        [[class of a swatch, label], ...]
//
// A picture has a `world`, and may have: a `plan` and its selected `step`; the robot's `state`;
// the `believed` world with the things to be `marked` in it; the robot's last move, `moved`;
// the `way` asked about, as states; all that the answer has `named`; `heat`; `small`, with a `size`
// in pixels; and the handlers `onStep` and `onAction`. A scene with `bounds` is a map. Its drawing
// hands the picture on to map/viewport.js, which lists what more a picture may have.

import * as blocks from "./blocks.js";
import * as building from "./building.js";
import * as doorkey from "./doorkey.js";
import * as frames from "./frames.js";
import * as lanes from "./lanes.js";
import * as list from "./list.js";

export const drawingOf = (scene) => ({ blocks, building, doorkey, frames, lanes, list })[scene.kind];
