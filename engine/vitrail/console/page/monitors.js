// The output, and the private preview.

import { clamp, h, named } from "./dom.js";
import { uses } from "./library.js";
import { move, socketTo } from "./link.js";
import { follow, get, layerName, layers, put, selectedLayer } from "./state.js";

const RETRY_MS = 1000;

export function outputMonitor() {
  const state = () =>
    get("/master/blackout") ? "Blackout" : get("/master/freeze") ? "Frozen" : "";
  return h(
    "section.monitor.output",
    { "aria-label": "Output" },
    h(
      ".glass",
      {},
      screen("output", () => true),
      h("h2.tag.live", {}, "Output"),
      h(".state", { hidden: () => !state() }, state),
    ),
  );
}

/** With nothing chosen it is the side that is faded out, if the show has sides. */
const hasPreview = () =>
  !!get("/preview") || layers().some((layer) => get(`${layer}/side`) !== "both");

/** It names the picture that is there, which may not be the chosen one yet. */
function caption() {
  const what = (hasPreview() && get("ui:subject:private")) || "";
  if (/^[ab]$/i.test(what)) return `side ${what.toUpperCase()}`;
  return what.startsWith("/layer/") ? layerName(what) : what;
}

export function previewMonitor() {
  const choose = (what, words, name) =>
    h(
      "button",
      {
        ...named(name),
        hidden: () => !what(),
        "aria-pressed": () => get("/preview") === what(),
        onclick() {
          put("ui:chosen", "");
          move("/preview", get("/preview") === what() ? "" : what());
        },
      },
      words,
    );
  const choices = h(
    ".segments",
    {},
    choose(() => "a", "A", "Preview side A"),
    choose(() => "b", "B", "Preview side B"),
    choose(selectedLayer, "Layer", "Preview the selected layer"),
  );
  return h(
    "section.monitor.preview",
    { "aria-label": "Preview" },
    h(
      ".glass",
      { "aria-busy": () => !!get("/preview") && get("/preview") !== get("ui:subject:private") },
      screen("private", hasPreview),
      h("h2.tag", {}, () => ["Preview", caption()].filter(Boolean).join(": ")),
      choices,
    ),
    uses(),
  );
}

/** It asks for one picture at a time, and for none while it cannot be seen. */
function screen(kind, isWanted) {
  const canvas = h("canvas", {
    role: "img",
    "aria-label": `The ${kind} picture. Dragging on it moves the pointer.`,
    "data-empty": () => !isWanted() || get(`ui:subject:${kind}`) === undefined,
  });
  const context = canvas.getContext("bitmaprenderer");
  const seen = `ui:seen:${kind}`;
  new IntersectionObserver((changes) => put(seen, changes.at(-1).isIntersecting)).observe(canvas);
  let socket = null;
  follow(canvas, () => {
    get(`ui:retry:${kind}`);
    const isWatched = get("online") && get("ui:visible") && get(seen) && isWanted();
    if (socket && !isWatched) {
      socket.onclose = null;
      socket = socket.close();
    }
    if (!isWanted()) put(`ui:subject:${kind}`, undefined);
    if (socket || !isWatched) return;
    let subject = "";
    const mine = (socket = socketTo(`preview/${kind}`));
    mine.onmessage = async ({ data }) => {
      if (typeof data === "string") return void (subject = JSON.parse(data));
      const picture = await createImageBitmap(data).catch(() => null);
      requestAnimationFrame(() => mine === socket && mine.send(""));
      if (!picture || mine !== socket) return;
      if (canvas.width !== picture.width) canvas.width = picture.width;
      if (canvas.height !== picture.height) canvas.height = picture.height;
      context.transferFromImageBitmap(picture);
      put(`ui:subject:${kind}`, subject);
    };
    mine.onclose = () => {
      socket = null;
      setTimeout(() => put(`ui:retry:${kind}`, performance.now()), RETRY_MS);
    };
  });
  steersPointer(canvas);
  return canvas;
}

function steersPointer(canvas) {
  const point = (event) => {
    // The picture keeps its shape inside the element.
    const box = canvas.getBoundingClientRect();
    const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
    const x = (event.clientX - box.left - box.width / 2) / (canvas.width * scale);
    const y = (event.clientY - box.top - box.height / 2) / (canvas.height * scale);
    move("/pointer", [clamp(0.5 + x), clamp(0.5 - y)]);
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    point(event);
    move("/pointer/down", true);
  });
  canvas.addEventListener(
    "pointermove",
    (event) => canvas.hasPointerCapture(event.pointerId) && point(event),
  );
  canvas.addEventListener("lostpointercapture", () => move("/pointer/down", false));
}
