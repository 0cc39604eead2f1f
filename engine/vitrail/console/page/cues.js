// Cues: a row of pads to play them, and a list to edit them.

import { card, h, icon, iconButton, paged, sideways } from "./dom.js";
import { send } from "./link.js";
import { ask } from "./overlays.js";
import { below, get, having, lastPart, layerName, layers } from "./state.js";
import { button, iconCommand, row, rows, select, textField, toggle } from "./widgets.js";

const cues = () => having("/cue", "number");

export function cueBar() {
  const pad = (cue) =>
    button(`${cue}/go`, [h("b", {}, () => get(`${cue}/number`)), " ", () => get(`${cue}/name`)], {
      class: "cue",
      "data-state": () => get(`${cue}/state`),
      "aria-pressed": () => get(`${cue}/state`) === "playing",
    });
  const hidden = () => !cues().length;
  return h(
    "section.panel.cues",
    { "aria-label": "Cues" },
    h("button", { onclick: store, "data-address": "/cue/store=" }, icon("add"), "Store cue"),
    h("p.hint", { hidden: () => !hidden() }, "A cue brings the whole look back in one press."),
    sideways(paged(h(".pads"), cues, pad), () => get("/cue/current")),
    toggle("/autopilot/on", "Auto", { class: "quiet", "aria-label": "Autopilot" }),
    iconCommand("/cue/back", "left", "Previous cue", { hidden }),
    button("/cue/go", "Go", { hidden, class: "primary", "aria-label": "Go to the next cue" }),
  );
}

async function store() {
  const name = h("input", {
    "aria-label": "Name",
    placeholder: "Name (optional)",
    autofocus: true,
    pattern: "[^:]*",
    title: "Any name without a colon",
  });
  const boxes = layers().map((layer) =>
    h("input", { type: "checkbox", checked: true, value: lastPart(layer) }),
  );
  const labels = boxes.map((box, place) => h("label.check", {}, box, layerName(layers()[place])));
  const warning = h("p.hint", { hidden: true }, "This replaces the cue that has that name.");
  name.oninput = () =>
    (warning.hidden = !cues().some(
      (cue) => get(`${cue}/name`).toLowerCase() === name.value.trim().toLowerCase(),
    ));
  if (!(await ask("Store a cue", [name, warning, h(".checks", {}, labels)], ["Store"]))) return;
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  send(
    "/cue/store",
    chosen.length === boxes.length ? name.value : `${name.value}: ${chosen.join(" ")}`,
  );
}

/** Buttons that move a cue, an effect or a layer by one place. `upwards` is +1 or -1. */
export function movers(owner, name, place, count, upwards = -1) {
  const mover = (picture, by) =>
    iconButton(picture, `Move ${name} ${picture}`, () => send(`${owner}/move`, place() + by), {
      disabled: () => place() + by < 1 || place() + by > count(),
    });
  return [mover("up", upwards), mover("down", -upwards)];
}

export function cuePanel() {
  const editor = (cue) => {
    const name = `cue ${lastPart(cue)}`;
    const tools = [
      movers(
        cue,
        name,
        () => get(`${cue}/move`),
        () => cues().length,
      ),
      iconCommand(`${cue}/remove`, "close", `Remove ${name}`),
    ];
    return card(
      [h("b", {}, () => get(`${cue}/number`)), textField(`${cue}/name`, `Name of ${name}`)],
      tools.flat(),
      row(`${cue}/fade`),
      row(`${cue}/fade_beats`),
      h(
        ".buttons",
        {},
        button(`${cue}/go`, "Recall"),
        button(`${cue}/update`, "Replace with what plays"),
      ),
    );
  };
  const names = () => ["", ...cues().map((cue) => get(`${cue}/name`))];
  return h(
    "",
    {},
    card(
      "Cues",
      button("/master/panic", "Panic"),
      row("/cue/fade", "New cues fade"),
      row("/cue/safe", "Safe cue", (address, label) => select(address, label, names)),
    ),
    card(
      "Autopilot",
      null,
      rows(() => below("/autopilot")),
    ),
    paged(h(""), cues, editor, 12),
  );
}
