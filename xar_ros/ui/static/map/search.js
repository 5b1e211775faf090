// Finding a thing on a map by its name.

import { html, submitting } from "../dom.js";
import { icon } from "../icons.js";

const MOST_LISTED = 6;

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** Return the items whose `name` holds every word typed; the closest first. */
export function matching(items, typed) {
  const words = folded(typed).replace(/^the /, "").split(" ");
  const holdsAll = (name) => words.every((word) => name.includes(word));
  const found = items.filter(({ name }) => holdsAll(folded(name)));
  const whole = ({ name }) => words.filter((word) => folded(name).split(" ").includes(word)).length;
  return found
    .map((item) => [whole(item), item])
    .sort(([a, one], [b, other]) => b - a || one.name.length - other.name.length)
    .map(([, item]) => item);
}

/**
 * Return the search box, with the things that match what is typed in it.
 *
 * @param {object[]} things What can be found.
 * @param {string} typed The text in the box.
 * @param {function(string)} type Is called with each change of the text.
 * @param {function(object)} choose Is called with the thing that is chosen.
 */
export function search(things, typed, type, choose) {
  const found = typed.trim() ? matching(things, typed).slice(0, MOST_LISTED) : null;
  const onsubmit = submitting(() => found?.length && choose(found[0]));
  const onkeydown = (event) => {
    const stops = [...event.currentTarget.querySelectorAll("input, button")];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      stops[0].focus();
      type("");
    } else if (by) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + by]?.focus();
    }
  };
  const match = (thing) =>
    html(
      "li",
      {},
      html("button", { type: "button", onclick: () => choose(thing) }, thing.name, html("small", {}, thing.state)),
    );
  return html(
    "form.search",
    { role: "search", onsubmit, onkeydown },
    icon("search"),
    html("input", {
      type: "search",
      "aria-label": "Find a door or a place",
      placeholder: "Search",
      autocomplete: "off",
      value: typed,
      oninput: ({ target }) => type(target.value),
    }),
    // Safari gives a pressed button no focus, and the box would close under the finger.
    html(
      "ul",
      { "aria-live": "polite", onmousedown: (event) => event.preventDefault() },
      found && (found.length ? found.map(match) : html("li.note", {}, "Nothing on the map has that name.")),
    ),
  );
}
