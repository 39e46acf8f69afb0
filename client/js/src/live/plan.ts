import type { Patch, Revision, Sheet, Update } from "./message.js";

/** Returns an atlas's sheet at `scale`, or its main sheet if it has no such variant. */
export function sheetOf(revision: Revision, scale: number): Sheet {
  return revision.variants?.find((variant) => !variant.map && variant.scale === scale) ?? revision;
}

export function mapOf(revision: Revision, scale: number, map: string | undefined): Sheet | undefined {
  return map === undefined ? undefined : revision.variants?.find((v) => v.map === map && v.scale === scale);
}

/** How to get a page: from its URL, or from the page already held plus patches, if any. */
export type PagePlan = { url: string } | { patches: Patch[] };

// Past this many requests, one for the whole page is the cheaper way.
const mostPatches = 64;

/**
 * Plans the way from the pages of `held` to those of `wanted`. `trail` lists the updates heard
 * since `held`; their patches are used only if they lead from one to the other without a gap.
 */
export function planPages(
  pick: (revision: Revision) => Sheet | undefined,
  held: Revision | undefined,
  trail: readonly Update[],
  wanted: Revision,
): PagePlan[] {
  const unbroken =
    trail.at(-1)?.revision === wanted.revision &&
    trail.every((update, i) => update.previous === (trail[i - 1] ?? held)?.revision);

  return (pick(wanted)?.pages ?? []).map((url, page) => {
    let current = held && pick(held)?.pages[page];
    if (current === url) return { patches: [] };
    if (current === undefined || !unbroken) return { url };
    const patches: Patch[] = [];
    for (const update of trail) {
      const sheet = pick(update);
      if (sheet?.pages[page] === current) continue;
      const step = sheet?.patches?.filter((patch) => patch.page === page) ?? [];
      if (step.length === 0) return { url };
      patches.push(...step);
      current = sheet?.pages[page];
    }
    return patches.length > mostPatches ? { url } : { patches };
  });
}
