// The machine's side of the show: screen, sound, tempo, controllers and projection.

import { cornerPad } from "./corners.js";
import { card, h, list, spoken, when } from "./dom.js";
import { send } from "./link.js";
import { ask } from "./overlays.js";
import { below, get, lastPart, spec } from "./state.js";
import { button, row } from "./widgets.js";

const SCREEN = ["/output/screen", "/output/fullscreen"];
const NOT_PROJECTION = /^\/output\/(corner\/|(canvas|reset|screen|fullscreen|test_card)$)/;
// Whatever else the tree has gets a card of its own.
const PLACED =
  /^\/(layer|master|pointer|cue|autopilot|mod|macro|show|status|learn|preview|output|audio|tempo)\b/;

export function setupPanel() {
  const others = () => get("sections").filter((each) => !PLACED.test(each));
  const lines = (text) => h("p.lines", {}, text);
  const controllers = () => get("/status/controllers") || "No MIDI controller is plugged in.";
  return h(
    "",
    {},
    card(
      "Screen",
      null,
      SCREEN.map((address) => row(address)),
      lines(() => get("/status/screens")),
    ),
    audio(),
    section("/tempo"),
    card("Controllers", null, lines(controllers)),
    list(h(""), others, section),
    when(() => !!spec("/output/corner/top-left"), projection),
    card(
      "Keys",
      null,
      lines(() => (get("keys") ?? []).join("\n").replaceAll("   ", "\n")),
    ),
  );
}

function section(prefix) {
  return card(
    spoken(lastPart(prefix)),
    null,
    controls(prefix, () => below(prefix)),
  );
}

function audio() {
  if (get("/status/audio/state") === "off") send("/audio/scan");
  const addresses = () => [...new Set(["/audio/input", ...below("/audio")])];
  return card("Audio", null, controls("/audio", addresses));
}

function projection() {
  const onclick = async () => {
    const warning = h(
      "p",
      {},
      "The corners and the mask go back too, and undo does not cover them.",
    );
    if (await ask("Reset the projection?", warning, ["Reset"])) send("/output/reset");
  };
  const addresses = () => below("/output").filter((each) => !NOT_PROJECTION.test(each));
  return card(
    "Projection",
    h("button", { onclick }, "Reset"),
    row("/output/test_card"),
    cornerPad(),
    controls("/output", addresses),
  );
}

function controls(prefix, addresses) {
  const words = (address) => spoken(address.slice(prefix.length + 1));
  const values = () => addresses().filter((each) => spec(each).readable);
  const triggers = () => addresses().filter((each) => spec(each).kind === "trigger");
  return [
    list(h(""), values, (each) => row(each, words(each))),
    list(h(".buttons"), triggers, (each) => button(each, words(each))),
  ];
}
