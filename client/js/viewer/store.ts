import { Atlas, type Animation, type Frame } from "../src/index.js";
import { Daemon, type DaemonEvent } from "../src/live/daemon.js";
import type { Revision } from "../src/live/message.js";
import { isStill } from "../src/timing.js";
import { Art, type Variant } from "./art.js";
import { changeOf, type Change, type SourcedUpdate } from "./change.js";
import { Inspector, type Report } from "./inspect.js";
import { matcher } from "./search.js";
import { loadSettings, saveSettings, type Settings } from "./settings.js";

/**
 * What a view can watch. "project" is the connection, atlases, builds and errors; "art" the open
 * atlas's frames and pixels; "listing" what passes the search; "reveal" a request to bring the
 * selection into sight.
 */
export type Topic = "project" | "art" | "listing" | "selection" | "reveal" | "change" | "settings";

/** Says that a revision's slow encodings are on disk. Games have no use for it. */
interface Publication {
  type: "published";
  atlas: string;
  revision: string;
}

const nothing = new Atlas();

// A build that changes no revision sends no message.
const pollInterval = 5000;

/** The viewer's state. Views change it through its methods and redraw when it tells them to. */
export class Store {
  readonly daemon: Daemon;
  readonly inspector: Inspector;
  settings = loadSettings();
  /** The open atlas. While the daemon is there, only its pages are held in memory. */
  name: string | undefined;
  variant: Variant = {};
  art: Art | undefined;
  /** An atlas that the address asked for, and that the project does not have. */
  unknownAtlas: string | undefined;
  /** The selected key. It outlasts its frame, since some editors save by deleting and writing anew. */
  key: string | undefined;
  /** While a frame is edited, saves lead nowhere else. */
  editing = false;
  query = "";
  onlyChanged = false;
  /** The frames and animations that pass the search. */
  frames: readonly Frame[] = [];
  animations: readonly Animation[] = [];

  readonly #held = new Map<string, Art>();
  readonly #published = new Map<string, string>();
  readonly #changes = new Map<string, Change>();
  readonly #watchers: { topics: Topic[]; render: () => void }[] = [];
  readonly #news = new Set<Topic>();
  /** The revisions before the message in hand. */
  #revisions = new Map<string, Revision>();
  #revealDue = false;
  #preferredAnimation: string | undefined;

  constructor(url: URL) {
    this.daemon = new Daemon(url);
    this.inspector = new Inspector(this.daemon, (what) => {
      if (what === "sources") this.#list();
      this.keepOneOpen();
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

  get atlas(): Atlas {
    return this.art?.atlas ?? nothing;
  }

  /** Whether `atlas` has taken a revision. */
  get loaded(): boolean {
    return this.art?.revision !== undefined;
  }

  /** Whether the files on disk are those of the revision on show. */
  get published(): boolean {
    const newest: (Revision & { published?: boolean }) | undefined = this.daemon.atlases.get(this.name ?? "");
    if (!newest || !this.art?.current) return false;
    return newest.published !== false || this.#published.get(newest.atlas) === newest.revision;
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
    this.name = name;
    this.onlyChanged = false;
    this.key = this.unknownAtlas = undefined;
    this.#load({});
  }

  /** Shows another scale or map of the open atlas. */
  show(variant: Variant): void {
    if (variant.scale !== this.variant.scale || variant.map !== this.variant.map) this.#load(variant);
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

  /** Opens an atlas at the first frame that passes the search. */
  seek(name: string): void {
    const [first] = this.inspector.matches(name, this.query) ?? [];
    this.open(name);
    this.select(first);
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

  /** Leaves an atlas, a scale or a map that the project does not have. */
  keepOneOpen(): void {
    const { names, name, loaded } = this;
    if (!this.daemon.connected) return;
    if (name === undefined || !names.includes(name)) {
      this.open(names[0]);
      if (name !== undefined && !loaded) this.unknownAtlas = name;
      return;
    }
    const revision = this.daemon.atlases.get(name);
    if (!revision) return;
    const { variants = [] } = revision;
    const { scale, map } = this.variant;
    this.show({
      scale: variants.some((other) => !other.map && other.scale === scale) ? scale : undefined,
      map: variants.some((other) => other.map === map) ? map : undefined,
    });
  }

  #load(variant: Variant): void {
    const { name } = this;
    const id = JSON.stringify([name, variant.scale, variant.map]);
    this.variant = variant;
    this.art = name === undefined ? undefined : (this.#held.get(id) ?? new Art(this.daemon, name, variant, this.#took.bind(this)));
    if (this.art) this.#held.set(id, this.art);
    this.#release();
    this.#took();
    this.#tell("change");
  }

  /** Frees the art that is not on show, unless it could not be fetched again. */
  #release(): void {
    for (const [id, art] of this.#held) {
      if (art === this.art || (!this.daemon.connected && art.revision)) continue;
      art.dispose();
      this.#held.delete(id);
    }
  }

  #hear(event: DaemonEvent | Publication): void {
    if (event.type === "atlas" && event.previous !== event.revision) this.#note(event);
    if (event.type === "published") this.#published.set(event.atlas, event.revision);
    this.#revisions = new Map(this.daemon.atlases);
    for (const [name, { after }] of this.#changes) if (this.#revisions.get(name)?.revision !== after) this.#changes.delete(name);
    this.keepOneOpen();
    this.#release();
    this.search(this.query);
    this.#tell("project", "change");
    void this.inspector.refresh();
  }

  #note(update: SourcedUpdate): void {
    this.#published.delete(update.atlas);
    // Every frame of a new atlas is new, and marking them all would say nothing.
    if (update.previous === "") return;
    const { atlas, added, changed, removed } = update;
    const change = changeOf(update, this.#revisions.get(atlas), this.#changes.get(atlas));
    this.#changes.set(atlas, change);
    if (!this.settings.follow || this.editing || added.length + changed.length + removed.length === 0) return;
    this.open(atlas);
    const saved = [...added, ...changed].filter((key) => change.marks.has(key));
    const key = saved.find((one) => one === this.key) ?? saved[0];
    if (key === undefined) return;
    if (matcher(this.query)?.(key, this.inspector.sources(atlas)?.get(key)) === false) this.query = "";
    this.select(key);
  }

  #took(): void {
    this.#list();
    this.#tell("project", "art", "selection");
    this.#revealIfCurrent();
  }

  #revealIfCurrent(): void {
    if (!this.#revealDue || !this.art?.current) return;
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
