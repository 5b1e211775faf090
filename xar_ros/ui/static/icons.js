// Line icons on a 24 by 24 grid.

import { svg } from "./dom.js";

/** The SVG path of each icon, by its name. */
export const PATHS = {
  arrow: "M12 20V5M6 11l6-6 6 6",
  left: "M18 20v-7a4 4 0 0 0-4-4H5M10 4 5 9l5 5",
  right: "M6 20v-7a4 4 0 0 1 4-4h9M14 4l5 5-5 5",
  key: "M11 12a4 4 0 1 1-8 0 4 4 0 0 1 8 0h10v4M17 12v3",
  door: "M6 21V3h12v18M3 21h18M14 12v1",
  flag: "M6 21V4h12l-3 4 3 4H6",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  again: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5",
  go: "M7 4.5v15L19 12z",
  stop: "M6 6h12v12H6z",
  yes: "m4.5 12.5 5 5 10-11",
  previous: "m14.5 5-7 7 7 7",
  next: "m9.5 5 7 7-7 7",
  question: "M8.5 8.5A3.5 3.5 0 1 1 13.5 11.7c-1 .5-1.5 1.2-1.5 2.5M12 18.5v.1",
  edit: "m4 20 1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  warning: "M12 3.5 2.5 20h19zM12 10v4.5M12 17.2v.1",
  route: "M4 19h7v-7h9M16 8l4 4-4 4",
  block: "M5 5h14v14H5z",
  close: "m6 6 12 12M18 6 6 18",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5l5 5",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  pin: "M12 21s7-6 7-11A7 7 0 0 0 5 10c0 5 7 11 7 11M12 9.5v1",
  sketch: "M3 18c3-1 3-11 7-11s1 10 5 10 3-7 6-9",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
};

/** Return an icon for use in text or on a button, turned clockwise by `degrees`. */
export const icon = (name, degrees = 0) =>
  svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name], transform: `rotate(${degrees} 12 12)` }),
  );

/** Return an icon for use within a drawing, centred on the origin. */
export const glyph = (name, scale, degrees = 0) =>
  svg(`path.glyph.${name}`, { d: PATHS[name], transform: `scale(${scale}) rotate(${degrees}) translate(-12 -12)` });

/** The directions, clockwise. */
export const COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

/** Return the degrees by which to turn the icon "arrow" so that it points in one of the COMPASS directions. */
export const bearing = (direction) => 45 * COMPASS.indexOf(direction);
