import { learnBanner, listenForActions } from "./actions.js";
import { followCatalogue } from "./catalogue.js";
import { cueBar } from "./cues.js";
import { h, tabs, when } from "./dom.js";
import { listenForDrops } from "./files.js";
import { wantsTraffic } from "./health.js";
import { inspector } from "./inspector.js";
import { listenForKeys } from "./keys.js";
import { crossfader, layerGrid } from "./layers.js";
import { library } from "./library.js";
import { connect, tell } from "./link.js";
import { outputMonitor, previewMonitor } from "./monitors.js";
import { follow, get, put } from "./state.js";
import { topBar } from "./topbar.js";

const PAGES = { play: "Play", library: "Library", edit: "Edit" };

function desk() {
  return h(
    "main",
    {
      "data-page": () => get("ui:page"),
      "data-picking": () => !!get("ui:picking"),
      inert: () => !get("online"),
    },
    topBar(),
    library(),
    previewMonitor(),
    outputMonitor(),
    layerGrid(),
    crossfader(),
    cueBar(),
    inspector(),
    h("nav", {}, tabs("ui:page", "Page", PAGES)),
  );
}

put("ui:page", "play");
put("ui:panel", "layer");
put("ui:role", "scene");
put("ui:visible", !document.hidden);
document.addEventListener("visibilitychange", () => put("ui:visible", !document.hidden));
follow(document.body, () => put("takeover", JSON.parse(get("/status/takeover") || "{}")));
follow(
  document.body,
  () => get("online") && tell({ type: "want", traffic: wantsTraffic(), news: get("ui:visible") }),
);

const cutOff = "Cut off from Vitrail. Nothing here is live. Trying again…";
document.body.append(
  when(() => !!get("sections"), desk),
  h(".banner.offline", { role: "alert", hidden: () => get("online") !== false }, cutOff),
  learnBanner(),
  listenForDrops(),
);
listenForActions();
listenForKeys();
followCatalogue();
connect();
