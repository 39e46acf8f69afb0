import type { Patch, Revision, Sheet, Update } from "./message.js";
/** Returns an atlas's sheet at `scale`, or its main sheet if it has no such variant. */
export declare function sheetOf(revision: Revision, scale: number): Sheet;
export declare function mapOf(revision: Revision, scale: number, map: string | undefined): Sheet | undefined;
/** How to get a page: from its URL, or from the page already held plus patches, if any. */
export type PagePlan = {
    url: string;
} | {
    patches: Patch[];
};
/**
 * Plans the way from the pages of `held` to those of `wanted`. `trail` lists the updates heard
 * since `held`; their patches are used only if they lead from one to the other without a gap.
 */
export declare function planPages(pick: (revision: Revision) => Sheet | undefined, held: Revision | undefined, trail: readonly Update[], wanted: Revision): PagePlan[];
