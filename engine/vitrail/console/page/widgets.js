// The right widget for an address, made from what the tree says of it.

import { openActions, resetOf } from "./actions.js";
import { h, icon, iconButton, list, named, spoken, when } from "./dom.js";
import { move, send } from "./link.js";
import { numberAt, numberField, slider, xyPad } from "./slider.js";
import { follow, get, lastPart, spec } from "./state.js";

/** Built again when the address gets another type or range, and absent while it is. */
export const at = (address, build) => when(() => spec(address), build);

/** `content` is words, or an icon with a `name` in `more`. */
export function button(address, content, more = {}) {
  return addressed(address, content, { onclick: () => send(address), ...more });
}

export function iconCommand(address, picture, name, more = {}) {
  return button(address, icon(picture), { class: "square quiet", ...named(name), ...more });
}

export function toggle(address, content, more = {}) {
  const onclick = () => move(address, !get(address));
  return addressed(address, content, { "aria-pressed": () => !!get(address), onclick, ...more });
}

function addressed(address, content, more) {
  const title = () => spec(address)?.description;
  return h(
    "button",
    { "data-address": address, hidden: () => !spec(address), title, ...more },
    content,
  );
}

export function segments(address, label, words = spoken) {
  const segment = (choice) =>
    h(
      "button",
      {
        "data-address": `${address}=${choice}`,
        "data-choice": choice,
        "aria-pressed": () => get(address) === choice,
        onclick: () => move(address, choice),
      },
      words(choice),
    );
  const group = h(".segments", { role: "group", "aria-label": label });
  return list(group, () => spec(address)?.choices ?? [], segment);
}

export function select(address, label, choices = () => spec(address)?.choices ?? []) {
  const element = h("select", {
    "aria-label": label,
    "data-address": address,
    onchange: () => move(address, element.value),
  });
  const all = () => [...new Set([...choices(), get(address) ?? ""])];
  list(element, all, (choice) => h("option", { value: choice }, choice || "none"));
  follow(element, () => all() && (element.value = get(address) ?? ""));
  return element;
}

export function textField(address, label, more = {}) {
  const show = () => (field.value = get(address) ?? "");
  // A scene's own text may have several lines.
  const field = h(address.includes("/param/") ? "textarea" : "input", {
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    onchange: () => move(address, field.value),
    onblur: show,
    ...more,
  });
  follow(field, () => (get(address), document.activeElement !== field && show()));
  return field;
}

/** A labelled line with the address's widget, and its menu. `widget` overrides the choice. */
export function row(address, words, widget) {
  return at(address, (found) => {
    const label = words || spoken(found.label || lastPart(address));
    const { kind, ranges, writable, choices } = found;
    if (!writable)
      return line(
        null,
        label,
        found,
        h("output", {}, () => shown(get(address))),
      );
    if (widget) return line(address, label, found, widget(address, label));
    if (kind === "float" || kind === "int") return numberRow(address, undefined, label, found);
    if (kind === "trigger") return line(address, label, found, button(address, label));
    if (kind === "bool") {
      const more = { class: "switch", "aria-label": label };
      return line(address, label, found, toggle(address, "", more));
    }
    if (choices.length) {
      const isShort = kind === "choice" && choices.join("").length + 3 * choices.length < 24;
      return line(address, label, found, (isShort ? segments : select)(address, label));
    }
    if (kind === "text") return line(null, label, found, textField(address, label));
    const parts = ranges.map((_, part) => {
      const letter = (kind === "color" ? "RGBA" : "XYZW")[part];
      return numberRow(address, part, `${label} ${letter}`, found, letter);
    });
    if (kind === "color") return colour(address, label, found, parts);
    const pad = kind === "point" ? xyPad(address, label) : h("span");
    return h(".group", {}, line(address, label, found, pad), parts);
  });
}

export function rows(addresses) {
  return list(h(".contents"), addresses, (address) => row(address));
}

export function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  return Array.isArray(value) ? value.map(shown).join(" ") : value || "–";
}

function line(address, label, found, ...widgets) {
  return h(
    ".row",
    { "data-kind": found.kind },
    h(
      "span.label",
      { title: found.description || label, ondblclick: () => address && resetOf(address)?.() },
      found.words ?? label,
    ),
    h(".widget", {}, widgets),
    address &&
      iconButton("more", `${label}: more`, (event) => openActions(event.currentTarget, address)),
  );
}

function numberRow(address, part, label, found, words) {
  const number = numberAt(address, part);
  const about = { ...found, words, kind: words ? "part" : found.kind };
  return line(number.address, label, about, slider(number, label), numberField(number, label));
}

function colour(address, label, found, parts) {
  const byte = (unit) => Math.round(Math.min(Math.max(unit, 0), 1) * 255);
  const hex = () =>
    `#${get(address)
      .slice(0, 3)
      .map((unit) => byte(unit).toString(16).padStart(2, "0"))
      .join("")}`;
  const picker = h("input", {
    type: "color",
    "aria-label": label,
    oninput() {
      const rgb = picker.value.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255);
      move(address, [...rgb, ...get(address).slice(3)]);
    },
  });
  follow(picker, () => (picker.value = hex()));
  const channels = h(".contents", { hidden: true }, parts);
  const opener = h(
    "button.quiet",
    { "aria-label": `${label}: channels`, "aria-expanded": false },
    "RGBA",
    icon("down"),
  );
  opener.onclick = () =>
    opener.setAttribute("aria-expanded", !(channels.hidden = !channels.hidden));
  return h(".group", {}, line(address, label, found, picker, opener), channels);
}
