export const backdrops = ["checks", "black", "grey", "white"] as const;

/** What the viewer remembers between visits. */
export interface Settings {
  /** Left out until it is chosen: the system's then applies. */
  theme?: "light" | "dark";
  backdrop: (typeof backdrops)[number];
  outlines: boolean;
  follow: boolean;
}

const key = "packrat-viewer";
const defaults: Settings = { backdrop: "checks", outlines: true, follow: true };

export function loadSettings(): Settings {
  try {
    return { ...defaults, ...(JSON.parse(localStorage.getItem(key) ?? "{}") as Partial<Settings>) };
  } catch {
    return defaults;
  }
}

export function saveSettings(settings: Settings): void {
  try {
    localStorage.setItem(key, JSON.stringify(settings));
  } catch {
    // A browser that refuses storage keeps the settings until the page closes.
  }
}
