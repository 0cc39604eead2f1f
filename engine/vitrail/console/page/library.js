// The library: a click previews, and the buttons under the preview put it in the show.

import { entries, entryNamed, thumbnail } from "./catalogue.js";
import { h, list, paged, tabs, when } from "./dom.js";
import { pickFiles } from "./files.js";
import { move, send } from "./link.js";
import { follow, get, layerName, layers, put, selectedLayer } from "./state.js";

export const DRAGGED_ENTRY = "application/x-vitrail-entry";
const ROLES = { scene: "Scenes", effect: "Effects", transition: "Transitions" };

const roleOf = (entry) => entry.role || "scene";

/** Puts an entry to its natural use on `chain`, a layer or the master. */
export function use(name, chain) {
  const role = roleOf(entryNamed(name));
  if (role === "scene")
    return send(chain && chain !== "/master" ? `${chain}/scene` : "/layer/add", name);
  if (role === "effect") put("ui:panel", chain && chain !== "/master" ? "layer" : "master");
  return send(`${chain ?? "/master"}/${role === "effect" ? "fx/add" : "transition"}`, name);
}

export function browse(role) {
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
    const words = (get("ui:search") ?? "").toLowerCase().split(/\s+/);
    const found = entries().filter((entry) => words.every((word) => entry.words.includes(word)));
    const isNamed = (entry) => entry.name.toLowerCase().includes(words[0]);
    return [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
  };
  const ofRole = (role) => matching().filter((entry) => roleOf(entry) === role);
  const grid = paged(h(".entries"), () => ofRole(get("ui:role")).map((x) => x.name), tile);
  follow(grid, () => {
    (get("ui:search"), get("ui:role"));
    grid.rewind();
    grid.scrollTop = 0;
  });
  // A search that finds something only under another tab goes there.
  search.addEventListener("input", () => {
    const roles = [get("ui:role"), ...Object.keys(ROLES)];
    put("ui:role", roles.find((role) => ofRole(role).length) ?? roles[0]);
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
    h(
      "p.empty",
      { hidden: () => !get("entries") || ofRole(get("ui:role")).length > 0 },
      "Nothing matches.",
    ),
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
    put("ui:role", roleOf(entry));
    if (entry.role || entry.problem) put("ui:imported", null);
  });
  follow(panel, () => {
    if (!get("ui:browsed")) return;
    put("ui:search", (search.value = ""));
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
  const bar = h(".uses", { role: "group", "aria-label": "Use the previewed entry" });
  const hint = h(
    "p.hint",
    { hidden: () => !!chosen() },
    "Choose from the library to preview it here first.",
  );
  const kind = () => chosen() && (chosen().problem ? "broken" : roleOf(chosen()));
  bar.append(hint, when(kind, buttons));
  return bar;
}

function buttons(kind) {
  const name = () => get("ui:chosen");
  if (kind === "broken") return h("p.hint.bad", {}, () => entryNamed(name())?.problem);
  const onLayer = (selector, verb, onclick) =>
    h(selector, { onclick, hidden: () => !selectedLayer() }, verb, () =>
      verb.endsWith(" ") && selectedLayer() ? layerName(selectedLayer()) : "",
    );
  const verb = { scene: "Play on ", effect: "Add to ", transition: "Use on " }[kind];
  const other = { scene: "New layer", effect: "Add to master", transition: "Use on crossfader" }[
    kind
  ];
  return h(
    ".contents",
    {},
    onLayer("button.primary", verb, () => use(name(), selectedLayer())),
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
