// Everything the page knows, by key. An address is the key of its own value.
// A function given to `follow` runs again whenever something that it read has changed.

const cells = new Map();
const followers = new Set();
const due = new Set();
let running = null;
let births = 0;

function cell(key) {
  if (!cells.has(key)) cells.set(key, { value: undefined, readers: new Set() });
  return cells.get(key);
}

export function get(key) {
  const found = cell(key);
  if (running) {
    found.readers.add(running);
    running.cells.add(found);
  }
  return found.value;
}

export function put(key, value) {
  const found = cell(key);
  if (found.value === value) return;
  found.value = value;
  if (found.readers.size && !due.size) queueMicrotask(flush);
  for (const reader of found.readers) due.add(reader);
}

/** Keeps the old object if the new one is equal, so that nothing is built again. */
export function putIfDifferent(key, value) {
  if (JSON.stringify(cell(key).value) !== JSON.stringify(value)) put(key, value);
}

/** Follows for as long as `element` is on the page. */
export function follow(element, update) {
  const follower = { element, update, cells: new Set(), born: births++ };
  followers.add(follower);
  run(follower);
}

export function unfollowed(action) {
  return within(null, action);
}

export const spec = (address) => get(`spec:${address}`);

/** The addresses that start with `prefix/`, in the tree's order. */
export function below(prefix) {
  const section = prefix.match(/^\/layer\/\d+|^\/[^/]+/)[0];
  return (get(`section:${section}`) ?? []).filter((each) => each.startsWith(`${prefix}/`));
}

/** The distinct next parts of the addresses below `prefix` that have a `child`. */
export function having(prefix, child) {
  return below(prefix)
    .map((address) => address.slice(prefix.length + 1).split("/"))
    .filter((parts) => parts.length === 2 && parts[1] === child)
    .map((parts) => `${prefix}/${parts[0]}`);
}

export const layers = () => (get("sections") ?? []).filter((each) => /^\/layer\/\d+$/.test(each));
export const lastPart = (address) => address.slice(address.lastIndexOf("/") + 1);
export const selectedLayer = () => layers()[get("/layer/select") - 1];
export const layerName = (layer) => get(`${layer}/name`) || `Layer ${lastPart(layer)}`;

function within(follower, action) {
  const outer = running;
  running = follower;
  try {
    return action();
  } finally {
    running = outer;
  }
}

function forget(follower) {
  for (const each of follower.cells) each.readers.delete(follower);
  follower.cells.clear();
}

function run(follower) {
  forget(follower);
  try {
    within(follower, follower.update);
  } catch (error) {
    reportError(error); // one faulty widget must not stop the rest
  }
}

function flush() {
  // Oldest first, so that a list drops its items before they read what has gone.
  while (due.size) {
    const batch = [...due].sort((a, b) => a.born - b.born);
    for (const follower of batch) {
      due.delete(follower);
      if (follower.element.isConnected) run(follower);
    }
  }
}

setInterval(() => {
  for (const follower of followers) {
    if (!follower.element.isConnected) {
      forget(follower);
      followers.delete(follower);
    }
  }
}, 10_000);
