// src/manifest.ts
function uprightSize({ frame, rotated }) {
  return rotated ? { width: frame.height, height: frame.width } : { width: frame.width, height: frame.height };
}
function checkManifest(json, file) {
  const fail = (cause) => new Error(`${file}: ${cause}`);
  const head = json ?? {};
  if (head.format !== "packrat") {
    throw fail(`not a packrat manifest; list "packrat" in the atlas's formats and load its atlas.json`);
  }
  if (head.version !== 1) {
    throw fail(`manifest version ${String(head.version)} is not supported; update @packrat/client`);
  }
  for (const list of ["pages", "frames", "animations"]) {
    if (!Array.isArray(head[list])) throw fail(`"${list}" is not a list; run packrat build again`);
  }
  const manifest = json;
  for (const frame of manifest.frames) {
    if (!frame?.frame || !frame.source || !frame.offset || !manifest.pages[frame.page ?? -1]) {
      throw fail(`frame "${String(frame?.key)}" lacks its page or rectangle; run packrat build again`);
    }
  }
  return manifest;
}

// src/picture.ts
function shown(url) {
  return url.href.replace(/[?#].*/, "");
}
async function request(url, init) {
  const response = await fetch(url, init).catch((cause) => {
    throw new Error(`${shown(url)}: no answer; check that its server runs and allows this origin`, { cause });
  });
  if (!response.ok) throw new Error(`${shown(url)}: HTTP ${String(response.status)}; check the address`);
  return response;
}
async function fetchManifest(url, init) {
  const response = await request(url, init);
  const json = await response.json().catch((cause) => {
    throw new Error(`${shown(url)}: not JSON; check the address and run packrat build`, { cause });
  });
  return checkManifest(json, shown(url));
}
async function fetchPicture(url, decoding, init) {
  const blob = await (await request(url, init)).blob();
  const premultiplyAlpha = decoding === "raw" ? "none" : "premultiply";
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha }).catch((cause) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return decoding === "restore" ? restore(bitmap) : bitmap;
}
function restore(bitmap) {
  const canvas = toCanvas(bitmap);
  const image = context(canvas).getImageData(0, 0, canvas.width, canvas.height);
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    const alpha = data[i + 3] ?? 0;
    if (alpha === 0 || alpha === 255) continue;
    for (let c = i; c < i + 3; c++) data[c] = (data[c] ?? 0) * 255 / alpha;
  }
  context(canvas).putImageData(image, 0, 0);
  return canvas;
}
function createCanvas({ width, height }) {
  if (typeof document === "undefined") return new OffscreenCanvas(width, height);
  return Object.assign(document.createElement("canvas"), { width, height });
}
function context(canvas) {
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("the browser has no memory for another canvas; lower the atlas's max_size");
  return ctx;
}
function toCanvas(picture) {
  if ("getContext" in picture) return picture;
  const canvas = createCanvas(picture);
  context(canvas).drawImage(picture, 0, 0);
  picture.close();
  return canvas;
}
function free(picture) {
  if ("close" in picture) picture.close();
  else picture.width = picture.height = 0;
}
async function allPictures(loads) {
  const results = await Promise.allSettled(loads);
  const pictures = results.flatMap((result) => result.status === "fulfilled" ? [result.value] : []);
  const failure = results.find((result) => result.status === "rejected");
  if (!failure) return pictures;
  pictures.forEach(free);
  throw failure.reason;
}

// src/timing.ts
var defaultFPS = 12;
function frameDurations(animation) {
  const usual = 1e3 / (animation.fps ?? defaultFPS);
  return animation.frames.map((_, i) => animation.durations?.[i] ?? usual);
}
function timeline(animation) {
  const { durations, frames, fps = defaultFPS } = animation;
  let sum = 0;
  const ends = durations ? frameDurations(animation).map((ms) => sum += ms) : frames.map((_, i) => (i + 1) * 1e3 / fps);
  return { animation, ends };
}
function keyAt(timelines, name, ms) {
  let left = Number.isFinite(ms) ? Math.max(ms, 0) : 0;
  const start = /* @__PURE__ */ new Map();
  let played = 0;
  for (let line = timelines.get(name); line; ) {
    const { animation, ends } = line;
    const before = start.get(line);
    if (before !== void 0) {
      if (played === before) return animation.frames.at(-1);
      left %= played - before;
      start.clear();
    }
    start.set(line, played);
    const total = ends.at(-1) ?? 0;
    if (animation.loop !== false && total > 0) left %= total;
    if (left < total) return animation.frames[ends.findIndex((end) => left < end)];
    line = animation.next === void 0 ? void 0 : timelines.get(animation.next);
    if (!line) return animation.frames.at(-1);
    left -= total;
    played += total;
  }
  return void 0;
}

// src/atlas.ts
var noFrames = { format: "packrat", version: 1, pages: [], frames: [], animations: [] };
var Atlas = class {
  /** Where the manifest came from. */
  url;
  #manifest = noFrames;
  #pages = [];
  #frames = /* @__PURE__ */ new Map();
  #timelines = /* @__PURE__ */ new Map();
  #listeners = /* @__PURE__ */ new Set();
  #disposed = false;
  /** The atlas owns `pages` from here on. With no arguments it is empty, for `hotReload` to fill. */
  constructor(manifest = noFrames, pages = [], url) {
    this.url = url;
    this.replace(manifest, pages, []);
  }
  get manifest() {
    return this.#manifest;
  }
  /** One picture for each of the manifest's pages, valid until the next change. */
  get pages() {
    return this.#pages;
  }
  /** Page pixels for each pixel of the source art. */
  get scale() {
    return this.#manifest.scale ?? 1;
  }
  get disposed() {
    return this.#disposed;
  }
  frame(key) {
    return this.#frames.get(key);
  }
  animation(name) {
    return this.#timelines.get(name)?.animation;
  }
  /** Returns the frame that shows `ms` after an animation began, following `loop` and `next`. */
  frameAt(animation, ms) {
    const key = keyAt(this.#timelines, animation, ms);
    return key === void 0 ? void 0 : this.frame(key);
  }
  /** Returns a frame's rectangle on its page, in pixels. */
  rect(key) {
    return this.frame(key)?.frame;
  }
  uv(key) {
    const frame = this.frame(key);
    const page = frame && this.#manifest.pages[frame.page];
    if (!page) return void 0;
    const { x, y, width, height } = frame.frame;
    return {
      page: frame.page,
      u0: x / page.width,
      v0: y / page.height,
      u1: (x + width) / page.width,
      v1: (y + height) / page.height,
      rotated: frame.rotated
    };
  }
  /**
   * Draws a frame as its source looked, at the size of the source art, with its pivot (or else
   * its top left corner) at x, y. Returns false, having drawn nothing, if there is no such frame.
   */
  draw(ctx, which, x, y, { scale = 1, angle = 0, flipX = false, flipY = false } = {}) {
    const frame = which === void 0 ? void 0 : this.frame(typeof which === "string" ? which : which.key);
    const page = frame && this.#pages[frame.page];
    if (!page) return false;
    const { frame: r, source, offset, pivot } = frame;
    const k = scale / this.scale;
    const left = offset.x - (pivot?.x ?? Number(flipX)) * source.width;
    const top = offset.y - (pivot?.y ?? Number(flipY)) * source.height;
    if (!frame.rotated && angle === 0 && !flipX && !flipY && k > 0) {
      ctx.drawImage(page, r.x, r.y, r.width, r.height, x + left * k, y + top * k, r.width * k, r.height * k);
      return true;
    }
    ctx.save();
    ctx.translate(x, y);
    ctx.rotate(angle);
    ctx.scale(flipX ? -k : k, flipY ? -k : k);
    if (frame.rotated) ctx.transform(0, -1, 1, 0, left, top + uprightSize(frame).height);
    else ctx.translate(left, top);
    ctx.drawImage(page, r.x, r.y, r.width, r.height, 0, 0, r.width, r.height);
    ctx.restore();
    return true;
  }
  /** Calls `listener` after each change, until the returned function is called. */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
  /** Frees the pages. The atlas is empty from here on, and no longer reloads. */
  dispose() {
    this.#listeners.clear();
    this.replace(noFrames, [], []);
    this.#disposed = true;
  }
  /**
   * Swaps frames and pixels in one step, and frees the pages that are no longer used.
   * @internal
   */
  replace(manifest, pages, regions) {
    const frames = manifest !== this.#manifest;
    if (frames) {
      this.#manifest = manifest;
      this.#frames = new Map(manifest.frames.map((frame) => [frame.key, frame]));
      this.#timelines = new Map(manifest.animations.map((animation) => [animation.name, timeline(animation)]));
    }
    for (const page of this.#pages) if (!pages.includes(page)) free(page);
    this.#pages = pages;
    for (const listener of [...this.#listeners]) {
      try {
        listener({ frames, regions });
      } catch (error) {
        reportError(error);
      }
    }
  }
};
async function loadAtlas(url, { scale = 1, signal } = {}) {
  const base = typeof document === "undefined" ? globalThis.location?.href : document.baseURI;
  const address = new URL(url, base);
  if (scale !== 1) address.pathname = address.pathname.replace(/(\.[^./]*)?$/, `@${String(scale)}x$1`);
  const init = { signal: signal ?? null };
  const manifest = await fetchManifest(address, init);
  const pages = await allPictures(
    manifest.pages.map(({ image }) => {
      const page = new URL(image.split("/").map(encodeURIComponent).join("/").replaceAll("%40", "@"), address);
      page.search = address.search;
      return fetchPicture(page, manifest.premultiplied ? "restore" : "straight", init);
    })
  );
  return new Atlas(manifest, pages, address.href);
}

// src/live/address.ts
var loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
function daemonAddress(given) {
  const page = globalThis.location?.href;
  const chosen = given ?? globalThis.__PACKRAT_URL__;
  const address = chosen === void 0 ? guess(page) : new URL(chosen, page);
  if (!address) return void 0;
  if (!address.pathname.endsWith("/")) address.pathname += "/";
  if (page !== void 0 && !address.searchParams.has("token")) {
    const { origin, searchParams } = new URL(page);
    const token = searchParams.get("token");
    if (token !== null && origin === address.origin) address.searchParams.set("token", token);
  }
  return address;
}
function guess(page) {
  const self = import.meta.url;
  if (/^https?:\/\/[^/]+\/client\/(packrat|pixi|phaser)\.js(\?|$)/.test(self)) {
    return new URL(`/${new URL(self).search}`, self);
  }
  const local = page !== void 0 && /^https?:/.test(page) && loopback.test(new URL(page).hostname);
  return local ? new URL("http://127.0.0.1:7225/") : void 0;
}
function resolvePath(address, path) {
  const url = new URL(`./${path.replace(/^\/+/, "")}`, address);
  const token = address.searchParams.get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

// src/live/message.ts
var protocol = 1;

// src/live/daemon.ts
var firstRetry = 100;
var longestRetry = 5e3;
var Daemon = class {
  #address;
  #listeners = /* @__PURE__ */ new Set();
  #closing = new AbortController();
  #atlases = /* @__PURE__ */ new Map();
  #errors = [];
  #connected = false;
  #socket;
  #timer;
  #delay = firstRetry;
  #heard = 0;
  /** `url` may carry a `?token=`. */
  constructor(url) {
    this.#address = daemonAddress(url);
    if (this.#address) void this.#open();
  }
  get connected() {
    return this.#connected;
  }
  /** The newest revision of each atlas, by name. */
  get atlases() {
    return this.#atlases;
  }
  /** The errors that stand; none while offline. */
  get errors() {
    return this.#errors;
  }
  /** Returns the URL, token included, of one of the daemon's paths. */
  resolve(path) {
    if (!this.#address) throw new Error("no daemon address is known; pass its url");
    return resolvePath(this.#address, path);
  }
  /** Calls `listener` once each event is reflected above, until the returned function is called. */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
  close() {
    this.#closing.abort();
    clearTimeout(this.#timer);
    this.#listeners.clear();
    this.#socket?.close();
    this.#connected = false;
  }
  /**
   * Asks for the whole state again, as when a URL in it no longer answers.
   * @internal
   */
  async resync() {
    const heard = this.#heard;
    const hello = await this.#status();
    if (hello && this.#connected && heard === this.#heard) this.#receive(hello);
  }
  async #status() {
    try {
      const response = await request(this.resolve("/status"), { cache: "no-store", signal: this.#closing.signal });
      const message = await response.json();
      return message.type === "hello" ? message : void 0;
    } catch {
      return void 0;
    }
  }
  // A WebSocket takes none of the six HTTP connections that all tabs share for a host. Browsers
  // delay one ever longer after failures, though, so it is opened only once /status answers.
  async #open() {
    const present = await this.#status();
    if (this.#closing.signal.aborted) return;
    if (!present) {
      this.#retry();
      return;
    }
    const url = this.resolve("/ws");
    url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
    const socket = this.#socket = new WebSocket(url);
    socket.onmessage = ({ data }) => {
      this.#receive(JSON.parse(String(data)));
    };
    socket.onclose = () => {
      if (this.#closing.signal.aborted) return;
      if (this.#connected) this.#receive({ type: "offline" });
      this.#retry();
    };
  }
  #retry() {
    this.#timer = setTimeout(() => void this.#open(), this.#delay);
    this.#delay = Math.min(this.#delay * 1.5, longestRetry);
  }
  #receive(event) {
    this.#heard++;
    switch (event.type) {
      case "hello":
        if (event.protocol !== protocol) {
          const where = shown(this.resolve("/"));
          console.warn(`packrat: ${where} speaks protocol ${String(event.protocol)}; use the client that it serves`);
          this.close();
          return;
        }
        this.#connected = true;
        this.#delay = firstRetry;
        this.#atlases = new Map(event.atlases.map((revision) => [revision.atlas, revision]));
        this.#errors = event.errors;
        break;
      case "atlas":
      case "removed":
        if (event.type === "atlas") this.#atlases.set(event.atlas, event);
        else this.#atlases.delete(event.atlas);
        this.#errors = this.#errors.filter(({ atlas }) => atlas !== event.atlas);
        break;
      case "error":
        this.#errors = [...this.#errors.filter((known) => !sameFailure(known, event)), event];
        break;
      case "offline":
        this.#connected = false;
        this.#errors = [];
        break;
    }
    for (const listener of [...this.#listeners]) {
      try {
        listener(event);
      } catch (error) {
        reportError(error);
      }
    }
  }
};
function sameFailure(a, b) {
  return a.atlas === b.atlas && a.file === b.file && a.line === b.line && a.message === b.message;
}

// src/live/match.ts
async function matchAtlas({ name, hints, keys }, names, keysOf) {
  if (name !== void 0) return name;
  const loaded = new Set(keys);
  const likeness = async (candidate) => {
    const theirs = await keysOf(candidate);
    const shared = theirs.filter((key) => loaded.has(key)).length;
    return shared === 0 ? 0 : shared / (loaded.size + theirs.length - shared);
  };
  for (const word of new Set(hints.flatMap(words))) {
    if (names.includes(word) && (loaded.size === 0 || await likeness(word) > 0)) return word;
  }
  const scores = await Promise.all(names.map(likeness));
  const alike = names.filter((_, i) => (scores[i] ?? 0) > 0.5);
  const same = names.filter((_, i) => scores[i] === 1);
  return [same, alike].find((list) => list.length === 1)?.[0];
}
function words(hint) {
  const path = hint.replace(/^\w+:\/\/[^/]*/, "").replace(/[?#].*/, "");
  const [file = "", ...folders] = path.split("/").map(unescaped).reverse();
  const stem = file.replace(/(@[\d.]+x)?(_\d+)?(@[\d.]+x)?\.[a-z].*$/i, "");
  return [hint, file.replace(/(@[\d.]+x)?\.[a-z].*$/i, ""), stem, ...folders];
}
function unescaped(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

// src/live/plan.ts
function sheetOf(revision, scale) {
  return revision.variants?.find((variant) => !variant.map && variant.scale === scale) ?? revision;
}
function mapOf(revision, scale, map) {
  return map === void 0 ? void 0 : revision.variants?.find((v) => v.map === map && v.scale === scale);
}
var mostPatches = 64;
function planPages(pick, held, trail, wanted) {
  const unbroken = trail.at(-1)?.revision === wanted.revision && trail.every((update, i) => update.previous === (trail[i - 1] ?? held)?.revision);
  return (pick(wanted)?.pages ?? []).map((url, page) => {
    let current = held && pick(held)?.pages[page];
    if (current === url) return { patches: [] };
    if (current === void 0 || !unbroken) return { url };
    const patches = [];
    for (const update of trail) {
      const sheet = pick(update);
      if (sheet?.pages[page] === current) continue;
      const step = sheet?.patches?.filter((patch) => patch.page === page) ?? [];
      if (step.length === 0) return { url };
      patches.push(...step);
      current = sheet?.pages[page];
    }
    return patches.length > mostPatches ? { url } : { patches };
  });
}

// src/live/follower.ts
var longestTrail = 64;
var quietFailures = 3;
var Follower = class {
  #daemon;
  #target;
  #onUpdate;
  #stopping = new AbortController();
  #unsubscribe;
  /** Frame keys by manifest URL, while the atlas has no name. */
  #keys = /* @__PURE__ */ new Map();
  #name;
  #held;
  #trail = [];
  #due = false;
  #busy = false;
  #failures = 0;
  #timer;
  constructor(daemon, target, onUpdate) {
    this.#daemon = daemon;
    this.#target = target;
    this.#onUpdate = onUpdate;
    this.#unsubscribe = daemon.subscribe((event) => {
      this.#hear(event);
    });
    void this.#run();
  }
  /** Whether the game has let go of the atlas. */
  get unloaded() {
    return !this.#target.alive();
  }
  get #active() {
    return !this.#stopping.signal.aborted && !this.unloaded;
  }
  stop() {
    this.#stopping.abort();
    this.#unsubscribe();
    clearTimeout(this.#timer);
    this.#held = void 0;
  }
  #hear(event) {
    if (event.type === "atlas" && event.atlas === this.#name) {
      this.#trail = [...this.#trail.slice(-longestTrail), event];
    }
    if (event.type === "atlas" || event.type === "hello") void this.#run();
  }
  async #run() {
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
  #recover(error) {
    if (!this.#active) return;
    this.#trail = [];
    if (++this.#failures === quietFailures + 1) console.warn("packrat: cannot reload, still trying:", error);
    const delay = this.#failures === 1 ? 0 : Math.min(25 * 2 ** this.#failures, 5e3);
    this.#timer = setTimeout(() => void this.#daemon.resync().then(() => this.#run()), delay);
  }
  // A game may hold atlases that packrat did not make. They must not cost every manifest at every save.
  async #identify() {
    const daemon = this.#daemon;
    const known = this.#keys;
    const current = new Map([...daemon.atlases].map(([name2, { manifest }]) => [name2, manifest]));
    const urls = new Set(current.values());
    for (const url of known.keys()) if (!urls.has(url)) known.delete(url);
    const name = await matchAtlas(this.#target.identity, [...current.keys()], async (candidate) => {
      const url = current.get(candidate) ?? "";
      const init = { signal: this.#stopping.signal };
      const keys = known.get(url) ?? (await fetchManifest(daemon.resolve(url), init)).frames.map(({ key }) => key);
      known.set(url, keys);
      return keys;
    });
    if (name !== void 0) known.clear();
    return name;
  }
  async #catchUp() {
    const daemon = this.#daemon;
    const target = this.#target;
    const init = { signal: this.#stopping.signal };
    this.#name ??= await this.#identify();
    const held = this.#held;
    const wanted = this.#name === void 0 ? void 0 : daemon.atlases.get(this.#name);
    const trail = this.#trail;
    this.#trail = [];
    if (!wanted || wanted.revision === held?.revision.revision) return;
    const pick = (revision) => sheetOf(revision, target.scale);
    const manifest = held && pick(held.revision).manifest === pick(wanted).manifest ? held.manifest : await fetchManifest(daemon.resolve(pick(wanted).manifest), init);
    const map = target.chooseMap?.(wanted.variants?.flatMap((variant) => variant.map ?? []) ?? []);
    const pickMap = (revision) => mapOf(revision, manifest.scale ?? 1, map);
    const decoding = target.decoding(manifest);
    const steps = decoding === "raw" ? [] : trail;
    const base = held && target.decoding(held.manifest) === decoding ? held : void 0;
    const plans = planPages(pick, base?.revision, steps, wanted);
    const mapPlans = planPages(pickMap, base?.map === map ? base?.revision : void 0, steps, wanted);
    const urls = [...plans, ...mapPlans].flatMap((plan) => "url" in plan ? plan.url : plan.patches.map((p) => p.url));
    const pictures = await allPictures(urls.map((url) => fetchPicture(daemon.resolve(url), decoding, init)));
    if (!this.#active) {
      pictures.forEach(free);
      return;
    }
    const arrived = pictures.values();
    const build = (plan, page) => buildPage(plan, page, arrived, decoding !== "raw");
    const pages = plans.map((plan, i) => build(plan, held?.pages[i]));
    const mapPages = mapPlans.map((plan, i) => build(plan, held?.mapPages[i]));
    const picturesOf = (changes) => changes.map(({ picture }) => picture);
    this.#held = { revision: wanted, manifest, map, pages: picturesOf(pages), mapPages: picturesOf(mapPages) };
    try {
      target.apply({ manifest, previous: held?.manifest, pages, mapPages });
      this.#onUpdate(wanted);
    } catch (error) {
      reportError(error);
    }
    for (const { patches } of [...pages, ...mapPages]) for (const { picture } of patches) free(picture);
  }
};
function buildPage(plan, held, arrived, patchable) {
  const take = (picture = arrived.next().value) => {
    if (!picture) throw new Error("a page is missing from the plan");
    return picture;
  };
  if ("url" in plan) return { picture: patchable ? toCanvas(take()) : take(), replaced: true, patches: [] };
  const page = take(held);
  const patches = plan.patches.map(({ x, y }) => ({ x, y, picture: take() }));
  for (const { x, y, picture } of patches) {
    const ctx = context(toCanvas(page));
    ctx.clearRect(x, y, picture.width, picture.height);
    ctx.drawImage(picture, x, y);
  }
  return { picture: page, replaced: false, patches };
}

// src/live/overlay.ts
var style = `
  :host { all: initial; }
  section {
    position: fixed; z-index: 2147483647; inset: auto 12px 12px; max-height: 45vh; overflow: auto;
    box-sizing: border-box; padding: 12px 44px 12px 16px; border-left: 4px solid #ff6b6b; border-radius: 6px;
    background: #1d1416f2; color: #f4eded; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  h2 { margin: 0; color: #ff9d9d; font: inherit; font-weight: bold; }
  p { margin: 8px 0 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  b { color: #ffd479; }
  button {
    position: absolute; top: 6px; right: 8px; padding: 4px 8px; border: 0;
    background: none; color: inherit; font: 18px/1 sans-serif; cursor: pointer;
  }`;
var mostShown = 20;
var Overlay = class {
  #host;
  #shown = "[]";
  /** Shows `errors`, or nothing if there are none. A dismissed panel returns when they change. */
  show(errors) {
    const text = JSON.stringify(errors);
    if (text === this.#shown || typeof document === "undefined") return;
    this.#shown = text;
    this.#host?.remove();
    this.#host = void 0;
    if (errors.length === 0) return;
    const host = this.#host = element("packrat-overlay");
    const dismiss = element("button", "\xD7");
    dismiss.ariaLabel = "Dismiss";
    dismiss.onclick = () => {
      host.remove();
    };
    const panel = element("section", element("h2", "packrat: the game shows the last art that built"), dismiss);
    panel.role = "alert";
    for (const { atlas, file, line, message } of errors.slice(0, mostShown)) {
      const place = (file || atlas) + (line ? `:${String(line)}` : "");
      panel.append(element("p", element("b", place), "\n", message));
    }
    if (errors.length > mostShown) panel.append(element("p", `and ${String(errors.length - mostShown)} more`));
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(panel);
    document.documentElement.append(host);
  }
};
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

// src/live/session.ts
var links = /* @__PURE__ */ new Map();
var followers = /* @__PURE__ */ new WeakMap();
var discoveryInterval = 250;
var Session = class {
  #address;
  #link;
  #options;
  #followers = /* @__PURE__ */ new Map();
  #cleanups = [];
  constructor(options) {
    this.#options = options;
    this.#address = daemonAddress(options.url)?.href;
    this.#link = links.get(this.#address) ?? createLink(this.#address);
    this.#link.sessions.set(this, options);
    links.set(this.#address, this.#link);
    showErrors(this.#link);
  }
  /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
  follow(asset, createTarget) {
    if (this.#followers.has(asset)) return;
    followers.get(asset)?.stop();
    const follower = new Follower(this.#link.daemon, createTarget(), ({ atlas, revision }) => {
      this.#options.onUpdate?.({ atlas, revision });
    });
    followers.set(asset, follower);
    this.#followers.set(asset, follower);
  }
  /** Calls `scan` from time to time while a daemon is there, to find atlases that load later. */
  discover(scan) {
    const { daemon } = this.#link;
    const look = () => {
      for (const [asset, follower] of this.#followers) {
        if (follower.unloaded) {
          follower.stop();
          this.#followers.delete(asset);
        }
      }
      if (daemon.connected) scan();
    };
    const timer = setInterval(look, discoveryInterval);
    const unsubscribe = daemon.subscribe(({ type }) => {
      if (type === "hello") look();
    });
    this.#cleanups.push(unsubscribe, () => {
      clearInterval(timer);
    });
    look();
  }
  /** Runs `cleanup` when the session stops. */
  onStop(cleanup) {
    this.#cleanups.push(cleanup);
  }
  stop() {
    const link = this.#link;
    if (!link.sessions.delete(this)) return;
    for (const cleanup of this.#cleanups) cleanup();
    for (const follower of this.#followers.values()) follower.stop();
    this.#followers.clear();
    showErrors(link);
    if (link.sessions.size > 0) return;
    link.daemon.close();
    links.delete(this.#address);
  }
};
function createLink(address) {
  const link = { daemon: new Daemon(address), overlay: new Overlay(), sessions: /* @__PURE__ */ new Map() };
  link.daemon.subscribe(() => {
    showErrors(link);
  });
  return link;
}
function showErrors({ daemon, overlay, sessions }) {
  const wanted = [...sessions.values()].some((options) => options.overlay !== false);
  overlay.show(wanted ? daemon.errors : []);
}

// src/live/canvas.ts
function hotReload(atlases, options = {}) {
  const session = new Session(options);
  const named = !(atlases instanceof Atlas) && !Array.isArray(atlases);
  for (const [name, atlas] of Object.entries(atlases instanceof Atlas ? [atlases] : atlases)) {
    session.follow(atlas, () => atlasTarget(atlas, named ? name : void 0));
  }
  return session;
}
function atlasTarget(atlas, name) {
  return {
    identity: {
      name,
      hints: atlas.url === void 0 ? [] : [atlas.url],
      keys: atlas.manifest.frames.map((f) => f.key)
    },
    scale: atlas.scale,
    alive: () => !atlas.disposed,
    decoding: (manifest) => manifest.premultiplied ? "restore" : "straight",
    apply({ manifest, pages }) {
      const regions = pages.flatMap(
        ({ picture, replaced, patches }, page) => (replaced ? [{ x: 0, y: 0, picture }] : patches).map(({ x, y, picture: { width, height } }) => {
          return { page, x, y, width, height };
        })
      );
      atlas.replace(
        manifest,
        pages.map(({ picture }) => picture),
        regions
      );
    }
  };
}
export {
  Atlas,
  hotReload,
  loadAtlas
};
