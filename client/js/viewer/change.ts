import type { Revision, Update } from "../src/live/message.js";

type Mark = "added" | "changed";

/** What the last save did to an atlas. A save of many files may take several builds. */
export interface Change {
  time: Date;
  before: Revision | undefined;
  after: string;
  /** By key. A frame that only got another number has none. */
  marks: ReadonlyMap<string, Mark>;
  moved: number;
  renumbered: number;
  removedFiles: string[];
  /** The frames that went although no file did, as when a sheet loses a row. */
  removedKeys: string[];
}

/** An update, with the source files behind it. */
export interface SourcedUpdate extends Update {
  sources?: Record<"added" | "changed" | "removed", string[]>;
}

// Builds that follow each other more closely than this belong to one save.
const longestPause = 3000;

const stem = (key: string) => key.replace(/\d+$/, "");

/** Tells the frames with new art from those that a new or deleted neighbour pushed to another key. */
function sortOut({ added, changed, sources, repointed = [] }: SourcedUpdate): { marks: Map<string, Mark>; renumbered: number } {
  const marks = new Map<string, Mark>();
  for (const key of changed) marks.set(key, "changed");
  for (const key of added) marks.set(key, "added");
  const all = marks.size;
  const [fresh, edited, gone] = [new Set(sources?.added), new Set(sources?.changed), new Set(sources?.removed)];
  const placed = new Set(repointed.map(({ now }) => now));
  for (const { key, was, now } of repointed) {
    if (fresh.has(now)) marks.set(key, "added");
    else if (!edited.has(now)) marks.delete(key);
    // A file that lost its key and took no other old one is at the end of its animation, under a new key.
    if (placed.has(was) || gone.has(was)) continue;
    const last = added.find((other) => marks.has(other) && stem(other) === stem(key));
    if (last !== undefined) marks.delete(last);
  }
  return { marks, renumbered: all - marks.size };
}

/** Returns the marks of an earlier build under the keys that their frames have after `update`. */
function carryOver(marks: Change["marks"], { removed, repointed = [] }: SourcedUpdate): Map<string, Mark> {
  const keyOf = new Map(repointed.map(({ key, now }) => [now, key]));
  const carried = new Map(marks);
  for (const key of [...removed, ...repointed.map((one) => one.key)]) carried.delete(key);
  for (const { key, was } of repointed) {
    const [mark, newKey] = [marks.get(key), keyOf.get(was)];
    if (mark && newKey !== undefined) carried.set(newKey, mark);
  }
  return carried;
}

/** Returns what `update` did to the revision `before`, together with `last` if the two are one save. */
export function changeOf(update: SourcedUpdate, before: Revision | undefined, last: Change | undefined): Change {
  const time = new Date(Date.now());
  const earlier = last?.after === update.previous && time.getTime() - last.time.getTime() < longestPause ? last : undefined;
  const { marks, renumbered } = sortOut(update);
  const { added: addedFiles = [], removed: removedFiles = [] } = update.sources ?? {};

  // Some editors save by deleting a file and writing it anew.
  const rewritten = addedFiles.length > 0 && addedFiles.every((file) => earlier?.removedFiles.includes(file));
  if (rewritten) for (const key of marks.keys()) marks.set(key, "changed");
  for (const [key, mark] of earlier ? carryOver(earlier.marks, update) : []) {
    if (mark === "added" || !marks.has(key)) marks.set(key, mark);
  }
  return {
    time,
    before: earlier ? earlier.before : before,
    after: update.revision,
    marks,
    moved: Math.max(update.moved.length, earlier?.moved ?? 0),
    renumbered: rewritten ? 0 : Math.max(renumbered, earlier?.renumbered ?? 0),
    removedFiles: [...(earlier?.removedFiles ?? []).filter((file) => !addedFiles.includes(file)), ...removedFiles],
    removedKeys: [...(earlier?.removedKeys ?? []).filter((key) => !marks.has(key)), ...(removedFiles.length > 0 ? [] : update.removed)],
  };
}
