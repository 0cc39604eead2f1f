// The grid: a strip for each layer with its scenes as pads, the topmost layer first.

import { thumbnail } from "./catalogue.js";
import { h, icon, iconButton, list, named, sideways } from "./dom.js";
import { browse, takesEntries, use } from "./library.js";
import { move, send } from "./link.js";
import { numberAt, slider } from "./slider.js";
import { follow, get, having, lastPart, layerName, layers, put, selectedLayer } from "./state.js";
import { at, button, segments, select, toggle } from "./widgets.js";

const SIDES = { a: "A", both: "AB", b: "B" };

export const effectsOf = (chain) => having(`${chain}/fx`, "mix");

export function layerGrid() {
  const add = h("button.quiet", { onclick: () => send("/layer/add", "") }, icon("add"), "Layer");
  const master = h(
    ".master",
    {},
    h("button.quiet.title", { onclick: () => inspect("/master") }, "Master"),
    chain("/master"),
    add,
  );
  const welcome = h(
    "p.empty",
    { hidden: () => layers().some((layer) => get(`${layer}/slot/1/name`)) },
    "This show is empty. Choose a scene in the library to preview it, then play it. Or drag one onto a layer.",
  );
  const strips = list(h(".contents"), () => layers().toReversed(), strip);
  const grid = h(
    "section.panel.layers",
    { "aria-label": "Layers" },
    master,
    h(".strips", {}, strips, welcome),
  );
  return takesEntries(grid, (name) => use(name, "/master"));
}

export function crossfader() {
  const address = "/master/crossfader";
  const cut = (side, value) =>
    h(
      `button.side-${side.toLowerCase()}`,
      {
        ...named(`Cut to ${side}`),
        "data-address": `${address}=${value}`,
        onclick: () => move(address, value),
      },
      side,
    );
  const isIdle = () => layers().every((layer) => get(`${layer}/side`) === "both");
  return h(
    "section.panel.crossfader",
    { "aria-label": "Crossfade" },
    cut("A", 0),
    at(address, () => slider(numberAt(address), "Crossfader")),
    cut("B", 1),
    h("p.hint", { hidden: () => !isIdle() }, "Give layers a side, A or B, to fade between them"),
  );
}

function choose(layer) {
  if (layer === "/master") return;
  if (selectedLayer() !== layer) move("/layer/select", Number(lastPart(layer)));
}

/** Opens a layer or the master, scrolled to one of its effects or to the "last". */
export function inspect(layer, effect) {
  choose(layer);
  put("ui:panel", layer === "/master" ? "master" : "layer");
  put("ui:page", "edit");
  if (!effect) return;
  // A new effect's card comes with the desk's next news.
  setTimeout(() => {
    const address = effect === "last" ? effectsOf(layer).at(-1) : effect;
    const card = document.querySelector(`[data-effect="${CSS.escape(address)}"]`);
    card?.scrollIntoView({ block: "nearest" });
  }, 120);
}

function strip(layer) {
  const number = lastPart(layer);
  const of = (words) => `Layer ${number} ${words}`;
  const flag = (name, content) =>
    toggle(`${layer}/${name}`, content, { class: `square quiet ${name}`, "aria-label": of(name) });
  const isSilent = () =>
    get(`${layer}/mute`) || (!get(`${layer}/solo`) && layers().some((each) => get(`${each}/solo`)));
  const head = h(
    ".head",
    {},
    h(
      "button.quiet.title",
      { "aria-label": `Edit layer ${number}`, onclick: () => inspect(layer) },
      h("b", {}, number),
      h("span", {}, () => get(`${layer}/name`) || get(`${layer}/scene`) || "Empty"),
    ),
    flag("mute", "M"),
    flag("solo", "S"),
    flag("lock", icon("lock")),
    at(`${layer}/opacity`, () => slider(numberAt(`${layer}/opacity`), of("opacity"))),
    select(`${layer}/blend`, of("blend")),
    segments(`${layer}/side`, of("side"), (side) => h("span", named(`Side ${side}`), SIDES[side])),
  );
  const more = iconButton(
    "add",
    `Find a scene for layer ${number}`,
    () => (choose(layer), browse("scene")),
    { class: "pad-add" },
  );
  const pads = h(
    ".pads",
    {},
    list(h(".contents"), () => having(`${layer}/slot`, "state"), pad),
    takesEntries(more, (name) => send(`${layer}/load`, name)),
  );
  const element = h(
    ".strip",
    {
      role: "group",
      "aria-label": () => layerName(layer),
      "aria-current": () => selectedLayer() === layer,
      "data-side": () => get(`${layer}/side`),
      "data-silent": isSilent,
      onclick: (event) => !event.target.closest("button, select, .slider") && choose(layer),
    },
    head,
    h(
      ".body",
      {},
      sideways(pads, () => get(`${layer}/scene`)),
      chain(layer),
    ),
  );
  follow(
    element,
    () =>
      selectedLayer() === layer &&
      requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" })),
  );
  return takesEntries(element, (name) => use(name, layer));
}

function pad(slot) {
  const name = () => get(`${slot}/name`);
  return button(slot, [thumbnail(name), h("span.name", {}, name)], {
    class: "pad",
    title: name,
    "data-state": () => get(`${slot}/state`),
    "aria-pressed": () => get(`${slot}/state`) === "playing",
    onclick() {
      send(slot);
      choose(slot.split("/slot/")[0]);
    },
  });
}

function chain(layer) {
  const type = `application/x-vitrail-effect${layer.replaceAll("/", "-")}`;
  const chip = (effect) =>
    h(
      "button.chip",
      {
        draggable: "true",
        title: "Click to edit, drag to reorder",
        "data-bypassed": () => get(`${effect}/bypass`) || get(`${effect}/mix`) === 0,
        onclick: () => inspect(layer, effect),
        ondragstart: (event) => event.dataTransfer.setData(type, effect),
        ondragover: (event) => event.dataTransfer.types.includes(type) && event.preventDefault(),
        ondrop(event) {
          const dragged = event.dataTransfer.getData(type);
          if (dragged) send(`${dragged}/move`, get(`${effect}/move`));
        },
      },
      lastPart(effect),
    );
  const name = layer === "/master" ? "the master" : `layer ${lastPart(layer)}`;
  const add = h(
    "button.chip.quiet",
    {
      "aria-label": `Find an effect for ${name}`,
      onclick: () => (choose(layer), browse("effect")),
    },
    icon("add"),
    "Effect",
  );
  const chips = list(h(".contents"), () => effectsOf(layer), chip);
  return sideways(h(".chain", {}, chips, add));
}
