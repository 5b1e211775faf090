// Building elements, and updating the page in place. Text only ever becomes text nodes.

import { sameItems } from "./memo.js";

const SVG = "http://www.w3.org/2000/svg";

function build(make, selector, properties, children) {
  const [tag, ...classes] = selector.split(".");
  const element = make(tag);
  const { class: more, style, ...rest } = properties ?? {};
  const names = [...classes, ...[more].flat()].filter(Boolean).join(" ");
  if (names) element.setAttribute("class", names);
  if (style) element.style.cssText = style;
  element.handlers = {};
  for (const [name, value] of Object.entries(rest)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element[name] = element.handlers[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/**
 * Make an HTML element, as in html("p.note", {title: "..."}, "text").
 *
 * @param {string} selector The tag, and any classes.
 * @param {object} properties Attributes, and handlers such as `onclick`. Those that are false are left out.
 * @param {...*} children Elements, text and arrays of them. Those that are false are left out.
 */
export const html = (selector, properties, ...children) =>
  build((tag) => document.createElement(tag), selector, properties, children);

/** Make an SVG element. The arguments are those of `html`. */
export const svg = (selector, properties, ...children) =>
  build((tag) => document.createElementNS(SVG, tag), selector, properties, children);

/**
 * Return an element whose children are built and compared only when something has changed.
 *
 * @param {Element} element An element without children.
 * @param {Array} stamp All that the children depend on. Its items are compared by identity.
 * @param {function(): Array} children Builds them.
 */
export function lazily(element, stamp, children) {
  element.classList.add("lazy");
  return Object.assign(element, { stamp, pendingChildren: children });
}

/** Return an SVG group, told from its siblings by `name`, whose children are built as in `lazily`. */
export const layer = (name, stamp, children) => lazily(svg("g", { "data-key": name }), stamp, children);

function fill(node) {
  if (node.pendingChildren) node.append(...node.pendingChildren().flat(Infinity).filter(Boolean));
  node.pendingChildren = null;
}

const identity = (node) => `${node.nodeName} ${node.getAttribute?.("data-key") ?? ""}`;

/**
 * Change the element `old` in place until it looks like `fresh`, so that focus, drags and transitions live on.
 * An input without a `value`, or a textarea, keeps what was typed into it.
 */
export function morph(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (fresh.pendingChildren && old.stamp && sameItems(old.stamp, fresh.stamp)) return;
  fill(fresh);
  old.stamp = fresh.stamp;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of Object.keys({ ...old.handlers, ...fresh.handlers })) {
    old[name] = fresh.handlers[name] ?? null;
  }
  old.handlers = fresh.handlers;
  const value = fresh.value;
  morphChildren(old, [...fresh.childNodes]);
  const controlled = old.matches("select") || (old.matches("input") && fresh.hasAttribute("value"));
  if (controlled && old.value !== value) old.value = value;
}

function morphChildren(parent, children) {
  if (!children.length && !parent.firstChild) return;
  const spare = new Map();
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const key = identity(node);
    spare.get(key)?.push(node) ?? spare.set(key, [node]);
  }
  const kept = children.map((child) => {
    const match = spare.get(identity(child))?.shift();
    if (match) morph(match, child);
    else [child, ...(child.querySelectorAll?.(".lazy") ?? [])].forEach(fill);
    return match ?? child;
  });
  [...spare.values()].flat().forEach((node) => node.remove());
  kept.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** Return the properties that make an SVG shape a button that calls `press`, or none without `press`. */
export function pressable(label, press) {
  if (!press) return {};
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press(event);
  };
  const onclick = (event) => {
    event.stopPropagation();
    press(event);
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick, onkeydown };
}

/** Return a form's `onsubmit`, which stays on the page and calls `act` with the form's fields. */
export const submitting = (act) => (event) => {
  event.preventDefault();
  act(event.target.elements);
};
