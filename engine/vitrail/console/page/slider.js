// One number on a track, and two on a pad.

import { clamp, h } from "./dom.js";
import { move } from "./link.js";
import { follow, get, spec } from "./state.js";

const FINE = 0.1;
const THUMB_PX = 12;
const TAP_PX = 4;

/** One number of an address: the whole of it, or component `part` of a colour or a point. */
export function numberAt(address, part) {
  const { ranges, kind, key, default: usual } = spec(address);
  const [low, high] = ranges[part ?? 0];
  const pick = (value) => (part === undefined ? value : value?.[part]);
  const letter = (kind === "color" ? "rgba" : "xyzw")[part];
  const own = letter ? `${address}/${letter}` : address;
  const isWhole = kind === "int";
  const digits = isWhole ? 0 : digitsFor(high - low || 1);
  // Times and rates are mostly set near the bottom of a long range, so that gets more of the track.
  const isLong = low >= 0 && high - low >= 16 && pick(usual) - low <= (high - low) / 20;
  const curve = isLong && !address.includes("/param/") ? 3 : 1;
  const number = {
    address: own,
    low,
    high,
    isWhole,
    read: () => pick(get(address)) ?? pick(usual),
    text: () => number.read().toFixed(digits),
    unit: (value) => (high > low ? clamp((value - low) / (high - low)) ** (1 / curve) : 0),
    at: (unit) => low + clamp(unit) ** curve * (high - low),
    modulated: () => get(`moved:${key}:${part ?? 0}`),
    knob: () => (own in get("takeover") ? clamp(get("takeover")[own]) ** (1 / curve) : null),
    reset: () => number.write(pick(usual)),
    write(wanted) {
      const value = clamp(isWhole ? Math.round(wanted) : wanted, low, high);
      move(address, letter ? get(address).with(part, value) : value);
    },
  };
  return number;
}

function digitsFor(span) {
  if (span < 0.5) return Math.min(Math.ceil(2 - Math.log10(span)), 8);
  return span <= 20 ? 2 : span < 1000 ? 1 : 0;
}

export function slider(number, label) {
  const { low, high } = number;
  const marker = (selector, unit) => h(selector, { hidden: () => unit() == null, "--at": unit });
  const modulated = () => (number.modulated() == null ? null : number.unit(number.modulated()));
  const track = h(
    ".slider",
    {
      role: "slider",
      tabindex: 0,
      "data-address": number.address,
      "aria-label": label,
      "aria-valuemin": low,
      "aria-valuemax": high,
      "aria-valuenow": number.text,
      "--value": () => number.unit(number.read()),
      "--zero": high > 0 ? number.unit(0) : 0,
      onkeydown: (event) => step(event, number, "ArrowLeft ArrowDown", "ArrowRight ArrowUp"),
    },
    h(".fill"),
    marker(".modulation", modulated),
    h(".thumb"),
    marker(".knob", number.knob),
  );
  draggable(track, [number], ([value]) => number.write(value));
  return track;
}

export function xyPad(address, label) {
  const [x, y] = [0, 1].map((part) => numberAt(address, part));
  const dot = (selector, read) =>
    h(selector, { "--x": () => x.unit(read(x)), "--y": () => y.unit(read(y)) });
  const shadow = dot(".dot.modulated", (number) => number.modulated() ?? number.read());
  follow(shadow, () => (shadow.hidden = (x.modulated() ?? y.modulated()) == null));
  const pad = h(
    ".xy",
    {
      role: "application",
      tabindex: 0,
      "aria-label": `${label}: the arrow keys move it`,
      "data-address": address,
      onkeydown(event) {
        step(event, x, "ArrowLeft", "ArrowRight");
        step(event, y, "ArrowDown", "ArrowUp");
      },
    },
    shadow,
    dot(".dot", (number) => number.read()),
  );
  draggable(pad, [x, y], (point) => move(address, point));
  return pad;
}

export function numberField(number, label) {
  const field = h("input.number", {
    "aria-label": `${label}, typed`,
    inputmode: number.low < 0 ? "text" : "decimal",
    autocomplete: "off",
    onfocus: () => field.select(),
    onblur: () => (field.value = number.text()),
    onchange() {
      const typed = Number(field.value.replace(",", ".").trim() || NaN);
      if (Number.isFinite(typed)) number.write(typed);
    },
  });
  follow(field, () => {
    const text = number.text();
    if (document.activeElement !== field) field.value = text;
  });
  return field;
}

function step(event, number, downKeys, upKeys) {
  const small = event.shiftKey ? 0.01 * FINE : 0.01;
  const by = { PageUp: 0.1, PageDown: -0.1, Home: -1, End: 1 };
  for (const key of downKeys.split(" ")) by[key] = -small;
  for (const key of upKeys.split(" ")) by[key] = small;
  const [value, units] = [number.read(), by[event.key]];
  if (event.key === "Delete" || event.key === "Backspace") number.reset();
  else if (!units) return;
  else if (number.isWhole && Math.abs(units) < 1)
    number.write(value + (Math.abs(units) < 0.1 ? 1 : 10) * Math.sign(units));
  else number.write(Number(number.at(number.unit(value) + units).toPrecision(9)));
  event.preventDefault();
}

// A mouse takes the value to where it presses, unless it grabs the thumb or Shift is held. A finger
// may be about to scroll, so on a track it moves the value from where that is, and a tap sets it.
function draggable(element, numbers, write) {
  let drag = null;
  const unitsAt = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    const units = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return units.slice(0, numbers.length);
  };
  const apply = (units) => write(numbers.map((number, axis) => number.at(units[axis])));
  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const last = unitsAt(event);
    const units = numbers.map((number) => number.unit(number.read()));
    const isTrack = numbers.length === 1;
    const isNear = isTrack && Math.abs(last[0] - units[0]) * element.clientWidth < THUMB_PX;
    const waits = isTrack && event.pointerType === "touch";
    drag = { last, units, waits, startX: event.clientX, id: event.pointerId };
    if (!waits && !isNear && !event.shiftKey) apply((drag.units = last));
    element.setPointerCapture(event.pointerId);
    element.classList.add("held");
  });
  element.addEventListener("pointermove", (event) => {
    if (drag?.id !== event.pointerId) return;
    if (drag.waits && Math.abs(event.clientX - drag.startX) < TAP_PX) return;
    const now = unitsAt(event);
    const rate = event.shiftKey ? FINE : 1;
    const units = drag.units.map((unit, axis) => unit + (now[axis] - drag.last[axis]) * rate);
    drag = { ...drag, units, last: now, waits: false };
    apply(units);
  });
  element.addEventListener("pointerup", (event) => drag?.waits && apply(unitsAt(event)));
  element.addEventListener("lostpointercapture", () => {
    drag = null;
    element.classList.remove("held");
  });
}
