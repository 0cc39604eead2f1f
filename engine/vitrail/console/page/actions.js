// What can be done to any control: reset it, learn a knob for it, modulate it.

import { h } from "./dom.js";
import { move, send } from "./link.js";
import { menu } from "./overlays.js";
import { numberAt } from "./slider.js";
import { get, having, lastPart, put, spec } from "./state.js";

const MODULATORS = { lfo: "An LFO", audio: "The audio", envelope: "An envelope", steps: "Steps" };

export const modulators = () => [...having("/mod", "kind"), ...having("/macro", "kind")];

function describe(address) {
  if (spec(address)) return { whole: address, found: spec(address) };
  const whole = address.slice(0, -2);
  return { whole, found: spec(whole), part: "rgbaxyzw".indexOf(address.at(-1)) % 4 };
}

export function resetOf(address) {
  const { whole, found, part } = describe(address);
  if (!found?.key || found.kind === "trigger") return null;
  return part === undefined ? () => move(whole, found.default) : numberAt(whole, part).reset;
}

/** `target` is an address, or `ADDRESS=VALUE` for a button that sets one value. */
export function openActions(anchor, target) {
  const address = target.split("=")[0];
  const { found, part } = describe(address);
  if (!found) return;
  const reset = resetOf(address);
  const isNumber = part !== undefined || ["float", "int", "bool"].includes(found.kind);
  const isDrawn = !/^\/(tempo|cue|autopilot|audio)\/|\/fade(_beats)?$/.test(found.key);
  const isSlot = /\/slot\/\d+$/.test(address);
  menu(anchor, [
    target,
    reset && ["Reset", reset],
    ["Learn a control", () => learn(target)],
    isSlot && ["Take off the list", () => send(`${address}/remove`)],
    ...(isNumber && isDrawn && found.key ? modulating(address) : []),
  ]);
}

function modulating(address) {
  const add = async (...command) => (await send(...command)) && put("ui:panel", "modulators");
  const name = lastPart(address.replace(/\/[rgbaxyzw]$/, ""));
  const routes = modulators().flatMap((each) => having(`${each}/to`, "address"));
  const mine = routes.filter((route) => get(`${route}/address`) === address);
  const owner = (route) => route.split("/")[2];
  const others = modulators().filter((each) => !mine.some((x) => owner(x) === lastPart(each)));
  return [
    ...mine.map((route) => [`Stop following ${owner(route)}`, () => send(`${route}/remove`)]),
    "Modulate with",
    ...Object.entries(MODULATORS).map(([kind, words]) => [
      words,
      () => add("/mod/add", `${kind} ${kind}-${name} ${address}`),
    ]),
    ["A macro", () => add("/macro/add", `${name} ${address}`)],
    ...others.map((each) => [`“${lastPart(each)}”`, () => add(`${each}/to/add`, address)]),
  ];
}

function learn(target) {
  put("ui:picking", false);
  send("/learn", target);
}

export function stopLearning() {
  if (get("/learn") || get("ui:picking")) learn("");
}

export function learnBanner() {
  const words = () =>
    get("ui:picking")
      ? "Learn: choose a control on this page."
      : `Learn: move a knob, or press a pad or a key, for ${get("/learn")}`;
  const hidden = () => !get("/learn") && !get("ui:picking");
  const cancel = h("button", { onclick: stopLearning }, "Cancel");
  return h(".banner.learn", { hidden, role: "status" }, h("span", {}, words), cancel);
}

export function listenForActions() {
  const controlAt = (event) => event.target.closest?.("[data-address]");
  addEventListener("contextmenu", (event) => {
    const control = controlAt(event);
    if (!control) return;
    event.preventDefault();
    // A finger that rests on a fader is not asking for a menu.
    if (control.classList.contains("held")) return;
    const open = () => openActions(control, control.dataset.address);
    // Some systems ask on the press, and its release would dismiss the menu.
    if (event.buttons & 2) addEventListener("pointerup", () => setTimeout(open), { once: true });
    else open();
  });
  // While one is being chosen for learn, controls do nothing else.
  for (const type of ["pointerdown", "mousedown", "click"]) {
    const choose = (event) => {
      const control = get("ui:picking") && controlAt(event);
      if (!control) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "click") learn(control.dataset.address);
    };
    addEventListener(type, choose, true);
  }
}
