import { element, find } from "./dom.js";
import type { Stage } from "./stage.js";
import type { Store } from "./store.js";

/** The keys as `KeyboardEvent.key` spells them, what they do, and how. With two, the first goes back. */
type Shortcut = [keys: string[], meaning: string, run?: (way: 1 | -1) => void];

const aliases: Partial<Record<string, string>> = { "=": "+", _: "-", " ": "P" };

function shortcuts(store: Store, stage: Stage): Shortcut[] {
  const press = (selector: string) => () => {
    find(selector).click();
  };
  const search = find("#search", HTMLInputElement);
  const startSearch = () => {
    search.focus();
    search.select();
  };
  const turnAtlas = (way: number) => {
    const { names } = store;
    store.open(names.at((names.indexOf(store.name ?? "") + way) % names.length));
  };
  const escape = () => {
    if (store.filtered) store.search("", false);
    else if (document.activeElement !== search) store.select(undefined);
    if (document.activeElement === search) find("#pages").focus();
  };
  return [
    [["/"], "Search", startSearch],
    [["Escape"], "Clear the search, then the selection", escape],
    [["[", "]"], "Previous or next atlas", turnAtlas],
    [[",", "."], "Previous or next frame", store.step.bind(store)],
    [["Arrows"], "Select the neighbouring frame"],
    [["Shift + arrows"], "Pan"],
    [["-", "+"], "Zoom out or in", stage.zoom.bind(stage)],
    [["0"], "Actual size", press("#zoom")],
    [["F"], "Fit every page", press("#fit")],
    [["Z"], "Zoom to the selected frame", stage.zoomToSelection.bind(stage)],
    [["PageUp", "PageDown"], "Previous or next page", stage.turnPage.bind(stage)],
    [["C"], "List only what just changed", press("#only-changed")],
    [["E"], "Edit the pivot or nine-slice", press("#edit")],
    [["V"], "Compare versions of the frame", press("#compare")],
    [["U"], "What takes the space", press("#show-space")],
    [["S"], "Follow saves", press("#follow")],
    [["P"], "Pause or play animations", press("#pause")],
    [["O"], "Outlines", press("#outlines")],
    [["B"], "Backdrop", press("#backdrop")],
    [["T"], "Light or dark theme", press("#theme")],
    [["?"], "This list", press("#show-keys")],
  ];
}

/** Binds the keyboard, and fills the dialog that lists the bindings. */
export function bindShortcuts(store: Store, stage: Stage): void {
  const table = shortcuts(store, stage);
  const dialog = find("#keys", HTMLDialogElement);
  for (const [keys, meaning] of table) {
    find("#keys dl").append(element("dt", "", ...keys.map((key) => element("kbd", "", key))), element("dd", "", meaning));
  }
  find("#show-keys").onclick = () => {
    dialog.showModal();
  };

  addEventListener("keydown", (event) => {
    const { target } = event;
    // Some layouts type [ and ] with AltGr, which Windows reports as Ctrl and Alt, or with Option.
    const symbol = /^[^\w\s]$/.test(event.key) && event.altKey;
    if (event.defaultPrevented || document.querySelector("dialog[open]") || event.metaKey || ((event.ctrlKey || event.altKey) && !symbol)) return;
    if ((target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && event.key !== "Escape") return;
    // Elsewhere these keys scroll a panel or press a button.
    const onStage = target === document.body || target === find("#pages");
    if (event.key === " " && !onStage) return;
    if (/^(Arrow|Page)/.test(event.key) && !onStage && !(target instanceof HTMLButtonElement)) return;

    const key = aliases[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const [keys, , run] = table.find(([bound]) => bound.includes(key)) ?? [];
    run?.(keys?.[0] === key ? -1 : 1);
    if (run !== undefined || stage.arrow(event)) event.preventDefault();
  });
}
