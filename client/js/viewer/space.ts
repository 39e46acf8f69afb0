import { element, fill, find } from "./dom.js";
import type { Store } from "./store.js";
import { survey, type Survey } from "./survey.js";
import { byFolder, duplicates, type Duplicate, type Folder, type Surveyed } from "./usage.js";
import { bytes, count, dotted, number, size } from "./wording.js";

const mostDuplicates = 200;
const openLevels = 1;

function figures(tag: "summary" | "div", name: string, folder: Folder, whole: Folder): HTMLElement {
  const meter = element("progress", "");
  meter.value = whole.memory > 0 ? folder.memory / whole.memory : 0;
  meter.ariaHidden = "true";
  const cells = [folder.frames > 0 ? number(folder.frames) : "", folder.bytes > 0 ? bytes(Math.round(folder.bytes)) : "", bytes(Math.round(folder.memory))];
  return element(tag, "figures", element("span", "name", name), meter, ...cells.map((text) => element("span", "", text)));
}

function branches(parent: Folder, whole: Folder, level: number): HTMLElement[] {
  const largestFirst = [...parent.children.values()].sort((a, b) => b.memory - a.memory);
  return largestFirst.map((top) => {
    // A folder that holds nothing but one other folder shares its row.
    const names = [top.name];
    let folder = top;
    while (folder.children.size === 1 && folder.frames > 0) {
      const [only] = folder.children.values();
      if (only?.frames !== folder.frames) break;
      folder = only;
      names.push(only.name);
    }
    if (folder.children.size === 0) return figures("div", names.join("/"), folder, whole);
    const branch = element("details", "", figures("summary", names.join("/"), folder, whole), ...branches(folder, whole, level + 1));
    branch.open = level < openLevels;
    return branch;
  });
}

function duplicateRow({ cell, places, wasted }: Duplicate): HTMLElement {
  const links = places.map(({ atlas, key }) => {
    const link = element("a", "", `${atlas}: ${key}`);
    link.href = `#${new URLSearchParams({ atlas, frame: key }).toString()}`;
    return link;
  });
  return element("li", "", element("span", "", ...links), element("small", "", dotted(size(cell), `${bytes(wasted)} to spare`)));
}

function show(atlases: Surveyed[]): void {
  const whole = byFolder(atlases);
  // The tree is replaced whatever the user has unfolded, so it does not go through fill.
  find("#folders").replaceChildren(figures("div", "All atlases", whole, whole), ...branches(whole, whole, 0));
  const twins = duplicates(atlases);
  const wasted = twins.reduce((sum, one) => sum + one.wasted, 0);
  const rows = twins.slice(0, mostDuplicates).map(duplicateRow);
  if (twins.length > rows.length) rows.push(element("li", "", `and ${number(twins.length - rows.length)} smaller ones`));
  find("#duplicate-count").textContent = twins.length === 0 ? "none" : dotted(count(twins.length, "picture"), `${bytes(wasted)} of textures to spare`);
  fill(find("#duplicates"), rows);
}

/** Shows what takes the space, in a dialog. Pages are read only while it is open, and once for each revision. */
export function showSpace(store: Store): void {
  const { daemon, inspector } = store;
  const dialog = find("#space", HTMLDialogElement);
  const status = find("#space-status");
  const surveys = new Map<string, { revision: string; result: Survey }>();
  let shown = "";
  let busy = false;

  const bytesOf = (name: string) => store.report(name)?.bytes ?? 0;
  const state = () => JSON.stringify([...daemon.atlases].map(([name, { revision }]) => [name, revision, bytesOf(name), inspector.origins(name)?.stamp]));

  const measure = async () => {
    const atlases: Surveyed[] = [];
    const failures: string[] = [];
    for (const [name, newest] of [...daemon.atlases]) {
      if (!dialog.open) return;
      status.textContent = `Reading ${name}…`;
      try {
        const known = surveys.get(name);
        const result = known?.revision === newest.revision ? known.result : await survey(daemon, newest);
        surveys.set(name, { revision: newest.revision, result });
        atlases.push({ ...result, name, sources: inspector.sources(name), bytes: bytesOf(name) });
      } catch (error) {
        failures.push(`${name} is left out: ${(error as Error).message}`);
      }
    }
    status.textContent = failures.join("\n");
    show(atlases);
  };
  const refresh = async () => {
    if (busy) return;
    busy = true;
    while (dialog.open && shown !== state()) {
      shown = state();
      await measure();
    }
    busy = false;
  };

  find("#show-space").onclick = () => {
    shown = "";
    dialog.showModal();
    void refresh();
  };
  find("#duplicates").onclick = ({ target }) => {
    if (target instanceof HTMLAnchorElement) dialog.close();
  };
  store.watch(["project"], () => void refresh());
}
