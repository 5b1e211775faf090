// One drawing for each kind of scene, as ui/drawings has one class. A kind plugs in here, and no
// other script asks which it has. Each exports:
//
//   draw(scene, picture)          the element; see below
//   thing(scene, group, world)    how one thing is in a world, as in "north door open"
//   action(name, state)           {label, icon}; the label follows "why not"
//   hint                          how to ask
//   legend                        [[class of a swatch, label], ...]
//   marks                         which of "way", "mistake", "blocker" and "changed" it draws
//   routeInput                    how a study's participant gives the route that they expect: see
//                                 study/route.js
//
// and perhaps:
//
//   isMap                         it hands the picture on to map/viewport.js, which lists what more
//                                 a picture may have
//   isBoard                       it shows one state at a time, and actions are clicked on it
//   afterMove(state, action)      on a board, the state that follows
//   where(state)                  a state in words, as in "in column 1, row 2"
//   reword(text, scene)           a sentence of the robot's, in the picture's own terms
//   order(actions)                the order in which to offer actions
//   heatNote                      how to read `heat`, where it is drawn
//
// A picture has a `world`, and may have: a `plan` and its selected `step`; the robot's `state`;
// the values that are wrongly `believed`, and the things to be `marked` for them; the robot's last
// move, `moved`; the `way` asked about, as states; all that the answer has `named`; `heat`;
// `small`, with a `size` in pixels; and the handlers `onStep` and `onAction`.

import * as blocks from "./blocks.js";
import * as building from "./building.js";
import * as doorkey from "./doorkey.js";
import * as frames from "./frames.js";
import * as lanes from "./lanes.js";
import * as list from "./list.js";

/** Return the module that draws a scene. */
export const drawingOf = (scene) => ({ blocks, building, doorkey, frames, lanes, list })[scene.kind];
