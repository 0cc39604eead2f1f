// The connection to the desk.

import { toast } from "./overlays.js";
import { get, put, putIfDifferent } from "./state.js";

const RETRY_MS = 500;
// The desk speaks at least once a second, so a longer silence means that it is out of reach.
const SILENCE_MS = 3000;
// How long a widget shows its own move, while the desk's answer is on its way.
const HOLD_MS = 400;
const KEPT_LINES = 60;

const truth = new Map();
const held = new Map();
const waiting = new Map();
let socket = null;
let requests = 0;
let modulated = [];

export const socketTo = (path) => new WebSocket(`ws://${location.host}/console/${path}`);

export function connect() {
  const mine = (socket = socketTo("socket"));
  let watchdog = setTimeout(lose, SILENCE_MS * 2);
  function lose() {
    clearTimeout(watchdog);
    mine.onclose = mine.onmessage = null;
    mine.close();
    put("online", false);
    for (const id of waiting.keys()) settle(id, "The console is cut off.");
    setTimeout(connect, RETRY_MS);
  }
  mine.onclose = lose;
  mine.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_MS);
    mine.send('{"type":"seen"}');
    take(JSON.parse(data));
    put("online", true);
  };
}

export function tell(message) {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

/** Sets an address. Resolves to whether the desk took it, and shows why if it did not. */
export function send(address, value = null) {
  const id = ++requests;
  if (!tell({ type: "set", address, value, id })) return Promise.resolve(false);
  return new Promise((resolve) => waiting.set(id, resolve));
}

/** As `send`, but the page shows the value at once. */
export function move(address, value) {
  put(address, value);
  clearTimeout(held.get(address));
  const release = () => {
    held.delete(address);
    put(address, truth.get(address));
  };
  held.set(address, setTimeout(release, HOLD_MS));
  return send(address, value);
}

function settle(id, problem) {
  if (problem)
    toast(
      problem.replace(/^\/\S+: (.)/, (_, first) => first.toUpperCase()),
      "bad",
    );
  waiting.get(id)?.(!problem);
  waiting.delete(id);
}

function take(news) {
  if (news.sections) {
    for (const gone of get("sections") ?? []) {
      if (!news.sections.includes(gone)) takeSection(gone, { params: [], controls: [] });
    }
    putIfDifferent("sections", news.sections);
  }
  for (const [name, section] of Object.entries(news.tree ?? {})) takeSection(name, section);
  for (const [address, value] of Object.entries(news.values ?? {})) {
    truth.set(address, value);
    if (!held.has(address)) put(address, value);
  }
  if (news.modulated) {
    for (const key of modulated) if (!(key in news.modulated)) put(`moved:${key}`, undefined);
    modulated = Object.keys(news.modulated);
    for (const key of modulated) put(`moved:${key}`, news.modulated[key]);
  }
  for (const key of ["beat", "library", "keys"]) {
    if (key in news) put(key, news[key]);
  }
  // A new connection brings the desk's latest lines again.
  if (!get("online")) for (const key of ["traffic", "journal"]) put(key, []);
  for (const key of ["traffic", "journal"]) {
    if (news[key]) put(key, [...(get(key) ?? []), ...news[key]].slice(-KEPT_LINES));
  }
  for (const line of get("online") ? (news.journal ?? []) : []) {
    if (line.notice) toast(line.text, line.bad ? "bad" : "");
  }
  for (const [id, problem] of news.replies ?? []) settle(id, problem);
}

function takeSection(name, { params, controls }) {
  const addresses = new Set(controls.map(([address]) => address));
  for (const address of get(`section:${name}`) ?? []) {
    if (!addresses.has(address)) put(`spec:${address}`, undefined);
  }
  for (const [address, param, readable, writable, key] of controls) {
    putIfDifferent(`spec:${address}`, { ...params[param], readable, writable, key });
  }
  putIfDifferent(`section:${name}`, [...addresses]);
}
