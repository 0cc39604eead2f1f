// The library: a click previews, and the buttons under the preview put it in the show.

import { entries, entryNamed, thumbnail } from "./catalogue.js";
import { h, list, paged, tabs, when } from "./dom.js";
import { pickFiles } from "./files.js";
import { inspect } from "./layers.js";
import { move, send } from "./link.js";
import { follow, get, layerName, layers, put, selectedLayer } from "./state.js";

export const DRAGGED_ENTRY = "application/x-vitrail-entry";
const ROLES = { scene: "Scenes", effect: "Effects", transition: "Transitions" };

const isRead = (entry) => entry.role || entry.problem;
const roleOf = (entry) => entry.role || "scene";

/** Puts an entry to its natural use on `chain`, a layer or the master. */
export async function use(name, chain) {
  const role = roleOf(entryNamed(name));
  const isMaster = chain === "/master";
  if (role === "scene") return send(isMaster ? "/layer/add" : `${chain}/scene`, name);
  if (role === "transition") return send(`${chain}/transition`, name);
  if (await send(`${chain}/fx/add`, name)) inspect(chain, "last");
}

export function browse(role) {
  put("ui:search", "");
  put("ui:role", role);
  put("ui:page", "library");
  put("ui:browsed", performance.now());
}

export function library() {
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the library",
    oninput: () => put("ui:search", search.value),
  });
  const matching = () => {
    const words = (get("ui:search") ?? "").trim().toLowerCase().split(/\s+/);
    if (!words[0]) return entries().filter(isRead);
    const found = entries().filter((entry) => words.every((word) => entry.words.includes(word)));
    const isNamed = (entry) => entry.name.toLowerCase().includes(words[0]);
    return [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
  };
  const ofRole = (role) => matching().filter((entry) => roleOf(entry) === role);
  const note = () => {
    const unread = entries().filter((entry) => !isRead(entry)).length;
    if (unread) return `Reading the library: ${unread} to go…`;
    return get("entries") && !ofRole(get("ui:role")).length ? "Nothing matches." : "";
  };
  const grid = paged(h(".entries"), () => ofRole(get("ui:role")).map((x) => x.name), tile);
  follow(grid, () => {
    get("ui:search");
    get("ui:role");
    grid.rewind();
    grid.scrollTop = 0;
  });
  // A search that finds something only under another tab goes there.
  follow(grid, () => {
    const roles = [get("ui:role"), ...Object.keys(ROLES)];
    if (get("ui:search")) put("ui:role", roles.find((role) => ofRole(role).length) ?? roles[0]);
  });
  const panel = h(
    "section.panel.library",
    { "aria-label": "Library" },
    tabs("ui:role", "Kind of entry", ROLES, (role) => {
      if (!ofRole(role).length) put("ui:search", (search.value = ""));
      put("ui:role", role);
    }),
    h(
      ".search",
      {},
      search,
      h("button", { onclick: pickFiles, title: "Or drop files anywhere" }, "Import"),
    ),
    h("p.hint.note", { hidden: () => !note() }, note),
    grid,
    list(
      h("datalist", { id: "feeds" }),
      () => [
        ...layers(),
        ...entries()
          .filter((x) => roleOf(x) === "scene")
          .map((x) => x.name),
      ],
      (value) => h("option", { value }),
    ),
  );
  // What was just imported is shown as soon as the catalogue has it.
  follow(panel, () => {
    const entry = get("ui:imported")?.map(entryNamed).find(Boolean);
    if (!entry) return;
    put("ui:search", (search.value = entry.name));
    put("ui:imported", null);
  });
  follow(panel, () => {
    if (!get("ui:browsed")) return;
    search.value = "";
    panel.animate({ outlineColor: ["#f2b450", "transparent"] }, 900);
  });
  return panel;
}

function tile(name) {
  const entry = () => entryNamed(name) ?? {};
  return h(
    "button.tile",
    {
      draggable: "true",
      title: () => entry().problem || entry().description,
      "data-broken": () => !!entry().problem,
      "aria-pressed": () => get("ui:chosen") === name,
      onclick() {
        put("ui:chosen", name);
        if (!entry().problem) move("/preview", name);
      },
      ondragstart: (event) => event.dataTransfer.setData(DRAGGED_ENTRY, name),
    },
    thumbnail(() => name),
    h("span.name", {}, name),
  );
}

/** The buttons for the entry that was clicked. */
export function uses() {
  const chosen = () => entryNamed(get("ui:chosen"));
  // Another console may have chosen it.
  follow(document.body, () => put("ui:chosen", get("/preview")));
  const bar = h(".uses", { role: "group", "aria-label": "Use the previewed entry" });
  const hint = h(
    "p.hint",
    { hidden: () => !!chosen() && !!isRead(chosen()) },
    "Choose from the library to preview it here first.",
  );
  const kind = () => chosen() && (chosen().problem ? "broken" : chosen().role);
  bar.append(hint, when(kind, buttons));
  return bar;
}

function buttons(kind) {
  const name = () => get("ui:chosen");
  if (kind === "broken") return h("p.hint.bad", {}, () => entryNamed(name())?.problem);
  const onLayer = (selector, words, onclick) =>
    h(selector, { onclick, hidden: () => !selectedLayer() }, words);
  const verb = { scene: "Play on ", effect: "Add to ", transition: "Use on " }[kind];
  const other = { scene: "New layer", effect: "Add to master", transition: "Use on crossfader" }[
    kind
  ];
  return h(
    ".contents",
    {},
    onLayer(
      "button.primary",
      () => selectedLayer() && verb + layerName(selectedLayer()),
      () => use(name(), selectedLayer()),
    ),
    kind === "scene" && onLayer("button", "Add pad", () => send(`${selectedLayer()}/load`, name())),
    h(
      "button",
      { onclick: () => use(name(), "/master"), class: () => !selectedLayer() && "primary" },
      other,
    ),
  );
}

/** Lets entries be dropped on `element`. */
export function takesEntries(element, ondrop) {
  const isEntry = (event) => event.dataTransfer.types.includes(DRAGGED_ENTRY);
  element.addEventListener("dragover", (event) => {
    if (!isEntry(event)) return;
    event.preventDefault();
    event.stopPropagation();
    element.classList.add("target");
  });
  element.addEventListener("dragleave", () => element.classList.remove("target"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("target");
    if (!isEntry(event)) return;
    event.stopPropagation();
    ondrop(event.dataTransfer.getData(DRAGGED_ENTRY));
  });
  return element;
}
