// Pins the picture's corners onto the surface that the projector lights.

import { h, named, spoken } from "./dom.js";
import { move } from "./link.js";
import { follow, get } from "./state.js";

const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"];
// The share of the pad, on each side, that lies outside the screen.
const MARGIN = 0.15;
const NUDGE = 0.0005;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const addressOf = (corner) => `/output/corner/${corner}`;
const percent = (unit) => `${(MARGIN + unit * (1 - 2 * MARGIN)) * 100}%`;
const placeOf = (corner) => {
  const [x, y] = get(addressOf(corner));
  return [percent(x), percent(1 - y)];
};

export function cornerPad() {
  const picture = h(".picture");
  follow(picture, () => {
    picture.style.clipPath = `polygon(${CORNERS.map((each) => placeOf(each).join(" "))})`;
  });
  return h(".corners", { "--margin": `${MARGIN * 100}%` }, picture, CORNERS.map(handle));
}

function handle(corner) {
  const address = addressOf(corner);
  const shift = (by) =>
    move(
      address,
      get(address).map((unit, axis) => unit + by[axis]),
    );
  let last = null;
  const element = h("button.handle", {
    ...named(`${spoken(corner)} corner: drag it, or nudge it with the arrow keys`),
    "--x": () => placeOf(corner)[0],
    "--y": () => placeOf(corner)[1],
    onpointerdown(event) {
      element.setPointerCapture(event.pointerId);
      element.focus();
      last = event;
    },
    onpointermove(event) {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const { clientWidth, clientHeight } = element.parentNode;
      const rate = (event.shiftKey ? 0.1 : 1) / (1 - 2 * MARGIN);
      const [right, up] = [event.clientX - last.clientX, last.clientY - event.clientY];
      shift([(right / clientWidth) * rate, (up / clientHeight) * rate]);
      last = event;
    },
    onkeydown(event) {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      shift(ARROWS[event.key].map((way) => way * NUDGE * (event.shiftKey ? 10 : 1)));
    },
  });
  return element;
}
