// Builds elements. Text only ever goes in as text, so names from users' files stay text.

import { follow, get, put, unfollowed } from "./state.js";

/** `h("button.pad", {onclick, title}, ...children)`. A function is followed, as a value or text. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (typeof value === "function") follow(element, () => assign(element, name, value()));
    else assign(element, name, value);
  }
  for (const child of children.flat()) {
    if (typeof child === "function") {
      const text = element.appendChild(new Text());
      follow(element, () => {
        const words = String(child() ?? "");
        if (text.data !== words) text.data = words;
      });
    } else if (child || child === 0) element.append(child);
  }
  return element;
}

function assign(element, name, value) {
  if (name.startsWith("--")) element.style.setProperty(name, value ?? "");
  else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** One child for each key. A child whose key stays is left alone, with its focus and its drag. */
export function list(parent, keys, build) {
  let made = new Map();
  follow(parent, () => {
    const before = made;
    const focused = document.activeElement;
    made = new Map(keys().map((key) => [key, before.get(key) ?? unfollowed(() => build(key))]));
    for (const [key, child] of before) if (!made.has(key)) child.remove();
    let next = parent.firstChild;
    for (const child of made.values()) {
      if (child === next) next = next.nextSibling;
      else parent.insertBefore(child, next);
    }
    if (focused !== document.activeElement && focused?.isConnected) focused.focus();
  });
  return parent;
}

/** Built again whenever `key` gives something else, and empty while that is nothing. */
export function when(key, build) {
  return list(h(".contents"), () => [key()].filter(Boolean), build);
}

let pagedLists = 0;

/** As `list`, but it grows as it is scrolled, so thousands of keys cost no more than a few. */
export function paged(parent, keys, build, page = 48) {
  const count = `ui:shown:${pagedLists++}`;
  const end = Symbol();
  const watcher = new IntersectionObserver(
    (seen) => seen.some((each) => each.isIntersecting) && put(count, get(count) + page),
    { scrollMargin: "400px" },
  );
  parent.rewind = () => put(count, page);
  parent.rewind();
  const shown = () => {
    const all = keys();
    // A new key for each length, so that an end that stays in view is seen again.
    return all.length > get(count) ? [...all.slice(0, get(count)), { end }] : all;
  };
  return list(parent, shown, (key) => {
    if (key.end !== end) return build(key);
    const marker = h(".end");
    watcher.disconnect();
    watcher.observe(marker);
    return marker;
  });
}

const ICONS = {
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  more: "M8 3.5v.01M8 8v.01M8 12.5v.01",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  left: "M10 4L6 8l4 4",
  right: "M6 4l4 4-4 4",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  lock: "M4 7.5h8V13H4zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  power: "M8 2.5V8M5 4.5a4.8 4.8 0 106 0",
  stop: "M4.5 4.5h7v7h-7z",
  restart: "M4 3.5v9M12 3.5v9L6.5 8z",
};

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon ${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(make("path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** A name for screen readers, and the same as a tooltip. */
export const named = (name) => ({ "aria-label": name, title: name });

export function iconButton(picture, name, onclick, more) {
  return h("button.square.quiet", { ...named(name), onclick, ...more }, icon(picture));
}

/** A row of buttons that choose what `key` holds. `choices` maps each value to its words. */
export function tabs(key, name, choices, onchoose = (value) => put(key, value)) {
  const tab = ([value, words]) =>
    h(
      "button",
      { "aria-pressed": () => get(key) === value, onclick: () => onchoose(value) },
      words,
    );
  return h(".tabs", { role: "group", "aria-label": name }, Object.entries(choices).map(tab));
}

/** A row with no scroll bar: the wheel moves it, and what starts to play comes into view. */
export function sideways(row, playing = () => null) {
  row.addEventListener("wheel", (event) => {
    if (row.scrollWidth <= row.clientWidth || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      return;
    const before = row.scrollLeft;
    row.scrollLeft += event.deltaY;
    if (row.scrollLeft !== before) event.preventDefault();
  });
  follow(row, () => {
    if (!playing()) return;
    requestAnimationFrame(() => {
      const pad = row.querySelector('[data-state="playing"]')?.getBoundingClientRect();
      const { left, right } = row.getBoundingClientRect();
      if (pad)
        row.scrollLeft += Math.max(pad.right + 4 - right, 0) + Math.min(pad.left - 4 - left, 0);
    });
  });
  return row;
}

export function card(title, tools, ...body) {
  return h("section.card", {}, h("header", {}, h("h3", {}, title), tools), body.flat());
}

/** `fade_beats` and `fadeBeats` as "Fade beats". */
export function spoken(name) {
  const words = name.replace(/([a-z])([A-Z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`);
  return words
    .replace(/[-_/]+/g, " ")
    .replace(/\b(osc|gpu|fps|bpm|ndi|midi|x|y)\b|^./g, (capitals) => capitals.toUpperCase());
}

export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
