import { element, fill, find } from "./dom.js";
import type { Store } from "./store.js";

function offer(select: HTMLSelectElement, choices: [value: string, label: string][], chosen: string): void {
  select.hidden = choices.length < 2;
  fill(select, choices.map(([value, label]) => Object.assign(element("option", "", label), { value })));
  select.value = chosen;
}

/** Offers the open atlas's other scales and its companion maps, if it has any. */
export function showVariants(store: Store): void {
  const scales = find("#scale", HTMLSelectElement);
  const maps = find("#map", HTMLSelectElement);
  scales.onchange = maps.onchange = () => {
    store.show({ scale: scales.value === "" ? undefined : Number(scales.value), map: maps.value || undefined });
  };
  // Only its manifest says what the first scale is.
  const firstScales = new Map<string | undefined, number>();
  store.watch(["project", "art"], () => {
    const { name, variant } = store;
    if (store.loaded && variant.scale === undefined) firstScales.set(name, store.atlas.scale);
    const variants = store.daemon.atlases.get(name ?? "")?.variants ?? [];
    const first = firstScales.get(name);
    const others = variants.flatMap(({ scale, map }) => (map ? [] : scale));
    const suffixes = new Set(variants.flatMap(({ map }) => map ?? []));
    const firstLabel = first === undefined ? "First scale" : `${String(first)}×`;
    offer(scales, [["", firstLabel], ...others.map((scale): [string, string] => [String(scale), `${String(scale)}×`])], String(variant.scale ?? ""));
    offer(maps, [["", "Colour"], ...[...suffixes].map((suffix): [string, string] => [suffix, `Map ${suffix}`])], variant.map ?? "");
  });
}
