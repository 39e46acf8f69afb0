import { Atlas, hotReload, type Animation, type Frame, type HotReload } from "../src/index.js";
import { Daemon, type DaemonEvent } from "../src/live/daemon.js";
import type { Update } from "../src/live/message.js";
import { isStill } from "../src/timing.js";
import { Inspector, type Report } from "./inspect.js";
import { matcher } from "./search.js";
import { loadSettings, saveSettings, type Settings } from "./settings.js";

/**
 * What a view can watch. "project" is the connection, atlases, builds and errors; "art" the open
 * atlas's frames and pixels; "listing" what passes the search; "reveal" a request to bring the
 * selection into sight.
 */
export type Topic = "project" | "art" | "listing" | "selection" | "reveal" | "change" | "settings";

/** What the last save did to an atlas. */
export interface Change {
  time: Date;
  marks: ReadonlyMap<string, "added" | "changed">;
  moved: number;
  removed: string[];
}

// A build that changes no revision sends no message.
const pollInterval = 5000;

/** The viewer's state. Views change it through its methods and redraw when it tells them to. */
export class Store {
  readonly daemon: Daemon;
  readonly inspector: Inspector;
  settings = loadSettings();
  /** The open atlas. Only its pages are held in memory. */
  name: string | undefined;
  atlas = new Atlas();
  /** Whether `atlas` has taken a revision. */
  loaded = false;
  /** The selected key. It outlasts its frame, since some editors save by deleting and writing anew. */
  key: string | undefined;
  query = "";
  onlyChanged = false;
  /** The frames and animations that pass the search. */
  frames: readonly Frame[] = [];
  animations: readonly Animation[] = [];

  readonly #url: URL;
  readonly #changes = new Map<string, Change>();
  readonly #watchers: { topics: Topic[]; render: () => void }[] = [];
  readonly #news = new Set<Topic>();
  #reload: HotReload | undefined;
  #revision: string | undefined;
  #revealDue = false;
  #preferredAnimation: string | undefined;

  constructor(url: URL) {
    this.#url = url;
    this.daemon = new Daemon(url);
    this.inspector = new Inspector(this.daemon, (what) => {
      if (what === "sources") this.#list();
      this.#keepOneOpen();
      this.#tell("project");
    });
    this.daemon.subscribe((event) => {
      this.#hear(event);
    });
    const refresh = () => {
      if (!document.hidden) void this.inspector.refresh();
    };
    addEventListener("focus", refresh);
    document.addEventListener("visibilitychange", refresh);
    setInterval(refresh, pollInterval);
  }

  /** Calls `render` now, and once after each batch of news on `topics`. */
  watch(topics: Topic[], render: () => void): void {
    this.#watchers.push({ topics, render });
    render();
  }

  /** Every atlas, including those that have never built. */
  get names(): string[] {
    const failing = this.daemon.errors.flatMap(({ atlas }) => atlas || []);
    return [...new Set([...this.daemon.atlases.keys(), ...failing])].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  }

  get selected(): Frame | undefined {
    return this.key === undefined ? undefined : this.atlas.frame(this.key);
  }

  /** An animation that shows the selected frame. */
  get selectedAnimation(): Animation | undefined {
    const frame = this.selected;
    if (!frame) return undefined;
    const shows = (animation?: Animation) => animation && !isStill(animation) && animation.frames.includes(frame.key);
    const likely = [this.#preferredAnimation ?? frame.name, frame.name].map((name) => this.atlas.animation(name));
    return likely.find(shows) ?? this.atlas.manifest.animations.find(shows);
  }

  get filtered(): boolean {
    return this.onlyChanged || this.query.trim() !== "";
  }

  report(name = this.name): Report | undefined {
    return this.inspector.overview.atlases.find((report) => report.name === name);
  }

  change(name = this.name): Change | undefined {
    return name === undefined ? undefined : this.#changes.get(name);
  }

  open(name: string | undefined): void {
    if (name === this.name) return;
    const [oldAtlas, oldReload] = [this.atlas, this.#reload];
    this.name = name;
    this.atlas = new Atlas();
    this.loaded = this.onlyChanged = false;
    this.key = this.#revision = this.#reload = undefined;
    if (name !== undefined) {
      const onUpdate = ({ revision }: { revision: string }) => {
        this.#took(revision);
      };
      this.#reload = hotReload({ [name]: this.atlas }, { url: this.#url, overlay: false, onUpdate });
    }
    // Stopping last keeps the connection that the two share.
    oldReload?.stop();
    oldAtlas.dispose();
    this.#list();
    this.#tell("project", "art", "selection", "change");
  }

  /** Selects a frame, which may still be on its way from the daemon. */
  select(key: string | undefined, { animation = this.#preferredAnimation, reveal = true } = {}): void {
    this.key = key;
    this.#preferredAnimation = animation;
    this.#revealDue = reveal;
    this.#tell("selection");
    if (reveal && this.selected) this.#tell("reveal");
    this.#revealIfCurrent();
  }

  /** Moves the selection along the listed frames, around the ends. */
  step(by: 1 | -1): void {
    const at = this.frames.findIndex(({ key }) => key === this.key);
    const next = this.frames.at(at < 0 ? Math.min(by, 0) : (at + by) % this.frames.length);
    if (next) this.select(next.key);
  }

  search(query: string, onlyChanged = this.onlyChanged): void {
    this.query = query;
    this.onlyChanged = onlyChanged && Boolean(this.change()?.marks.size);
    this.#list();
  }

  set(settings: Partial<Settings>): void {
    this.settings = { ...this.settings, ...settings };
    saveSettings(this.settings);
    this.#tell("settings");
  }

  #hear(event: DaemonEvent): void {
    if (event.type === "atlas" && event.previous !== event.revision) this.#note(event);
    if (event.type === "removed") this.#changes.delete(event.atlas);
    if (event.type === "offline") this.#changes.clear();
    this.#keepOneOpen();
    this.search(this.query);
    this.#tell("project", "change");
    void this.inspector.refresh();
  }

  #note({ atlas, previous, added, changed, moved, removed }: Update): void {
    // Every frame of a new atlas is new, and marking them all would say nothing.
    if (previous === "") return;
    const marks = new Map<string, "added" | "changed">();
    for (const key of changed) marks.set(key, "changed");
    for (const key of added) marks.set(key, "added");
    this.#changes.set(atlas, { time: new Date(), marks, moved: moved.length, removed });
    if (!this.settings.follow || marks.size + removed.length === 0) return;
    this.open(atlas);
    if (marks.size > 0) this.select(this.key !== undefined && marks.has(this.key) ? this.key : (added[0] ?? changed[0]));
  }

  #keepOneOpen(): void {
    const { names } = this;
    if (this.daemon.connected && (this.name === undefined || !names.includes(this.name))) this.open(names[0]);
  }

  #took(revision: string): void {
    this.#revision = revision;
    this.loaded = true;
    this.#list();
    this.#tell("art", "selection");
    this.#revealIfCurrent();
  }

  #revealIfCurrent(): void {
    const newest = this.daemon.atlases.get(this.name ?? "")?.revision;
    if (!this.#revealDue || !this.loaded || this.#revision !== newest) return;
    this.#revealDue = false;
    this.#tell("reveal");
  }

  #list(): void {
    const { frames, animations } = this.atlas.manifest;
    const matches = matcher(this.query);
    const sources = this.inspector.sources(this.name);
    const marks = this.onlyChanged ? this.change()?.marks : undefined;
    const passes = (key: string, name?: string) => (marks?.has(key) ?? true) && (matches?.(key, name, sources?.get(key)) ?? true);
    this.frames = this.filtered ? frames.filter(({ key }) => passes(key)) : frames;
    this.animations = animations.filter((a) => !isStill(a) && a.frames.some((key) => passes(key, a.name)));
    this.#tell("listing");
  }

  #tell(...topics: Topic[]): void {
    if (this.#news.size === 0) {
      queueMicrotask(() => {
        const news = new Set(this.#news);
        this.#news.clear();
        for (const watcher of this.#watchers) if (watcher.topics.some((topic) => news.has(topic))) watcher.render();
      });
    }
    for (const topic of topics) this.#news.add(topic);
  }
}
