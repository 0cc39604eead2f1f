// What is always in view.

import { openShowMenu, save } from "./files.js";
import { h, icon, list, named } from "./dom.js";
import { healthGlance } from "./health.js";
import { send } from "./link.js";
import { ask } from "./overlays.js";
import { numberAt, numberField } from "./slider.js";
import { follow, get, put } from "./state.js";
import { at, button, iconCommand, toggle } from "./widgets.js";

const BANDS = ["level", "bass", "mid", "high"];

export function topBar() {
  const name = () => get("/show/name") || "Untitled";
  follow(
    document.body,
    () => (document.title = `${get("/show/unsaved") ? "• " : ""}${name()} – Vitrail`),
  );
  const show = h(
    "button.quiet.show",
    { "aria-label": "Show menu", "aria-haspopup": "menu", onclick: () => openShowMenu(show) },
    h("img", { src: "icon.svg", alt: "" }),
    h("span", {}, name),
    h("i.unsaved", {
      role: "img",
      ...named("Unsaved changes"),
      hidden: () => !get("/show/unsaved"),
    }),
    icon("down"),
  );
  const learn = h(
    "button.quiet",
    {
      title: "Choose a control here, then move a knob",
      "aria-pressed": () => !!get("ui:picking"),
      onclick: () => put("ui:picking", !get("ui:picking")),
    },
    "Learn",
  );
  return h(
    "header.top",
    {},
    show,
    h(
      ".files",
      {},
      h("button.quiet", { onclick: save }, "Save"),
      iconCommand("/show/undo", "undo", "Undo", { disabled: () => !get("/show/undo_steps") }),
      iconCommand("/show/redo", "redo", "Redo"),
    ),
    h(
      ".pulse",
      {},
      tempo(),
      meters(),
      healthGlance(),
      recorder(),
      learn,
      h("button.quiet.phone", { onclick: offerPhone }, "Phone"),
    ),
    toggle("/master/freeze", "Freeze", { class: "freeze" }),
    toggle("/master/blackout", "Blackout", { class: "blackout" }),
  );
}

function recorder() {
  const elapsed = () => new Date((get("/status/record/seconds") ?? 0) * 1000).toISOString();
  const words = () => (get("/record/on") ? elapsed().slice(11, 19).replace(/^00:/, "") : "Rec");
  return toggle("/record/on", words, { class: "quiet record", "aria-label": "Record" });
}

function tempo() {
  const beats = () => Array.from({ length: get("/tempo/beats_per_bar") ?? 4 }, (_, beat) => beat);
  const light = (beat) => h("i", { "data-lit": () => get("ui:beat") % beats().length === beat });
  const lights = list(h(".beats", { role: "img", "aria-label": "Beat" }), beats, light);
  // The desk says where the beat is now and then; between those, a timer keeps it.
  let timer;
  follow(lights, () => {
    clearTimeout(timer);
    const [anchor, since, rate] = [get("beat"), performance.now(), get("/tempo/bpm") / 60_000];
    function tick() {
      const beat = anchor + (performance.now() - since) * rate;
      put("ui:beat", Math.floor(beat));
      timer = setTimeout(tick, (Math.floor(beat) + 1 - beat) / rate + 1);
    }
    if (get("online") && anchor !== undefined) tick();
  });
  const source = () =>
    ["manual", undefined].includes(get("/tempo/following")) ? "BPM" : get("/tempo/following");
  return h(
    ".tempo",
    {},
    lights,
    at("/tempo/bpm", () =>
      numberField({ ...numberAt("/tempo/bpm"), text: () => get("/tempo/bpm").toFixed(1) }, "Tempo"),
    ),
    h("small", {}, source),
    // A tap counts when the finger lands. A click with no pointer came from the keyboard.
    button("/tempo/tap", "Tap", {
      onpointerdown: (event) => event.button || send("/tempo/tap"),
      onclick: (event) => event.detail || send("/tempo/tap"),
    }),
  );
}

function meters() {
  const meter = (band) => {
    const level = () => get(`/status/audio/${band}`) ?? 0;
    return h("i", {
      role: "meter",
      "aria-label": band,
      "aria-valuemax": 1,
      "aria-valuenow": level,
      "--value": level,
    });
  };
  const isOn = () => get("/status/audio/state") === "listening";
  const open = () => (put("ui:panel", "setup"), put("ui:page", "edit"));
  return h(
    "button.quiet.meters",
    {
      onclick: open,
      title: () => (isOn() ? "Audio: level, bass, mid, high" : "Choose an audio input"),
    },
    h("span", {}, BANDS.map(meter)),
    h("small", {}, () => (isOn() ? "Audio" : "No audio")),
  );
}

async function offerPhone() {
  const links = await fetch("phone").then((answer) => answer.json());
  const offer = ({ url, code }) =>
    h("figure", {}, h("img", { src: code, alt: "QR code" }), h("code", {}, url));
  const body = links.length
    ? [
        h(
          "p",
          {},
          "Join the same network and scan this. Whoever has the code can play and save the show.",
        ),
        h(".codes", {}, links.map(offer)),
      ]
    : h(
        "p",
        {},
        "Join a network, and start Vitrail with ",
        h("code", {}, "vitrail play --lan"),
        ". A code to scan then shows here.",
      );
  ask("Play from a phone", body, [], "Close");
}
