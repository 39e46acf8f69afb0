import type { Store } from "./store.js";

// Browsers refuse a page that rewrites its address as fast as a key repeats.
const settleTime = 200;

/** Keeps the open atlas and the selection in the address, so that a reload or a link returns to them. */
export function keepBookmark(store: Store): void {
  const restore = () => {
    const place = new URLSearchParams(location.hash.slice(1));
    const scale = place.get("scale");
    store.open(place.get("atlas") ?? store.name);
    store.show({ scale: scale === null ? undefined : Number(scale), map: place.get("map") ?? undefined });
    store.select(place.get("frame") ?? undefined);
    store.keepOneOpen();
  };
  restore();
  addEventListener("hashchange", restore);

  let timer: ReturnType<typeof setTimeout> | undefined;
  store.watch(["selection"], () => {
    const place = new URLSearchParams();
    if (store.name !== undefined) place.set("atlas", store.name);
    if (store.key !== undefined) place.set("frame", store.key);
    if (store.variant.scale !== undefined) place.set("scale", String(store.variant.scale));
    if (store.variant.map !== undefined) place.set("map", store.variant.map);
    clearTimeout(timer);
    timer = setTimeout(() => {
      history.replaceState(null, "", `#${place.toString()}`);
    }, settleTime);
  });
}
