// The right-hand panel: everything about one thing.

import { modulators } from "./actions.js";
import { entries } from "./catalogue.js";
import { cuePanel, movers } from "./cues.js";
import { card, h, icon, list, paged, tabs, when } from "./dom.js";
import { healthPanel } from "./health.js";
import { effectsOf } from "./layers.js";
import { browse } from "./library.js";
import { move } from "./link.js";
import { setupPanel } from "./setup.js";
import { below, get, having, lastPart, layers, selectedLayer } from "./state.js";
import { button, iconCommand, row, rows, select, textField } from "./widgets.js";

const PANELS = {
  layer: [
    "Layer",
    () => h("", {}, when(selectedLayer, layerPanel), empty(layers, "The show has no layers yet.")),
  ],
  master: ["Master", masterPanel],
  modulators: ["Mods", modulatorPanel],
  cues: ["Cues", cuePanel],
  setup: ["Set-up", setupPanel],
  health: ["Health", healthPanel],
};

export function inspector() {
  const names = Object.fromEntries(Object.entries(PANELS).map(([key, [name]]) => [key, name]));
  const body = list(
    h(".sheets"),
    () => [get("ui:panel")],
    (key) => h(".sheet", {}, PANELS[key][1]()),
  );
  return h(
    "section.panel.inspector",
    { "aria-label": "Inspector" },
    tabs("ui:panel", "Panel", names),
    body,
  );
}

const empty = (things, words) => h("p.empty", { hidden: () => things().length > 0 }, words);

/** The settings directly below `prefix` that have no place of their own. */
function rest(prefix, placed = "") {
  const isLeft = (tail) => !tail.includes("/") && !placed.split(" ").includes(tail);
  return rows(() => below(prefix).filter((each) => isLeft(each.slice(prefix.length + 1))));
}

function feed(address) {
  return row(address, "", (_, label) =>
    textField(address, label, { list: "feeds", placeholder: "none" }),
  );
}

function parameters(unit) {
  return [
    rows(() => below(`${unit}/param`)),
    list(h(".contents"), () => below(`${unit}/input`), feed),
  ];
}

function transition(chain) {
  const names = () => [
    "dissolve",
    ...entries()
      .filter((each) => each.role === "transition")
      .map((each) => each.name),
  ];
  const chooser = (address, label) => select(address, label, names);
  return [row(`${chain}/transition`, "", chooser), ...parameters(`${chain}/transition`)];
}

function effects(chain) {
  const effectCard = (effect) => {
    const name = lastPart(effect);
    const power = iconCommand(`${effect}/bypass`, "power", `${name} on`, {
      "aria-pressed": () => !get(`${effect}/bypass`),
      onclick: () => move(`${effect}/bypass`, !get(`${effect}/bypass`)),
    });
    const tools = [
      ...movers(
        effect,
        name,
        () => get(`${effect}/move`),
        () => effectsOf(chain).length,
      ),
      iconCommand(`${effect}/remove`, "close", `Remove ${name}`),
    ];
    const element = card([power, name], tools, row(`${effect}/mix`), parameters(effect));
    element.dataset.effect = effect;
    element.ariaLabel = name;
    return element;
  };
  const add = h("button.wide", { onclick: () => browse("effect") }, icon("add"), "Add an effect");
  return [list(h(".contents"), () => effectsOf(chain), effectCard), add];
}

function layerPanel(layer) {
  const place = Number(lastPart(layer));
  const tools = [
    ...movers(
      layer,
      "layer",
      () => place,
      () => layers().length,
      1,
    ),
    iconCommand(`${layer}/remove`, "close", "Remove layer"),
  ];
  const transport = [
    iconCommand(`${layer}/previous`, "left", "Previous scene"),
    iconCommand(`${layer}/next`, "right", "Next scene"),
    iconCommand(`${layer}/restart`, "restart", "Restart the scene"),
    iconCommand(`${layer}/clear`, "stop", "Clear the layer"),
  ];
  const name = textField(`${layer}/name`, "Layer name", { placeholder: `Layer ${place}` });
  const placed = "scene name move load next previous clear restart remove transition opacity speed";
  return h(
    "",
    {},
    card([h("b", {}, place), name], tools, row(`${layer}/opacity`), row(`${layer}/speed`)),
    card(() => get(`${layer}/scene`) || "No scene", transport, parameters(layer)),
    effects(layer),
    card(
      "Fades and mask",
      null,
      transition(layer),
      rest(layer, `${placed} blend side mute solo lock mask mask_invert`),
      feed(`${layer}/mask`),
      row(`${layer}/mask_invert`),
    ),
  );
}

function masterPanel() {
  return h(
    "",
    {},
    card(
      "Master",
      button("/master/panic", "Panic"),
      rest("/master", "panic transition blackout freeze"),
      transition("/master"),
    ),
    effects("/master"),
    card("Pointer", null, row("/pointer", "Position"), rest("/pointer")),
  );
}

function modulatorPanel() {
  const route = (each) => {
    const remove = iconCommand(`${each}/remove`, "close", "Remove the route");
    const target = h(
      ".route",
      {},
      h("code", {}, () => get(`${each}/address`)),
      remove,
    );
    return h("", {}, target, row(`${each}/depth`, "Amount"));
  };
  const modulator = (each) =>
    card(
      [lastPart(each), h("small", {}, () => get(`${each}/kind`))],
      iconCommand(`${each}/remove`, "close", `Remove ${lastPart(each)}`),
      h(
        "p.hint",
        { hidden: () => get(`${each}/kind`) !== "audio" || get("/status/audio/state") !== "off" },
        "It hears nothing yet. Choose an audio input under Set-up.",
      ),
      rest(each, "kind remove"),
      list(h(""), () => having(`${each}/to`, "address"), route),
    );
  const hint =
    "To make a value move by itself, open the menu beside its slider and choose an LFO, the audio, an envelope or steps.";
  return h(
    "",
    {},
    paged(h(""), () => modulators().toReversed(), modulator, 12),
    empty(modulators, hint),
  );
}
