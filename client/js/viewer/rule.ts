import type { Edges, Point } from "../src/index.js";

/** What has been dragged. The nine-slice is in pixels of the source art. */
export interface Draft {
  pivot?: Point;
  nineSlice?: Edges;
}

export const sides = ["left", "top", "right", "bottom"] as const;

/** Returns a TOML string with a glob that matches one file, whatever its name holds. */
function globOf(file: string, root: string): string {
  const path = file.startsWith(`${root}/`) ? file.slice(root.length + 1) : file;
  return JSON.stringify(path.replace(/[*?[\]{}]/g, "\\$&"));
}

/** Returns the rule for packrat.toml that gives the source `files` of an atlas what `draft` holds. */
export function spriteRule(files: string[], root: string, { pivot, nineSlice }: Draft): string {
  const globs = [...new Set(files)].map((file) => globOf(file, root));
  const lines = ["[[atlas.sprite]]", `match = ${globs.length === 1 ? globs.join() : `[${globs.join(", ")}]`}`];
  if (pivot) lines.push(`pivot = [${String(pivot.x)}, ${String(pivot.y)}]`);
  if (nineSlice) lines.push(`nine_slice = [${sides.map((side) => nineSlice[side]).join(", ")}]`);
  return `${lines.join("\n")}\n`;
}
