import type { Store } from "./store.js";

// Browsers refuse a page that rewrites its address as fast as a key repeats.
const settleTime = 200;

/** Keeps the open atlas and the selection in the address, so that a reload or a link returns to them. */
export function keepBookmark(store: Store): void {
  const restore = () => {
    const place = new URLSearchParams(location.hash.slice(1));
    store.open(place.get("atlas") ?? store.name);
    store.select(place.get("frame") ?? undefined);
  };
  restore();
  addEventListener("hashchange", restore);

  let timer: ReturnType<typeof setTimeout> | undefined;
  store.watch(["selection"], () => {
    const place = new URLSearchParams();
    if (store.name !== undefined) place.set("atlas", store.name);
    if (store.key !== undefined) place.set("frame", store.key);
    clearTimeout(timer);
    timer = setTimeout(() => {
      history.replaceState(null, "", `#${place.toString()}`);
    }, settleTime);
  });
}
