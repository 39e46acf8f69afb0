import { element, fill, find } from "./dom.js";
import type { Build } from "./inspect.js";
import type { Store } from "./store.js";
import { duration, number, timeOfDay } from "./wording.js";

const mostBuilds = 50;
const mostReasons = 2;

const outcomes = { built: "Built", fresh: "Up to date", restored: "Restored from the cache", stale: "Stale", failed: "Failed" };

function entry(build: Build, index: number, builds: Build[]): HTMLElement {
  const { name, status, ms, time, reasons = [], errors = [] } = build;
  const all = status === "failed" ? errors.map(({ file, message }) => (file ? `Failed on ${file}` : message)) : reasons;
  const earlier = builds.slice(index + 1).find((other) => other.name === name && other.kind === build.kind);
  const fixed = status !== "failed" && earlier?.status === "failed";
  const lines = all.slice(0, mostReasons);
  if (fixed) lines.unshift("Fixed");
  if (lines.length === 0) lines.push(outcomes[status]);
  if (all.length > mostReasons) lines.push(`and ${number(all.length - mostReasons)} more`);

  const moment = element("time", "", timeOfDay(new Date(time)));
  moment.dateTime = time;
  const head = element("span", "title", element("b", "", name), element("span", "took", duration(ms)), moment);
  const item = element("li", fixed ? "built" : status, head, ...lines.map((line) => element("small", "", line)));
  item.title = [outcomes[status], ...all.slice(0, 20)].join("\n");
  return item;
}

/** Lists the latest builds, with why each ran and how long it took. */
export function showBuilds(store: Store): void {
  const list = find("#builds");
  store.watch(["project"], () => {
    fill(list, store.inspector.overview.builds.slice(0, mostBuilds).map(entry));
  });
}
