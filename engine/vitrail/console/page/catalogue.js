// What is in the library, and its thumbnails.

import { h } from "./dom.js";
import { follow, get, put } from "./state.js";

// A browser has six connections to one host, and a thumbnail may wait for the probe.
const AT_ONCE = 3;
const RETRY_MS = 1000;
const pictures = new Map();
const wanted = new Set();
let loading = 0;

export const entries = () => get("entries") ?? [];
export const entryNamed = (name) => get("entriesByName")?.get(name?.toLowerCase());

/** While a large library is being read its revision never rests, so it is fetched at intervals. */
export function followCatalogue() {
  let [isStale, isFetching] = [false, false];
  follow(document.body, async () => {
    isStale = get("library") !== undefined && get("online");
    if (isFetching) return;
    for (isFetching = true; isStale;) {
      isStale = false;
      const found = await fetch("library")
        .then((answer) => answer.json())
        .catch(() => null);
      if (found) take(found);
      await new Promise((resolve) => setTimeout(resolve, 300 + (found?.length ?? 0)));
    }
    isFetching = false;
  });
}

function take(found) {
  for (const entry of found) {
    entry.words = [entry.name, entry.description, ...entry.tags].join(" ").toLowerCase();
  }
  put("entries", found);
  put("entriesByName", new Map(found.map((entry) => [entry.name.toLowerCase(), entry])));
}

const inView = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) wanted.add(target);
    else wanted.delete(target);
    if (!target.isConnected) inView.unobserve(target);
  }
  loadMore();
});

/** A picture that is fetched when it comes into view. */
export function thumbnail(name) {
  const frame = h("span.thumbnail");
  follow(frame, () => {
    const entry = entryNamed(name());
    const url = entry && `thumbnail?${new URLSearchParams({ name: entry.name, v: entry.stamp })}`;
    if (url === frame.url) return;
    frame.url = url;
    paint(frame);
    inView.unobserve(frame);
    if (url && !pictures.get(url)) inView.observe(frame);
  });
  return frame;
}

function paint(frame) {
  const picture = pictures.get(frame.url);
  frame.style.backgroundImage = picture ? `url(${picture})` : "";
}

function loadMore() {
  for (const frame of wanted) {
    if (!frame.isConnected || !frame.url || pictures.get(frame.url)) {
      wanted.delete(frame);
      inView.unobserve(frame);
      paint(frame);
    } else if (!pictures.has(frame.url) && loading < AT_ONCE) load(frame.url);
  }
}

async function load(url) {
  pictures.set(url, "");
  loading++;
  const answer = await fetch(url).catch(() => null);
  const picture = answer?.status === 200 && (await answer.blob().catch(() => null));
  if (picture) pictures.set(url, URL.createObjectURL(picture));
  else if (answer?.status !== 204) setTimeout(() => pictures.delete(url) && loadMore(), RETRY_MS);
  loading--;
  loadMore();
}
