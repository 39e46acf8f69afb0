import type { Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import { allPictures, context, fetchManifest, free, toCanvas, type Picture } from "../picture.js";
import type { Daemon, DaemonEvent } from "./daemon.js";
import type { Holding } from "./evidence.js";
import { matchAtlas, words } from "./match.js";
import type { Revision, Update } from "./message.js";
import { mapOf, planPages, sheetOf, type PagePlan } from "./plan.js";
import type { PageChange, Target } from "./target.js";

/** What the target shows. */
interface Held {
  revision: Revision;
  manifest: Manifest;
  map: string | undefined;
  pages: Picture[];
  mapPages: Picture[];
}

const longestTrail = 64;
const quietFailures = 3;

/** Keeps one target on the daemon's newest revision. One fetch runs at a time, so none lands out of order. */
export class Follower {
  readonly #daemon: Daemon;
  readonly #target: Target;
  readonly #onUpdate: (revision: Revision) => void;
  readonly #stopping = new AbortController();
  readonly #unsubscribe: () => void;
  /** Frame keys by manifest URL, while the atlas has no name. */
  readonly #keys = new Map<string, string[]>();
  #name: string | undefined;
  /** The project among whose atlases the name was found. */
  #project: string | undefined;
  #held: Held | undefined;
  #trail: Update[] = [];
  #due = false;
  #busy = false;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(daemon: Daemon, target: Target, onUpdate: (revision: Revision) => void) {
    this.#daemon = daemon;
    this.#target = target;
    this.#onUpdate = onUpdate;
    this.#unsubscribe = daemon.subscribe((event) => {
      this.#hear(event);
    });
    void this.#run();
  }

  /** Whether the game has let go of the atlas. */
  get unloaded(): boolean {
    return !this.#target.alive();
  }

  /** The atlas's name in packrat.toml, once it is known. */
  get name(): string | undefined {
    return this.#name;
  }

  get holding(): Holding {
    const { name, pages } = this.#target.identity;
    return { name: name ?? this.#name, pages };
  }

  get #active(): boolean {
    return !this.#stopping.signal.aborted && !this.unloaded;
  }

  /** Reports whether the game loaded frames that may be of an atlas which the daemon does not list, or with no `atlas`, any frames. */
  mayShow(atlas: string | undefined): boolean {
    const { name, hints, keys } = this.#target.identity;
    return keys.length > 0 && (atlas === undefined || (name === undefined ? hints.flatMap(words) : [name]).includes(atlas));
  }

  /** Lists nothing until the target has taken a revision, which may bring what the game's files lacked. */
  missing(): Missing[] {
    return this.#held && this.#active ? this.#target.missing() : [];
  }

  /** Returns the atlas's name, looking for it among the daemon's atlases if it is not known. */
  async identify(): Promise<string | undefined> {
    const { project } = this.#daemon;
    if (this.#name === undefined || project !== this.#project) this.#name = await this.#match();
    this.#project = project;
    return this.#name;
  }

  stop(): void {
    this.#stopping.abort();
    this.#unsubscribe();
    clearTimeout(this.#timer);
    this.#held = undefined;
  }

  #hear(event: DaemonEvent): void {
    if (event.type === "atlas" && event.atlas === this.#name) {
      this.#trail = [...this.#trail.slice(-longestTrail), event];
    }
    if (event.type === "atlas" || event.type === "hello") void this.#run();
  }

  async #run(): Promise<void> {
    this.#due = true;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    try {
      while (this.#due && this.#active && this.#daemon.connected) {
        this.#due = false;
        await this.#catchUp();
      }
      this.#failures = 0;
    } catch (error) {
      this.#recover(error);
    } finally {
      this.#busy = false;
    }
  }

  // The usual cause is a blob that a newer revision pushed out, which is not worth a word.
  #recover(error: unknown): void {
    if (!this.#active) return;
    this.#trail = [];
    if (++this.#failures === quietFailures + 1) console.warn("packrat: cannot reload, still trying:", error);
    const delay = this.#failures === 1 ? 0 : Math.min(25 * 2 ** this.#failures, 5000);
    this.#timer = setTimeout(() => void this.#daemon.resync().then(() => this.#run()), delay);
  }

  // A game may hold atlases that packrat did not make. They must not cost every manifest at every save.
  async #match(): Promise<string | undefined> {
    const daemon = this.#daemon;
    const known = this.#keys;
    const current = new Map([...daemon.atlases].map(([name, { manifest }]) => [name, manifest]));
    const urls = new Set(current.values());
    for (const url of known.keys()) if (!urls.has(url)) known.delete(url);
    const { keysIn = ({ frames }: Manifest) => frames.map(({ key }) => key) } = this.#target.identity;
    const name = await matchAtlas(this.#target.identity, [...current.keys()], async (candidate) => {
      const url = current.get(candidate) ?? "";
      const init = { signal: this.#stopping.signal };
      const keys = known.get(url) ?? keysIn(await fetchManifest(daemon.resolve(url), init));
      known.set(url, keys);
      return keys;
    });
    if (name !== undefined) known.clear();
    return name;
  }

  async #catchUp(): Promise<void> {
    const daemon = this.#daemon;
    const target = this.#target;
    const init = { signal: this.#stopping.signal };
    const { project } = daemon;
    await this.identify();

    const held = this.#held;
    const wanted = this.#name === undefined ? undefined : daemon.atlases.get(this.#name);
    const trail = this.#trail;
    this.#trail = [];
    if (!wanted || wanted.revision === held?.revision.revision) return;
    if (project !== daemon.project || !(await daemon.vouch(held !== undefined))) return;

    const pick = (revision: Revision) => sheetOf(revision, target.scale);
    const manifest =
      held && pick(held.revision).manifest === pick(wanted).manifest
        ? held.manifest
        : await fetchManifest(daemon.resolve(pick(wanted).manifest), init);
    const map = target.chooseMap?.(wanted.variants?.flatMap((variant) => variant.map ?? []) ?? []);
    const pickMap = (revision: Revision) => mapOf(revision, manifest.scale ?? 1, map);

    // Raw pixels would not survive the canvas that patches are drawn on.
    const decoding = target.decoding(manifest);
    const steps = decoding === "raw" ? [] : trail;
    const base = held && target.decoding(held.manifest) === decoding ? held : undefined;
    const plans = planPages(pick, base?.revision, steps, wanted);
    const mapPlans = planPages(pickMap, base?.map === map ? base?.revision : undefined, steps, wanted);
    const urls = [...plans, ...mapPlans].flatMap((plan) => ("url" in plan ? plan.url : plan.patches.map((p) => p.url)));
    const pictures = await allPictures(urls.map((url) => daemon.picture(url, decoding, init)));
    if (!this.#active) {
      pictures.forEach(free);
      return;
    }

    const arrived = pictures.values();
    const build = (plan: PagePlan, page: Picture | undefined) => buildPage(plan, page, arrived, decoding !== "raw");
    const pages = plans.map((plan, i) => build(plan, held?.pages[i]));
    const mapPages = mapPlans.map((plan, i) => build(plan, held?.mapPages[i]));
    const picturesOf = (changes: PageChange[]) => changes.map(({ picture }) => picture);
    this.#held = { revision: wanted, manifest, map, pages: picturesOf(pages), mapPages: picturesOf(mapPages) };
    try {
      target.apply({ manifest, previous: held?.manifest, pages, mapPages });
      this.#onUpdate(wanted);
    } catch (error) {
      // Fetching again would not cure this.
      reportError(error);
    }
    for (const { patches } of [...pages, ...mapPages]) for (const { picture } of patches) free(picture);
  }
}

/** Carries out a plan with the pictures fetched for it, which `arrived` yields in order. */
function buildPage(
  plan: PagePlan,
  held: Picture | undefined,
  arrived: Iterator<Picture, undefined>,
  patchable: boolean,
): PageChange {
  const take = (picture = arrived.next().value) => {
    if (!picture) throw new Error("a page is missing from the plan");
    return picture;
  };
  if ("url" in plan) return { picture: patchable ? toCanvas(take()) : take(), replaced: true, patches: [] };

  const page = take(held);
  const patches = plan.patches.map(({ x, y }) => ({ x, y, picture: take() }));
  for (const { x, y, picture } of patches) {
    // Drawing on cleared pixels copies exactly, however translucent the patch is.
    const ctx = context(toCanvas(page));
    ctx.clearRect(x, y, picture.width, picture.height);
    ctx.drawImage(picture, x, y);
  }
  return { picture: page, replaced: false, patches };
}
