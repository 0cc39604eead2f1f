// Keys that the page has no use for go to the keyboard mapping.

import { stopLearning } from "./actions.js";
import { save } from "./files.js";
import { send, tell } from "./link.js";

const SHORTCUTS = {
  "ctrl+s": save,
  "ctrl+z": () => send("/show/undo"),
  "ctrl+shift+z": () => send("/show/redo"),
};
const down = new Map();
const OPERATING = /^( |Enter|Arrow.*|Page.*|Home|End)$/;
const UNMAPPED = /^(Tab|Escape|Shift|Control|Alt|Meta|ContextMenu|)$/;
// A click leaves the focus behind. A fader that has it must not take the keys that step the cues.
let clicked = new WeakSet();

export function listenForKeys() {
  const first = (event) => {
    if (event.key === "Tab") clicked = new WeakSet();
    if (!clicked.has(event.target) || !event.target.matches(".slider, .xy")) return;
    event.stopPropagation();
    press(event);
  };
  const note = ({ target }) =>
    clicked.add(target.closest("button, select, input, [tabindex]") ?? target);
  addEventListener("pointerdown", note, true);
  addEventListener("keydown", first, true);
  addEventListener("keydown", press);
  addEventListener("keyup", (event) => release(event.code));
  addEventListener("blur", () => [...down.keys()].forEach(release));
}

function press(event) {
  const { target, key = "" } = event;
  const name = nameOf(event);
  if (target.matches("input:not([type=color], [type=checkbox]), textarea") && name !== "ctrl+s") {
    const ends = key === "Escape" || (key === "Enter" && target.matches("input"));
    if (ends && !target.form) leave(target, key);
    return;
  }
  if (key === "Escape") stopLearning();
  if (name in SHORTCUTS) {
    event.preventDefault();
    SHORTCUTS[name]();
    return;
  }
  if (event.defaultPrevented || UNMAPPED.test(key)) return;
  const hasFocus =
    target.closest("dialog, .menu") || (target !== document.body && !clicked.has(target));
  if (hasFocus && OPERATING.test(key)) return;
  // The browser keeps its own shortcuts.
  if (!event.ctrlKey && !event.metaKey && !/^F1[12]$/.test(key)) event.preventDefault();
  if (event.repeat) return;
  down.set(event.code, name);
  tell({ type: "key", name, down: true });
  if (event.metaKey) release(event.code); // macOS reports no release while Cmd is held
}

function leave(field, key) {
  if (key === "Escape") {
    // Leaving a field commits it, unless the change is stopped on its way.
    const drop = (event) => event.stopPropagation();
    addEventListener("change", drop, true);
    field.blur();
    removeEventListener("change", drop, true);
  } else field.blur();
}

function release(code) {
  if (down.has(code)) tell({ type: "key", name: down.get(code), down: false });
  down.delete(code);
}

function nameOf({ key = "", code = "", ctrlKey, metaKey, altKey, shiftKey }) {
  // Shift+1 is "!", and the B key of a Russian keyboard is "и": the mapping means the key itself.
  const printed = code.match(/^(?:Digit|Key)(\w)$/)?.[1];
  const bare =
    printed && !/^[a-z]$/i.test(key) && (code.startsWith("Digit") || key > "~") ? printed : key;
  const held = [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shiftKey && "shift"];
  return [...held.filter(Boolean), bare.toLowerCase()].join("+");
}
