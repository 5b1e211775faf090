// What fingers, a mouse and the keys do to a map: tap, pan, pinch, and draw a line.

const SLOP_PIXELS = 6;
const KEY_PIXELS = 80;
const PANS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 2, "=": 2, "-": 0.5 };

const pointers = new Map();
let press = null; // where the gesture began, whether it has `moved`, and the `line` that it draws

const onScreen = (event) => [event.clientX, event.clientY];
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/**
 * Return the event handlers of a map's SVG element. `map` has:
 *
 *   pan(right, down), zoom(factor, point)   move the camera, by pixels and about a point
 *   draws(point)                            whether a drag from there draws, instead of panning
 *   sketch(points), finish(points)          a line as it grows, or null if it is given up; and at its end
 *   hover(point), tap(point, event)         the point is null once the mouse has left, or for a key
 */
export function gestures(map) {
  const at = (element, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(element.getScreenCTM().inverse());
    return [point.x, -point.y];
  };

  function onpointerdown(event) {
    if (event.button) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, onScreen(event));
    const point = at(event.currentTarget, onScreen(event));
    if (press?.line) map.sketch(null); // a second finger turns a line into a pinch
    press = {
      from: onScreen(event),
      moved: pointers.size > 1,
      line: pointers.size === 1 && map.draws(point) ? [point] : null,
    };
  }

  function onpointermove(event) {
    const { currentTarget: element, pointerId } = event;
    const [before, now] = [pointers.get(pointerId), onScreen(event)];
    if (!before || !event.buttons) return event.pointerType === "mouse" && map.hover(at(element, now));
    if (!press.moved && apart(press.from, now) < SLOP_PIXELS) return;
    if (press.line && apart(before, now) < SLOP_PIXELS) return;
    press.moved = true;
    element.setPointerCapture(pointerId);
    pointers.set(pointerId, now);
    if (press.line) return map.sketch((press.line = [...press.line, at(element, now)]));
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other)
      map.zoom(
        apart(now, other) / Math.max(1, apart(before, other)),
        at(
          element,
          [0, 1].map((axis) => (before[axis] + other[axis]) / 2),
        ),
      );
    map.pan((before[0] - now[0]) / pointers.size, (before[1] - now[1]) / pointers.size);
  }

  function release(event) {
    if (!pointers.delete(event.pointerId) || !press.line) return;
    map.sketch(null);
    if (press.moved && event.type === "pointerup")
      map.finish([...press.line, at(event.currentTarget, onScreen(event))]);
    press.line = null;
  }

  function onkeydown(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (PANS[event.key]) map.pan(...PANS[event.key].map((sign) => sign * KEY_PIXELS));
    else if (ZOOMS[event.key]) map.zoom(ZOOMS[event.key]);
    else if (event.key === "Enter" || event.key === " ") map.tap(null, event);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onwheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    map.zoom(2 ** (-pixels / (event.ctrlKey ? 100 : 300)), at(event.currentTarget, onScreen(event)));
  }

  // A screen reader's click has no position.
  const onclick = (event) =>
    event.detail ? !press?.moved && map.tap(at(event.currentTarget, onScreen(event)), event) : map.tap(null, event);
  return {
    onpointerdown,
    onpointermove,
    onpointerup: release,
    onpointercancel: release,
    onpointerleave: () => map.hover(null),
    onwheel,
    onkeydown,
    onclick,
  };
}
