// Building elements, and updating the page in place. Text only ever becomes text nodes.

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

/** Make an HTML element, as in html("p.note", {title: "..."}, "text"). */
export const html = (selector, properties, ...children) =>
  build((tag) => document.createElement(tag), selector, properties, children);

/** Make an SVG element. */
export const svg = (selector, properties, ...children) =>
  build((tag) => document.createElementNS(SVG, tag), selector, properties, children);

/** Give an element `children()` that are built and compared only when `stamp` has changed. */
export function lazily(element, stamp, children) {
  element.classList.add("lazy");
  return Object.assign(element, { stamp, pendingChildren: children });
}

/** The same for a new SVG group. */
export const layer = (name, stamp, children) => lazily(svg("g", { "data-key": name }), stamp, children);

function fill(node) {
  if (node.pendingChildren) node.append(...node.pendingChildren().flat(Infinity).filter(Boolean));
  node.pendingChildren = null;
}

const identity = (node) => `${node.nodeName} ${node.getAttribute?.("data-key") ?? ""}`;

/** Make `old` look like `fresh`. Elements live on, and so do focus, drags and transitions.
 * An input without a `value`, or a textarea, keeps what was typed into it. */
export function morph(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (fresh.pendingChildren && old.stamp === fresh.stamp) return;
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

/** The properties that make a shape in a drawing work as a button. */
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
