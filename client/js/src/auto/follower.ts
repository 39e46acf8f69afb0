// Keeps a web page on the newest outputs: in place where that is exact, and otherwise by reloading it.
import type { Holding } from "../live/evidence.js";
import { Link, type LinkUser } from "../live/link.js";
import type { Notice } from "../live/notices.js";
import { LoadedAtlas, type Built, type Plan, type Replacement } from "./atlas.js";
import { Audit } from "./audit.js";
import { repaintCanvases } from "./canvas.js";
import { Inventory, served, type Loaded } from "./inventory.js";
import { isPublished, Listing, pathOf, versionIn, type Target } from "./listing.js";
import { loads } from "./origins.js";
import { Reloader } from "./reload.js";
import { prepareReplacement } from "./sources.js";
import { repaintTextures } from "./texture.js";
import { WorkerFiles } from "./workers.js";

const retryPause = 250;
/** After so many tries the user is told what is waited for, and they become rare. */
const quietTries = 8;
const mostExhibits = 32;
/** No message tells that a daemon stays away, or has refused the game. */
const overlayInterval = 500;

export class Follower implements LinkUser {
  readonly wantsOverlay = true;
  readonly #link: Link;
  readonly #inventory = new Inventory();
  readonly #workerFiles = new WorkerFiles();
  readonly #atlases = new Map<string, LoadedAtlas>();
  readonly #reloader = new Reloader();
  readonly #audit = new Audit(() => void this.#run());
  readonly #overlayTimer = setInterval(() => {
    this.#link.refreshOverlay();
  }, overlayInterval);
  #listing: Listing | undefined;
  #notice: Notice | undefined;
  #state: "idle" | "busy" | "due" | "stopped" = "idle";
  #tries = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `address` is the one that the script tag gave, if any. */
  constructor(address: string | undefined) {
    this.#link = Link.join(address, this);
    // A message only says that it is time to look. What counts is the listing, so none can be missed.
    this.#link.daemon.subscribe(() => void this.#run());
    loads.listener = (origin) => {
      if (!origin || this.#listing?.named(origin.url).length !== 0) void this.#run();
    };
  }

  notices(): Notice[] {
    return this.#notice ? [this.#notice] : [];
  }

  /** Any picture of the game may be a page. Asking for one on another origin could put an error in the console. */
  holdings(): Holding[] {
    const loaded = (kind: RegExp) => [...loads.origins.values()].filter(({ url, answered }) => answered && kind.test(pathOf(url)));
    const pictures = loaded(/\.(png|webp|jpg|ktx2?)$/);
    const known = pictures.filter((origin) => this.#inventory.has(origin));
    // If a worker has loaded the pages, their data may be all that there is to show.
    const data = known.length === 0 && loads.unwatchedSince < Infinity ? loaded(/\.(json|atlas|xml)$/) : [];
    const own = [...pictures, ...data].filter(({ url }) => url.startsWith(`${location.origin}/`));
    return [...new Set([...known, ...own])].slice(0, mostExhibits).map(({ url }) => ({ name: this.#listing?.atlasAt(url), pages: [url] }));
  }

  stop(): void {
    this.#state = "stopped";
    clearTimeout(this.#timer);
    clearInterval(this.#overlayTimer);
    loads.listener = undefined;
    this.#audit.stop();
    this.#link.leave(this);
  }

  /** Looks one time after another, and always once more after the last call. */
  async #run(): Promise<void> {
    if (this.#state === "busy") this.#state = "due";
    if (this.#state !== "idle" || !this.#link.daemon.connected) return;
    this.#state = "busy";
    clearTimeout(this.#timer);
    announce("packrat:busy", {});
    const isSettled = await this.#look().catch((error: unknown) => {
      if (this.#tries === quietTries) console.warn("packrat: cannot reload, still trying:", error);
      return false;
    });
    if (this.#is("stopped")) return;
    const isDue = this.#is("due");
    this.#state = "idle";
    this.#tries = isSettled ? 0 : this.#tries + 1;
    this.#link.refreshOverlay();
    if (isDue) void this.#run();
    else if (!isSettled) this.#timer = setTimeout(() => void this.#run(), this.#tries > quietTries ? 8 * retryPause : retryPause);
  }

  #is(state: "due" | "stopped"): boolean {
    return this.#state === state;
  }

  /** Reports whether there is nothing to do until something happens. */
  async #look(): Promise<boolean> {
    const { daemon } = this.#link;
    const listing = (this.#listing = await Listing.fetch(daemon));
    this.#reloader.observe(listing.state);
    do await this.#inventory.update(listing);
    while (await this.#workerFiles.find(listing, this.#inventory.files));
    const plan = await this.#plan(listing);
    if (!(await daemon.vouch(plan.length > 0))) return true;
    if (typeof plan !== "string") this.#notice = undefined;
    if (plan.length === 0) {
      if (this.#audit.isDone && !this.#is("due")) announce("packrat:current", {});
      return !this.#inventory.isUnsettled;
    }
    const reason = typeof plan === "string" ? plan : await this.#replace(plan).catch((error: unknown) => String(error));
    return reason === undefined ? !this.#inventory.isUnsettled : this.#reload(listing, reason);
  }

  async #plan(listing: Listing): Promise<Plan> {
    const { files } = this.#inventory;
    const { fault } = this.#audit;
    if (fault) return fault;
    const outdated = files.find((file) => file.outdated);
    if (outdated) return `${outdated.output.path} is newer than what the game loaded`;
    const assets = listing.targets.flatMap(({ kind, outputs }) => (kind === "index" ? [] : outputs));
    const unwatched = assets.find(({ written }) => written > loads.unwatchedSince);
    if (unwatched) return `a worker may have loaded ${unwatched.path}`;

    const replacements: Replacement[] = [];
    const idOf = ({ kind, name }: Target) => `${kind ?? ""}:${name}`;
    for (const [id, target] of new Map(files.map(({ target }) => [idOf(target), target]))) {
      const own = files.filter((file) => idOf(file.target) === id);
      const plan = await this.#planTarget(listing.target(target), own, listing.time);
      if (typeof plan === "string") return `${target.name}: ${plan}`;
      replacements.push(...plan);
    }
    return replacements;
  }

  async #planTarget(target: Target | undefined, files: Loaded[], time: number): Promise<Plan> {
    // A daemon that has started with a broken config lists nothing. An index changes only with what it lists.
    if (target ? target.kind === "index" : this.#link.daemon.errors.length > 0) return [];
    const changed = () => files.find(({ output }) => versionIn(target, output)?.hash !== output.hash);
    if (target?.revision && isPublished(target) && !this.#atlases.has(target.name) && !changed()) {
      this.#atlases.set(target.name, new LoadedAtlas(this.#link.daemon, target as Built));
    }
    const atlas = target?.revision && this.#atlases.get(target.name);
    if (atlas) return atlas.plan(target as Built, files, time);
    const file = changed();
    return file ? `${file.output.path} changed` : [];
  }

  /** Puts all of the pages in place between two of the game's frames. */
  async #replace(replacements: Replacement[]): Promise<undefined> {
    const commits = await Promise.all(replacements.map(async (page) => prepareReplacement(page.origin, await page.make())));
    if (this.#is("stopped")) return;
    for (const commit of commits) commit();
    for (const { origin, content } of replacements) {
      origin.content = content;
      repaintCanvases(origin);
      repaintTextures(origin);
    }
    void this.#audit.expect().then(() => this.#run());
    announce("packrat:update", { pages: replacements.map(({ origin }) => origin.url) });
  }

  /** Reloads once the new page is sure to get the newest files. Reports whether there is no need to try again. */
  async #reload(listing: Listing, reason: string): Promise<boolean> {
    const { files } = this.#inventory;
    const awaited = loads.unwatchedSince < Infinity ? listing.targets : files.flatMap(({ target }) => listing.target(target) ?? []);
    if (!awaited.every(isPublished)) return true;
    const isBehind = async ({ origin, target, output, outdated }: Loaded) => {
      const now = versionIn(listing.target(target), output);
      if (!now || (now.hash === output.hash && !outdated)) return false;
      return (await served(origin, listing.named(origin.url))).length === 0;
    };
    const lags = await Promise.all(files.map(isBehind));
    const behind = files.find((_, i) => lags[i]);
    if (behind) {
      const message = `The game's server does not have the newest ${behind.output.path}. Serve the output folder itself, or copy it again.`;
      if (this.#tries >= quietTries) this.#notice = { kind: "stranger", place: pathOf(behind.origin.url), message };
      return false;
    }
    // A newer save will be looked at first.
    if (this.#state !== "busy" || this.#reloader.reload(listing.state, reason)) return true;
    const message = `Reloading has not helped: ${reason}. A cache or a service worker may hold old files.`;
    this.#notice = { kind: "stranger", place: "page", message };
    return true;
  }
}

function announce(type: string, detail: object): void {
  dispatchEvent(new CustomEvent(type, { detail }));
}
