import type { Change } from "./change.js";
import { element, fill, find } from "./dom.js";
import type { Problem } from "./inspect.js";
import type { Store } from "./store.js";
import { pageArea, textureBytes } from "./survey.js";
import { bytes, count, dotted, number, timeOfDay } from "./wording.js";

const mostProblems = 50;
const mostNamed = 3;

function paragraphs(problems: readonly (Problem & { atlas?: string })[]): HTMLElement[] {
  const shown = problems.slice(0, mostProblems).map(({ atlas = "", file = "", line, message }) => {
    const place = (file || atlas) + (line ? `:${String(line)}` : "");
    const words = message.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? element("code", "", part) : part));
    return element("p", "", place && element("code", "place", place), ...words);
  });
  const more = problems.length - shown.length;
  return more > 0 ? [...shown, element("p", "", `and ${number(more)} more`)] : shown;
}

function fileNames(files: string[]): string {
  return files.length > mostNamed ? count(files.length, "file") : files.map((file) => file.slice(file.lastIndexOf("/") + 1)).join(", ");
}

function describe({ marks, moved, renumbered, removedFiles, removedKeys }: Change): string {
  const marked = (kind: string) => [...marks].flatMap(([key, mark]) => (mark === kind ? key : []));
  const phrase = (keys: string[], verb: string) =>
    keys.length > 0 && `${keys.length === 1 ? keys.join() : count(keys.length, "frame")} ${verb}`;
  const said = dotted(
    phrase(marked("changed"), "changed"),
    phrase(marked("added"), "added"),
    removedFiles.length > 0 && `${fileNames(removedFiles)} removed`,
    phrase(removedKeys, "removed"),
    renumbered > 0 && `${number(renumbered)} renumbered`,
    moved > 0 && `${number(moved)} moved`,
  );
  return said || "Rebuilt with the same frames";
}

function placeholder(store: Store): string {
  const { daemon, name } = store;
  if (store.loaded) return store.atlas.manifest.pages.length > 0 ? "" : "No sprites yet. Save an image in this atlas's folder.";
  if (!daemon.connected) return "Waiting for packrat serve…";
  if (store.art?.failure !== undefined) return "";
  if (name === undefined) return "No atlases yet. Add an [[atlas]] to packrat.toml.";
  return daemon.atlases.has(name) ? "Loading…" : "This atlas appears as soon as it builds.";
}

function trouble({ art, daemon, unknownAtlas, name, loaded }: Store): string {
  if (art?.failure !== undefined && !art.current && daemon.connected) {
    return `The pages did not load${loaded ? ", so these are older ones" : ""}. The viewer keeps trying. ${art.failure}`;
  }
  if (unknownAtlas === undefined) return "";
  return `This project has no atlas named “${unknownAtlas}”.${name === undefined ? "" : ` This is ${name}.`}`;
}

/** Shows the words around the pages: title, errors, warnings and what just changed. */
export function showNotices(store: Store): void {
  const errors = find("#errors");
  const warnings = find("#warnings");
  store.watch(["project"], () => {
    const failures = store.daemon.errors;
    const title = element("h2", "", count(failures.length, "error"), element("span", "", "Games keep the last art that built."));
    errors.hidden = failures.length === 0;
    fill(errors, errors.hidden ? [] : [title, ...paragraphs(failures)]);

    const { warnings: doubts = [], notes = [] } = store.report() ?? {};
    warnings.hidden = doubts.length + notes.length === 0;
    warnings.classList.toggle("mild", doubts.length === 0);
    find("#warnings summary").textContent = dotted(doubts.length > 0 && count(doubts.length, "warning"), notes.length > 0 && count(notes.length, "note"));
    fill(find("#warnings div"), paragraphs([...doubts, ...notes]));

    const said = trouble(store);
    find("#trouble").hidden = said === "";
    fill(find("#trouble"), [element("p", "", said)]);
  });

  const empty = find("#placeholder");
  store.watch(["project", "art"], () => {
    const memory = textureBytes(store.atlas.manifest, pageArea(store.atlas.manifest));
    find("#atlas-name").textContent = store.name ?? "";
    find("#summary").textContent = memory > 0 ? `${bytes(memory)} as textures` : "";
    empty.textContent = placeholder(store);
    empty.hidden = empty.textContent === "";
  });

  const line = find("#change");
  store.watch(["change"], () => {
    const change = store.change();
    line.hidden = !change;
    fill(line, change ? [element("span", "", describe(change)), element("time", "", timeOfDay(change.time))] : []);
  });
}
