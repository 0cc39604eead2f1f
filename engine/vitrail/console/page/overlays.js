// What floats over the page: notices, menus and questions.

import { clamp, h } from "./dom.js";

const TOAST_MS = { bad: 7000, "": 3000 };
const READING_MS_PER_LETTER = 50;
const toasts = document.body.appendChild(h(".toasts", { role: "status" }));

export function toast(text, kind = "") {
  for (const old of [...toasts.children]) if (old.textContent === text) old.remove();
  const note = toasts.appendChild(h(".toast", { "data-kind": kind }, text));
  const reading = READING_MS_PER_LETTER * Math.min(text.length, 200);
  setTimeout(() => note.remove(), Math.max(TOAST_MS[kind], reading));
  if (toasts.children.length > 3) toasts.firstChild.remove();
}

/** Each item is a heading's text, or `[words, action]`. Anything false is left out. */
export function menu(anchor, items) {
  const popover = h(".menu", { popover: "auto", role: "menu" });
  for (const item of items.filter(Boolean)) {
    if (typeof item === "string") {
      popover.append(h("p", {}, item));
      continue;
    }
    const onclick = () => {
      popover.hidePopover();
      item[1]();
    };
    popover.append(h("button", { role: "menuitem", onclick }, item[0]));
  }
  popover.addEventListener("toggle", (event) => event.newState === "closed" && popover.remove());
  popover.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const buttons = [...popover.querySelectorAll("button")];
    buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length).focus();
    event.preventDefault();
  });
  document.body.appendChild(popover).showPopover();
  const { left, bottom } = anchor.getBoundingClientRect();
  popover.style.left = `${clamp(left, 8, innerWidth - popover.offsetWidth - 8)}px`;
  popover.style.top = `${clamp(bottom + 4, 8, innerHeight - popover.offsetHeight - 8)}px`;
  popover.querySelector("button")?.focus();
}

/**
 * Resolves to the words of the button that was pressed, or to "" if the dialog was dismissed.
 * It is not modal: blackout and the faders must work while a question is open.
 */
export function ask(title, body, buttons = [], dismissal = "Cancel") {
  document.querySelector("dialog")?.close();
  const answer = (words, place) => h(place ? "button" : "button.primary", { value: words }, words);
  const dismiss = h("button", { type: "button", onclick: () => dialog.close() }, dismissal);
  const footer = h("footer", {}, buttons.map(answer), dismiss);
  const dialog = h(
    "dialog",
    { "aria-label": title, onkeydown: (event) => event.key === "Escape" && dialog.close() },
    h("form", { method: "dialog" }, h("h2", {}, title), body, footer),
  );
  document.body.appendChild(dialog).show();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
