// Which part of a map is in sight. Points and boxes are in metres, with north up; a box is
// [[left, bottom], [right, top]].

const CLOSEST_METRES = 0.008; // per pixel
const AXES = [0, 1];

/** Return the smallest box that holds some points. */
export const boxAround = (points) =>
  [Math.min, Math.max].map((most) => AXES.map((axis) => points.reduce((so, point) => most(so, point[axis]), most())));

/** Return the point in the middle of a box. */
export const middleOf = ([low, high]) => AXES.map((axis) => (low[axis] + high[axis]) / 2);

/** Say whether two boxes touch. */
export const overlap = (one, other) =>
  one[0][0] <= other[1][0] && other[0][0] <= one[1][0] && one[0][1] <= other[1][1] && other[0][1] <= one[1][1];

const fitting = ([low, high], size) => Math.max(...AXES.map((axis) => (high[axis] - low[axis]) / size[axis]));

/**
 * Return the camera on `bounds` in a frame of `size` pixels. It is as near to the `wish`,
 * {centre, pixel}, as it can be without leaving the map; with no wish it shows the whole.
 * `pixel` is the metres that one pixel spans.
 */
export function camera(bounds, size, wish) {
  const widest = Math.max(fitting(bounds, size), CLOSEST_METRES);
  const pixel = Math.min(widest, Math.max(CLOSEST_METRES, wish?.pixel ?? widest));
  const halves = size.map((side) => (side * pixel) / 2);
  const centre = middleOf(bounds).map((middle, axis) => {
    const slack = Math.max(0, bounds[1][axis] - middle - halves[axis] * (pixel < widest ? 0.8 : 1));
    return Math.min(middle + slack, Math.max(middle - slack, wish?.centre[axis] ?? middle));
  });
  const box = [-1, 1].map((side) => AXES.map((axis) => centre[axis] + side * halves[axis]));
  return {
    centre,
    pixel,
    box,
    whole: pixel === widest,
    closest: pixel === CLOSEST_METRES,
    /** Return the wish that is so many pixels further right and down. */
    panned: (right, down) => ({ centre: [centre[0] + right * pixel, centre[1] - down * pixel], pixel }),
    /** Return the wish that is `factor` times closer, and keeps a point where it is. */
    zoomed(factor, fixed = centre) {
      const closer = Math.min(widest, Math.max(CLOSEST_METRES, pixel / factor));
      return closer === widest
        ? null
        : { centre: AXES.map((axis) => fixed[axis] + ((centre[axis] - fixed[axis]) * closer) / pixel), pixel: closer };
    },
    /** Return a wish that has some points in sight, with a margin in pixels. */
    showing(points, margin) {
      const wanted = boxAround(points);
      if (!points.length || points.every((point) => overlap([point, point], box))) return wish;
      return {
        centre: middleOf(wanted),
        pixel: Math.max(
          pixel,
          fitting(
            wanted,
            size.map((side) => Math.max(side / 2, side - 2 * margin)),
          ),
        ),
      };
    },
  };
}
