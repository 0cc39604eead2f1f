// How the show is doing.

import { card, h, list, spoken, when } from "./dom.js";
import { below, follow, get, lastPart, layerName, layers, put } from "./state.js";
import { button, row, shown } from "./widgets.js";

const KEPT_FRAMES = 120;
const LISTED_ELSEWHERE =
  /^\/status\/(layer\/|audio\/(?!state)|(errors|benched|message.*|takeover|controllers|frame_times_ms)$)/;

const lines = (address) => (get(address) || "").split("\n").filter(Boolean);
const budgetMs = () => 1000 / (get("/status/target_fps") || 60);

function troubles() {
  return [
    ...lines("/status/errors").map((text) => `Error: ${text}`),
    ...lines("/status/benched").map((text) => `Benched: ${text}`),
  ];
}

/** Bars of the latest frame times. The line is the time that one frame may take. */
function graph(width, height) {
  const canvas = h("canvas.graph", {
    width: width * 2,
    height: height * 2,
    role: "img",
    "aria-label": "Frame times",
  });
  const pen = canvas.getContext("2d");
  follow(canvas, () => {
    const times = (get("/status/frame_times_ms") ?? []).slice(-Math.min(KEPT_FRAMES, width / 2));
    const top = Math.max(budgetMs() * 1.5, ...times);
    const bar = canvas.width / Math.min(KEPT_FRAMES, width / 2);
    pen.clearRect(0, 0, canvas.width, canvas.height);
    times.forEach((ms, place) => {
      pen.fillStyle = ms > budgetMs() ? "#f2b450" : "#5fd3a0";
      const tall = Math.max((ms / top) * canvas.height, 2);
      pen.fillRect(
        canvas.width - (times.length - place) * bar,
        canvas.height - tall,
        bar - 1,
        tall,
      );
    });
    pen.fillStyle = "#ffffff50";
    pen.fillRect(0, canvas.height * (1 - budgetMs() / top), canvas.width, 1);
  });
  return canvas;
}

export function healthGlance() {
  const open = () => (put("ui:panel", "health"), put("ui:page", "edit"));
  const count = () => troubles().length;
  return h(
    "button.quiet.glance",
    { onclick: open, title: "Health" },
    graph(56, 22),
    h("span.fps", {}, () => `${Math.round(get("/status/fps") ?? 0)} fps`),
    h("span.badge.warn", { hidden: () => !get("/status/flash_guard") }, "Flash guard"),
    h(
      "span.badge.bad",
      { hidden: () => !count() },
      () => `${count()} ${count() > 1 ? "faults" : "fault"}`,
    ),
  );
}

export function healthPanel() {
  const cost = (layer) => {
    const status = (name) => get(`/status/layer/${lastPart(layer)}/${name}`);
    return h(
      ".cost",
      { "--value": () => Math.min((status("ms") ?? 0) / budgetMs(), 1) },
      h("span", {}, () => `${layerName(layer)} · ${get(`${layer}/scene`) || "empty"}`),
      h("span", { title: "Time to draw" }, () => `${(status("ms") ?? 0).toFixed(1)} ms`),
      h(
        "span",
        { title: "The size it is drawn at" },
        () => `${Math.round((status("scale") ?? 1) * 100)}%`,
      ),
    );
  };
  const log = (key, line, nothing) =>
    h(
      ".log",
      { tabindex: 0, role: "group", "aria-label": key },
      list(h(".contents"), () => (get(key) ?? []).toReversed(), line),
      h("p.hint", { hidden: () => !!get(key)?.length }, nothing),
    );
  const message = ([source, said, outcome]) =>
    h("p", {}, h("small", {}, source), h("code", {}, said), h("span", {}, outcome));
  const statuses = () => below("/status").filter((address) => !LISTED_ELSEWHERE.test(address));
  return h(
    "",
    {},
    when(
      () => troubles().length > 0,
      () =>
        card(
          "Faults",
          button("/show/unbench", "Try again", { hidden: () => !get("/status/benched") }),
          list(h(""), troubles, (text) => h("p.fault", {}, text)),
        ),
    ),
    card(
      "Frames",
      h("small", {}, () => `${shown(get("/status/frame_ms"))} ms of ${budgetMs().toFixed(1)}`),
      graph(290, 56),
      list(h(""), () => layers().toReversed(), cost),
    ),
    card("Incoming", null, log("traffic", message, "MIDI, OSC and keys show here as they arrive.")),
    card(
      "Log",
      null,
      log(
        "journal",
        (line) => h("p", { class: line.bad && "bad" }, line.text),
        "Nothing to report.",
      ),
    ),
    card(
      "Status",
      null,
      list(h(".statuses"), statuses, (address) => row(address, spoken(address.slice(8)))),
    ),
  );
}

/** The panel's messages are sent only while it is open. */
export const wantsTraffic = () => get("ui:panel") === "health" && get("ui:visible");
