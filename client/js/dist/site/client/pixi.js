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
function freeResource(resource) {
  const owned = ["ImageBitmap", "HTMLCanvasElement", "OffscreenCanvas"].some(
    (kind) => Object.prototype.toString.call(resource) === `[object ${kind}]`
  );
  if (owned) free(resource);
}
function blankPicture() {
  const canvas = createCanvas({ width: 1, height: 1 });
  context(canvas);
  return canvas;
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
      const step = sheet?.patches?.filter((patch2) => patch2.page === page) ?? [];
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
      const place2 = (file || atlas) + (line ? `:${String(line)}` : "");
      panel.append(element("p", element("b", place2), "\n", message));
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

// src/live/lists.ts
function sameList(a, b) {
  return a === b || a?.length === b?.length && !!a?.every((item, i) => item === b?.[i]);
}
function refill(list, items) {
  list.length = items.length;
  items.forEach((item, i) => list[i] = item);
}

// src/timing.ts
var defaultFPS = 12;
function frameDurations(animation) {
  const usual = 1e3 / (animation.fps ?? defaultFPS);
  return animation.frames.map((_, i) => animation.durations?.[i] ?? usual);
}
function isStill({ name, frames, fps, loop, next, durations }) {
  const stem = (path) => path.replace(/\.[^./]*$/, "");
  const [key = ""] = frames;
  const untimed = [fps, loop, next, durations].every((value) => value === void 0);
  return frames.length === 1 && untimed && (key === name || stem(key) === name || key === stem(name));
}

// src/pixi/frame.ts
function lookOf({ orig, defaultAnchor, defaultBorders }) {
  return { width: orig.width, height: orig.height, anchor: defaultAnchor, borders: defaultBorders };
}
function geometryOf({ source, uvs, orig, trim, defaultAnchor, defaultBorders }) {
  const box = trim;
  const edges = defaultBorders && [
    defaultBorders.left,
    defaultBorders.top,
    defaultBorders.right,
    defaultBorders.bottom
  ];
  const quad = [source.uid, uvs.x0, uvs.y0, uvs.x2, uvs.y2, orig.width, orig.height];
  return [quad, box?.x, box?.y, box?.width, box?.height, defaultAnchor?.x, defaultAnchor?.y, edges].join();
}
function place(texture, frame, source) {
  const box = ({ x, y, width, height }) => {
    const k = source.resolution;
    return { x: x / k, y: y / k, width: width / k, height: height / k };
  };
  Object.assign(texture.frame, box(frame.frame));
  Object.assign(texture, {
    noFrame: false,
    orig: Object.assign(texture.frame.clone(), box({ x: 0, y: 0, ...frame.source })),
    trim: frame.trimmed ? Object.assign(texture.frame.clone(), box({ ...frame.offset, ...uprightSize(frame) })) : null,
    rotate: frame.rotated ? 2 : 0,
    defaultAnchor: frame.pivot,
    defaultBorders: borders(frame, source.resolution)
  });
  if (texture.source !== source) texture.source = source;
}
function blank(texture, source) {
  Object.assign(texture.frame, { x: 0, y: 0, width: 1, height: 1 });
  Object.assign(texture, { trim: null, rotate: 0, source });
  texture.update();
}
function frameData(frame, scale) {
  const { width: w, height: h } = uprightSize(frame);
  return {
    frame: { x: frame.frame.x, y: frame.frame.y, w, h },
    rotated: frame.rotated,
    trimmed: frame.trimmed,
    spriteSourceSize: { ...frame.offset, w, h },
    sourceSize: { w: frame.source.width, h: frame.source.height },
    ...frame.pivot && { anchor: frame.pivot },
    ...frame.nineSlice && { borders: borders(frame, scale) }
  };
}
function borders({ nineSlice: n }, scale) {
  return n && { left: n.left / scale, top: n.top / scale, right: n.right / scale, bottom: n.bottom / scale };
}

// src/live/upload.ts
var scratch;
function uploadPatches(gl, page, patches) {
  if (gl.isContextLost()) return;
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
  const flipY = gl.getParameter(gl.UNPACK_FLIP_Y_WEBGL);
  const premultiplied = gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL);
  gl.bindTexture(gl.TEXTURE_2D, page.texture);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, page.flipY);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, page.premultiplied);
  for (const { x, y, picture } of patches) {
    let source = picture;
    if (page.flipY || !page.premultiplied) {
      source = scratch ??= new OffscreenCanvas(0, 0);
      source.width = picture.width;
      source.height = picture.height;
      source.getContext("2d", { willReadFrequently: true })?.drawImage(picture, 0, 0);
    }
    const top = page.flipY ? page.height - y - picture.height : y;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, top, gl.RGBA, gl.UNSIGNED_BYTE, source);
  }
  if (scratch) scratch.width = scratch.height = 0;
  if (page.mipmaps) gl.generateMipmap(gl.TEXTURE_2D);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplied);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
  gl.bindTexture(gl.TEXTURE_2D, bound);
}

// src/pixi/pages.ts
var Pages = class {
  #first;
  #sources;
  #used;
  /** Whether the sources hold our pictures rather than the loader's. */
  #taken = false;
  #blank;
  constructor(first, sources) {
    this.#first = first;
    this.#sources = sources;
    this.#used = sources.length;
    for (const source of sources) {
      source.once("destroy", () => {
        if (this.#taken) freeResource(source.resource);
      });
    }
  }
  at(page) {
    return this.#sources[page] ?? this.blank;
  }
  get blank() {
    return this.#blank ??= this.#create(blankPicture());
  }
  apply(pages, resolution, renderer) {
    pages.forEach(({ picture, replaced, patches }, i) => {
      const source = this.#sources[i] ??= this.#create(picture);
      source.resolution = resolution;
      if (replaced) replace(source, picture);
      else if (patches.length > 0 && !(renderer && patch(renderer, source, patches))) source.update();
    });
    for (const source of this.#sources.slice(pages.length, this.#used)) replace(source, blankPicture());
    this.#used = pages.length;
    this.#taken = true;
  }
  #create(resource) {
    const first = this.#first;
    const Source = first.constructor;
    const { alphaMode, autoGenerateMipmaps, format, style: style2 } = first;
    const { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy } = style2;
    const sampling = { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy };
    const source = new Source({ resource, alphaMode, autoGenerateMipmaps, format });
    Object.assign(source.style, sampling).update();
    first.once("destroy", () => {
      freeResource(source.resource);
      source.destroy();
    });
    return source;
  }
};
function replace(source, picture) {
  const old = source.resource;
  if (old === picture) return;
  if (source.pixelWidth !== picture.width || source.pixelHeight !== picture.height) source.unload();
  source.resource = picture;
  source.update();
  freeResource(old);
}
function patch(renderer, source, patches) {
  const copies = source._gpuData;
  if (source.listenerCount("update") !== 1 || copies && !copies[renderer.uid]) return false;
  if ("gl" in renderer) {
    const { gl, texture: system } = renderer;
    const { texture } = system.getGlSource(source);
    const mipmaps = source.autoGenerateMipmaps && source.mipLevelCount > 1;
    uploadPatches(gl, { texture, height: source.pixelHeight, flipY: false, premultiplied: true, mipmaps }, patches);
    return true;
  }
  if ("gpu" in renderer) {
    const { gpu, texture: system } = renderer;
    const texture = system.getGpuSource(source);
    for (const { x, y, picture } of patches) {
      const target = { texture, origin: { x, y }, premultipliedAlpha: true };
      gpu.device.queue.copyExternalImageToTexture({ source: picture }, target, [picture.width, picture.height]);
    }
    source.updateMipmaps();
    return true;
  }
  return false;
}

// src/pixi/sheet.ts
var LiveSheet = class {
  /** In the order of their pages. */
  sheets;
  #main;
  #cache;
  #pages;
  #entries = /* @__PURE__ */ new Map();
  #runs = /* @__PURE__ */ new Map();
  #Texture;
  /** Reports whether a sheet is parsed, not destroyed, and made from an image. */
  static usable(sheet) {
    if (!sheet.textures || sheet.textureSource.uploadMethodId !== "image") return false;
    for (const key in sheet.textures) if (Object.hasOwn(sheet.textures, key)) return true;
    return false;
  }
  constructor(main, cache) {
    const image = (sheet) => sheet.data.meta.image ?? "";
    this.sheets = [main, ...main.linkedSheets].sort(
      (a, b) => image(a).localeCompare(image(b), "en", { numeric: true })
    );
    this.#main = main;
    this.#cache = cache;
    this.#pages = new Pages(
      main.textureSource,
      this.sheets.map((sheet) => sheet.textureSource)
    );
    for (const sheet of this.sheets) {
      for (const [key, texture] of Object.entries(sheet.textures)) {
        this.#entries.set(key, { texture, sheet, present: true });
      }
      for (const [name, list] of Object.entries(sheet.animations)) {
        this.#runs.set(name, { sheet, list, durations: void 0 });
      }
    }
    for (const [name, { frames, durations }] of Object.entries(this.#sequences ?? {})) {
      const list = frames.flatMap((key) => this.#entries.get(key)?.texture ?? []);
      this.#runs.set(name, { sheet: main, list, ...this.#runs.get(name), durations });
    }
    this.#Texture = Object.values(main.textures)[0]?.constructor;
  }
  target(name, aliases, views) {
    const source = this.#main.textureSource;
    const keys = [...this.#entries].flatMap(([key, { present }]) => present ? [key] : []);
    return {
      identity: { name, hints: [...aliases, source.label], keys },
      scale: this.#main.resolution,
      alive: () => this.sheets.every((sheet) => sheet.textures && !sheet.textureSource.destroyed),
      decoding: () => source.alphaMode === "premultiply-alpha-on-upload" ? "straight" : "raw",
      apply: (change) => {
        this.#apply(change, views);
      }
    };
  }
  #apply({ manifest, previous, pages }, views) {
    if (manifest === previous) {
      this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
      views.refresh(/* @__PURE__ */ new Map(), []);
      return;
    }
    const before = new Map([...this.#entries.values()].map(({ texture }) => [texture, geometryOf(texture)]));
    this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
    const moved = /* @__PURE__ */ new Map();
    for (const frame of manifest.frames) {
      const { texture } = this.#list(frame, manifest.scale ?? 1);
      const look = lookOf(texture);
      place(texture, frame, this.#pages.at(frame.page));
      texture.updateUvs();
      if (geometryOf(texture) === before.get(texture)) continue;
      texture.update();
      moved.set(texture, look);
    }
    const keys = new Set(manifest.frames.map(({ key }) => key));
    for (const [key, entry] of this.#entries) {
      if (!entry.present || keys.has(key)) continue;
      moved.set(entry.texture, lookOf(entry.texture));
      this.#unlist(key, entry);
    }
    views.refresh(moved, this.#animate(manifest));
  }
  #list(frame, scale) {
    const { key } = frame;
    let entry = this.#entries.get(key);
    if (!entry) {
      const texture2 = new this.#Texture({ source: this.#pages.at(frame.page), label: key });
      const added = entry = { texture: texture2, sheet: this.sheets[frame.page] ?? this.#main, present: false };
      texture2.once("destroy", () => {
        this.#uncache(key, added);
      });
      this.#entries.set(key, entry);
    }
    const { sheet, texture } = entry;
    sheet.data.frames[key] = frameData(frame, scale);
    if (!entry.present) {
      entry.present = true;
      sheet.textures[key] = texture;
      if (!this.#cache.has(cacheKey(key, sheet))) this.#cache.set(cacheKey(key, sheet), texture);
    }
    return entry;
  }
  // The entry stays, so that sprites which still hold its texture recover if the frame returns.
  #unlist(key, entry) {
    entry.present = false;
    blank(entry.texture, this.#pages.blank);
    Reflect.deleteProperty(entry.sheet.textures, key);
    Reflect.deleteProperty(entry.sheet.data.frames, key);
    this.#uncache(key, entry);
  }
  #uncache(key, { sheet, texture }) {
    const cached = this.#cache._cache;
    if (cached.get(cacheKey(key, sheet)) === texture) cached.delete(cacheKey(key, sheet));
  }
  // An animation that is gone keeps its list of blank textures: AnimatedSprite throws without one.
  #animate(manifest) {
    const reruns = [];
    for (const animation of manifest.animations) {
      const { name, frames, next } = animation;
      let run = this.#runs.get(name);
      if (!run && isStill(animation)) continue;
      const entries = frames.flatMap((key) => this.#entries.get(key) ?? []);
      const textures = entries.map(({ texture }) => texture);
      const durations = frameDurations(animation);
      if (!run) this.#runs.set(name, run = { sheet: entries[0]?.sheet ?? this.#main, list: textures, durations });
      const retimed = run.durations?.some((ms, i) => Math.abs(ms - (durations[i] ?? ms)) > 0.01) ?? false;
      if (retimed || !sameList(run.list, textures)) {
        const timed = retimed || animation.durations !== void 0;
        reruns.push({ former: [...run.list], list: run.list, durations: timed ? durations : void 0 });
        refill(run.list, textures);
      }
      run.durations = durations;
      run.sheet.animations[name] = run.list;
      (run.sheet.data.animations ??= {})[name] = [...frames];
      const sequences = this.#sequences;
      if (sequences) sequences[name] = { frames, durations, loop: animation.loop !== false, ...next && { next } };
    }
    return reruns;
  }
  /** What packrat's first file says about timing, and about animations that cross pages. */
  get #sequences() {
    return this.sheets.map(({ data }) => data.sequences).find(Boolean);
  }
};
function cacheKey(key, sheet) {
  return (sheet.cachePrefix ?? "") + key;
}

// src/pixi/views.ts
var mostReruns = 256;
var Views = class {
  #app;
  #moved = /* @__PURE__ */ new WeakSet();
  #seen = /* @__PURE__ */ new WeakMap();
  #reruns = [];
  #generation = 0;
  #hooked;
  constructor(app) {
    this.#app = app;
  }
  /** Null once the application is destroyed. */
  get renderer() {
    return this.#app.renderer;
  }
  /** `moved` holds the textures whose geometry changed, each with how it looked before. */
  refresh(moved, reruns) {
    const renderer = this.renderer;
    if (!renderer) return;
    if (moved.size > 0 || reruns.length > 0) {
      const generation = ++this.#generation;
      for (const texture of moved.keys()) this.#moved.add(texture);
      this.#reruns = [...this.#reruns.slice(-mostReruns), ...reruns.map((rerun) => ({ ...rerun, generation }))];
      if (!this.#hooked) (this.#hooked = renderer).runners.prerender.add(this);
    }
    walk(this.#app.stage, (view) => {
      const look = view.texture && moved.get(view.texture);
      if (look && view.texture) keepUp(view, look, lookOf(view.texture));
      if (view.isCachedAsTexture) view.updateCacheTexture();
      if (this.#generation > 0) this.#visit(view);
    });
  }
  /** Called by the renderer. */
  prerender({ container }) {
    walk(container, this.#visit);
  }
  stop() {
    const runners = this.#hooked?.runners;
    if (this.renderer) runners?.prerender?.remove(this);
  }
  #visit = (view) => {
    if (!view.onViewUpdate) return;
    const seen = this.#seen.get(view) ?? 0;
    if (seen === this.#generation) return;
    this.#seen.set(view, this.#generation);
    if ("_textures" in view) {
      for (const rerun of this.#reruns) if (rerun.generation > seen) carryOn(view, rerun);
    }
    const moved = (texture) => !!texture && this.#moved.has(texture);
    if (view.particleChildren) view.update?.();
    if (view.context?.instructions?.some(({ data }) => moved(data.image ?? data.style?.texture)))
      view.context.onUpdate();
    if (moved(view.texture)) view.onViewUpdate();
  };
};
function walk(view, visit) {
  visit(view);
  for (const child of view.children) walk(child, visit);
}
function keepUp(view, was, now) {
  const { anchor, scale } = view;
  if (anchor && anchor.x === (was.anchor?.x ?? 0) && anchor.y === (was.anchor?.y ?? 0)) {
    anchor.set(now.anchor?.x ?? 0, now.anchor?.y ?? 0);
  }
  if (view.leftWidth !== void 0) {
    const edges = { left: "leftWidth", top: "topHeight", right: "rightWidth", bottom: "bottomHeight" };
    for (const side of ["left", "top", "right", "bottom"]) {
      if (now.borders && view[edges[side]] === was.borders?.[side]) view[edges[side]] = now.borders[side];
    }
  } else if (!("tileScale" in view)) {
    const holds = (size, k, old) => !!size && Math.abs(Math.abs(k * old) - size) < 1e-6;
    if (holds(view._width, scale.x, was.width)) scale.x *= was.width / now.width;
    if (holds(view._height, scale.y, was.height)) scale.y *= was.height / now.height;
  }
}
function carryOn(sprite, { former, list, durations }) {
  if (sprite._textures !== list) {
    if (former.length < 2 || !sameList(sprite._textures, former)) return;
    sprite._textures = [...list];
  }
  const old = sprite._durations;
  if (old) sprite._durations = list.map((_, i) => durations?.[i] ?? old[i] ?? old.at(-1) ?? 0);
  const frame = Math.min(sprite._previousFrame ?? 0, list.length - 1);
  sprite._currentTime = frame + (sprite._currentTime - Math.floor(sprite._currentTime));
  sprite._previousFrame = frame;
  sprite.texture = list[frame] ?? null;
}

// src/pixi/index.ts
var liveSheets = /* @__PURE__ */ new WeakMap();
function hotReload(app, assets, options = {}) {
  const session = new Session(options);
  const views = new Views(app);
  session.onStop(() => {
    views.stop();
  });
  const follow = (sheet, name, aliases) => {
    if (!LiveSheet.usable(sheet)) return;
    const live = liveSheets.get(sheet) ?? new LiveSheet(sheet, assets.cache);
    for (const member of live.sheets) liveSheets.set(member, live);
    session.follow(live, () => live.target(name, aliases, views));
  };
  session.discover(() => {
    if (!app.renderer) return;
    for (const [name, sheet] of Object.entries(options.sheets ?? {})) follow(sheet, name, []);
    for (const [sheet, aliases] of cachedSheets(assets)) follow(sheet, void 0, aliases);
  });
  return session;
}
function cachedSheets(assets) {
  const found = /* @__PURE__ */ new Map();
  const entries = assets.cache._cache;
  for (const [key, asset] of entries) {
    if (!asset?.linkedSheets) continue;
    const sheet = asset;
    found.set(sheet, [...found.get(sheet) ?? [], key]);
  }
  return found;
}
export {
  hotReload
};
