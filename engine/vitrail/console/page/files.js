// New, open, save and import.

import { h } from "./dom.js";
import { send } from "./link.js";
import { ask, menu, toast } from "./overlays.js";
import { get, put, spec } from "./state.js";

export function openShowMenu(anchor) {
  const isNarrow = matchMedia("(max-width: 999px)").matches;
  menu(anchor, [
    ["New", async () => (await mayLeave()) && send("/show/new")],
    ["Open…", open],
    ["Save", save],
    ["Save as…", saveAs],
    ["Import files…", pickFiles],
    ["Collect its files", () => send("/show/collect")],
    isNarrow && ["Undo", () => send("/show/undo")],
    isNarrow && ["Redo", () => send("/show/redo")],
  ]);
}

export const save = () => (get("/show/path") ? send("/show/save") : saveAs());

async function saveAs() {
  const name = h("input", {
    "aria-label": "Name",
    placeholder: "Name",
    required: true,
    autofocus: true,
  });
  return (await ask("Save the show as", name, ["Save"])) && send("/show/save_as", name.value);
}

async function mayLeave() {
  if (!get("/show/unsaved")) return true;
  const answer = await ask("Save your changes first?", null, ["Save", "Discard"]);
  return answer === "Save" ? save() : answer === "Discard";
}

async function open() {
  const shows = spec("/show/open").choices;
  const chooser = h(
    "select",
    { size: 8, "aria-label": "Shows", required: true, autofocus: true },
    shows.map((name) => h("option", { value: name }, name)),
  );
  chooser.ondblclick = () => chooser.value && chooser.closest("dialog").close("Open");
  const body = shows.length ? chooser : h("p.hint", {}, "No show has been saved yet.");
  const answer = await ask("Open a show", body, shows.length ? ["Open"] : []);
  if (answer && (await mayLeave())) send("/show/open", chooser.value);
}

export function pickFiles() {
  const picker = h("input", {
    type: "file",
    multiple: true,
    onchange: () => importAll([...picker.files]),
  });
  picker.click();
}

export function listenForDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    put("ui:dropping", true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || put("ui:dropping", false));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    put("ui:dropping", false);
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = dropped.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    importAll((await Promise.all(found)).flat());
  });
  return h(
    ".dropping",
    { hidden: () => !get("ui:dropping") },
    "Drop shaders, pictures or videos to add them to the library",
  );
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return new Promise((resolve) => entry.file(resolve, () => resolve([])));
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

async function importAll(files) {
  const names = [];
  for (const file of files) {
    const post = (more) =>
      fetch(`import?${new URLSearchParams({ name: file.name, ...more })}`, {
        method: "POST",
        body: file,
      });
    try {
      let answer = await post();
      if (answer.status === 409) {
        if (
          !(await ask(
            `Replace ${file.name}?`,
            h("p", {}, await answer.text()),
            ["Replace"],
            "Keep the old one",
          ))
        )
          continue;
        answer = await post({ replace: 1 });
      }
      if (answer.ok) names.push(file.name);
      else toast(await answer.text(), "bad");
    } catch {
      toast(`${file.name} did not reach Vitrail.`, "bad");
    }
  }
  if (!names.length) return;
  toast(`Imported ${names.length > 1 ? `${names.length} files` : names[0]}.`);
  put(
    "ui:imported",
    names.map((name) => name.replace(/\.[^.]*$/, "")),
  );
}
