import { find } from "./dom.js";
import { backdrops } from "./settings.js";
import type { Store } from "./store.js";

const exampleAtlases = ["hero", "world", "ui"];

/** Other projects may well use those names, so the files must be the example's too. */
function hasExampleArt({ inspector }: Store): boolean {
  return exampleAtlases.every((name) => inspector.sources(name)?.values().next().value?.startsWith("examples/art/"));
}

/** Shows the project's name and the state of the connection, in the header and the tab's title. */
export function showHeader(store: Store): void {
  const { daemon, inspector } = store;
  const connection = find("#connection");
  const example = find("#example", HTMLAnchorElement);
  example.href = daemon.resolve("/example/").href;

  store.watch(["project"], () => {
    const { project, version } = inspector.overview;
    const failing = daemon.errors.length > 0;
    const [state, label] = !daemon.connected
      ? ["offline", project ? "Offline: waiting for packrat serve" : "Connecting"]
      : failing
        ? ["failing", "Build failed"]
        : ["live", "Live"];
    connection.className = state;
    if (connection.textContent !== label) connection.textContent = label;
    find("#project").textContent = project;
    find("h1").title = `packrat ${version}`;
    document.title = `${failing ? "⚠ " : ""}${project ? `${project} · ` : ""}packrat`;
    example.hidden = !hasExampleArt(store);
  });
}

/** Wires up the buttons that change settings, and applies the theme. */
export function showSettings(store: Store): void {
  const systemLight = matchMedia("(prefers-color-scheme: light)");
  const theme = () => store.settings.theme ?? (systemLight.matches ? "light" : "dark");
  systemLight.onchange = () => {
    store.set({});
  };
  find("#theme").onclick = () => {
    store.set({ theme: theme() === "dark" ? "light" : "dark" });
  };
  find("#backdrop").onclick = () => {
    store.set({ backdrop: backdrops[backdrops.indexOf(store.settings.backdrop) + 1] ?? "checks" });
  };
  const switches = ["outlines", "follow"] as const;
  for (const name of switches) {
    find(`#${name}`).onclick = () => {
      store.set({ [name]: !store.settings[name] });
    };
  }
  store.watch(["settings"], () => {
    Object.assign(document.documentElement.dataset, { theme: theme(), backdrop: store.settings.backdrop });
    find("#theme").textContent = theme() === "dark" ? "Light" : "Dark";
    for (const name of switches) find(`#${name}`).ariaPressed = String(store.settings[name]);
  });
}
