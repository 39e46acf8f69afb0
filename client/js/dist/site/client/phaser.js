// src/live/claim.ts
function claimPage() {
  Reflect.set(globalThis, /* @__PURE__ */ Symbol.for("packrat.adapter"), true);
  globalThis.dispatchEvent?.(new Event("packrat:adapter"));
}

// src/live/address.ts
var loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
var firstPort = 7225;
function usualPorts() {
  return Array.from({ length: 8 }, (_, i) => firstPort + i);
}
var fromVite = globalThis;
function whereabouts(given) {
  const address = daemonAddress(given);
  if (!address) return void 0;
  if (given !== void 0) return { address, named: true, roams: false };
  if (fromVite.__PACKRAT_URL__ !== void 0) {
    return { address, named: true, roams: false, project: fromVite.__PACKRAT_PROJECT__, renew: () => whereabouts() };
  }
  const usual = loopback.test(address.hostname) && usualPorts().includes(Number(address.port));
  return { address, named: isServedByDaemon(), roams: usual && address.search === "" && address.origin !== location.origin };
}
function isServedByDaemon() {
  return /^https?:\/\/[^/]+\/client\/(packrat|pixi|phaser)\.js(\?|$)/.test(import.meta.url);
}
function daemonAddress(given) {
  const page = globalThis.location?.href;
  const chosen = given ?? fromVite.__PACKRAT_URL__;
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
  if (isServedByDaemon()) {
    const self = import.meta.url;
    return new URL(`/${new URL(self).search}`, self);
  }
  const local = page !== void 0 && /^https?:/.test(page) && loopback.test(new URL(page).hostname);
  return local ? new URL(`http://127.0.0.1:${String(firstPort)}/`) : void 0;
}
function resolvePath(address, path) {
  const url = new URL(`./${path.replace(/^\/+/, "")}`, address);
  const token = address.searchParams.get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

// src/clock.ts
function pageTime() {
  return new Event("").timeStamp;
}
function pageAge() {
  return Math.max(Date.now() - performance.timeOrigin, pageTime());
}

// src/manifest.ts
function uprightSize({ frame, rotated }) {
  return rotated ? { width: frame.height, height: frame.width } : { width: frame.width, height: frame.height };
}
function fontNamed({ fonts }, name) {
  return fonts?.find((font) => font.name === name);
}
function changedSampling(before, now) {
  return {
    ...now.filter !== before.filter && { filter: now.filter },
    ...now.wrap !== before.wrap && { wrap: now.wrap },
    ...now.mipmaps !== before.mipmaps && { mipmaps: now.mipmaps }
  };
}
function checkManifest(json, file2) {
  const fail = (cause) => new Error(`${file2}: ${cause}`);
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
  return decodePicture(await (await request(url, init)).blob(), url, decoding);
}
async function decodePicture(blob, url, decoding) {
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

// src/live/pushed.ts
var keptBytes = 1 << 20;
var lineFeed = 10;
var Pushed = class {
  #blobs = /* @__PURE__ */ new Map();
  #bytes = 0;
  /** Takes a binary message: a path, a line feed and a PNG. */
  add(message) {
    const bytes = new Uint8Array(message);
    const end = bytes.indexOf(lineFeed);
    const path = new TextDecoder().decode(bytes.subarray(0, end));
    if (end < 0 || this.#blobs.has(path)) return;
    const blob = new Blob([bytes.subarray(end + 1)], { type: "image/png" });
    this.#blobs.set(path, blob);
    this.#bytes += blob.size;
    for (const [oldest, { size }] of this.#blobs) {
      if (this.#bytes <= keptBytes) break;
      this.#blobs.delete(oldest);
      this.#bytes -= size;
    }
  }
  get(path) {
    return this.#blobs.get(path);
  }
};

// src/live/daemon.ts
var firstRetry = 100;
var longestRetry = 5e3;
var doubtInterval = 1e3;
var Daemon = class {
  #address;
  #finder;
  #project;
  /** The latest search, and the one that waits for it to end. */
  #search = Promise.resolve();
  #nextSearch;
  /** Whether something was kept from the game, which a new hello must then bring. */
  #withheld = false;
  #listeners = /* @__PURE__ */ new Set();
  #closing = new AbortController();
  #atlases = /* @__PURE__ */ new Map();
  #errors = [];
  #files = /* @__PURE__ */ new Map();
  #pushed = new Pushed();
  #connected = false;
  #socket;
  #timer;
  #delay = firstRetry;
  #heard = 0;
  /** `url` may carry a `?token=`. Without a finder, this is a tool and no game: it follows whichever project is served there. */
  constructor(url, finder) {
    this.#address = daemonAddress(url);
    this.#finder = finder;
    if (this.#address) void this.#open();
  }
  get connected() {
    return this.#connected;
  }
  /** The ID of the project that was last connected to. */
  get project() {
    return this.#project;
  }
  /** The newest revision of each atlas, by name. */
  get atlases() {
    return this.#atlases;
  }
  /** The outputs of the groups of files. */
  get files() {
    return [...this.#files.values()];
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
  /**
   * Returns the page or patch at one of the daemon's paths, without a request if it came with a message.
   * @internal
   */
  picture(path, decoding, init) {
    const url = this.resolve(path);
    const blob = this.#pushed.get(path);
    return blob ? decodePicture(blob, url, decoding) : fetchPicture(url, decoding, init);
  }
  /** Calls `listener` once each event is reflected above, until the returned function is called. */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
  close() {
    this.#closing.abort();
    this.#finder?.close();
    clearTimeout(this.#timer);
    this.#listeners.clear();
    this.#socket?.close();
    this.#connected = false;
  }
  /**
   * Reports whether the game may take what the daemon has said so far. If not, a hello follows once it may.
   * `isSave` is false for the first revision of an atlas.
   * @internal
   */
  async vouch(isSave) {
    if (!this.#finder || this.#finder.isSureOf(this.#project)) return this.#connected;
    const socket = this.#socket;
    const project = this.#project;
    const found = await this.#find(this.#finder);
    const same = found !== void 0 && found.project === project;
    if (!same) socket?.close();
    if (!same || !found.trusted || isSave && !this.#finder.allowsSaves()) {
      this.#withheld = true;
      return false;
    }
    if (this.#withheld) void this.resync();
    return true;
  }
  /** Searches one at a time, and never answers with one that began before the call. */
  #find(finder) {
    this.#nextSearch ??= this.#search.then(() => {
      this.#nextSearch = void 0;
      return finder.find().catch(() => void 0);
    });
    this.#search = this.#nextSearch;
    return this.#nextSearch;
  }
  /** While another daemon may be the game's, looks for it. */
  async #watch(socket, finder) {
    while (socket.readyState <= WebSocket.OPEN) {
      await new Promise((resolve) => setTimeout(resolve, doubtInterval));
      if (socket.readyState !== WebSocket.OPEN) continue;
      if (await finder.hasDoubts()) await this.vouch(this.#withheld);
      else if (this.#withheld) await this.resync();
    }
  }
  /**
   * Asks for the whole state again, as when a URL in it no longer answers.
   * @internal
   */
  async resync() {
    const heard = this.#heard;
    const hello = await this.#status();
    if (hello && hello.project === this.#project && this.#connected && heard === this.#heard) this.#receive(hello);
  }
  /**
   * Returns the names of the groups of files, empty ones too.
   * @internal
   */
  async groups() {
    const overview = await this.#get("/inspect");
    return overview?.files?.map(({ name }) => name) ?? [];
  }
  /**
   * Returns the files that were written or removed since the web page began to load, or undefined if there is no answer.
   * @internal
   */
  async filesSinceLoad() {
    const groups = new Set(this.files.map(({ group }) => group));
    if (groups.size === 0) return [];
    const age = pageAge() / 1e3;
    const query = new URLSearchParams({ tool: "", wait: "0", age: age.toFixed(3) });
    for (const group of groups) query.append("want", group);
    return (await this.#get(`/follow?${String(query)}`))?.files;
  }
  async #status() {
    const message = await this.#get("/status");
    return message?.type === "hello" ? message : void 0;
  }
  async #get(path) {
    try {
      return await (await request(this.resolve(path), { cache: "no-store", signal: this.#closing.signal })).json();
    } catch {
      return void 0;
    }
  }
  // A WebSocket takes none of the six HTTP connections that all tabs share for a host. Browsers
  // delay one ever longer after failures, though, so it is opened only once /status answers.
  async #open() {
    const finder = this.#finder;
    const found = finder ? await this.#find(finder) : await this.#status();
    if (this.#closing.signal.aborted) return;
    if (!found) {
      this.#retry();
      return;
    }
    if ("address" in found) this.#address = found.address;
    const url = this.resolve("/ws");
    url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
    url.searchParams.set("patches", "");
    if (!finder) url.searchParams.set("tool", "");
    if (found.project !== void 0) url.searchParams.set("project", found.project);
    const socket = this.#socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.#receive(JSON.parse(data));
      else this.#pushed.add(data);
    };
    socket.onclose = () => {
      if (this.#closing.signal.aborted) return;
      if (this.#connected) this.#receive({ type: "offline" });
      this.#retry();
    };
    if (finder) void this.#watch(socket, finder);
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
        this.#project = event.project;
        this.#withheld = false;
        this.#delay = firstRetry;
        this.#atlases = new Map(event.atlases.map((revision) => [revision.atlas, revision]));
        this.#errors = event.errors;
        this.#files.clear();
        for (const file2 of event.files ?? []) this.#files.set(fileID(file2), file2);
        break;
      case "file":
        if (event.url === void 0) this.#files.delete(fileID(event));
        else this.#files.set(fileID(event), { ...event, url: event.url });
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
function fileID({ group, path, unhashed }) {
  return `${group}\0${unhashed ?? path}`;
}
function sameFailure(a, b) {
  return a.atlas === b.atlas && a.group === b.group && a.file === b.file && a.line === b.line && a.message === b.message;
}

// src/live/requests.ts
function watchRequests(listener, signal) {
  const note = (entries) => {
    for (const entry of entries) {
      if (/^https?:/.test(entry.name) && !/\/blob\/|\/(status|follow|inspect)(\?|$)/.test(entry.name)) listener(entry);
    }
  };
  note(performance.getEntriesByType("resource"));
  const observer = new PerformanceObserver((list) => {
    note(list.getEntries());
  });
  observer.observe({ type: "resource" });
  signal.addEventListener("abort", () => {
    observer.disconnect();
  });
}
function isServed(response) {
  return response.ok && !response.headers.get("Content-Type")?.includes("html");
}
function isCode(url) {
  return /\.([cm]?[jt]sx?|css|html|wasm)$/.test(fileName(url));
}
function fileName(url) {
  return plainPath(url).replace(/.*\//, "");
}
function plainPath(url) {
  const path = url.replace(/[?#].*/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

// src/live/files.ts
var newerSaveWait = 1e3;
var unknown = "";
var told = /* @__PURE__ */ new Map();
var FileFollower = class {
  /** Set by an adapter that replaces files itself. It runs before the game is told. */
  replacer;
  #daemon;
  #onFile;
  #unsubscribe;
  /** What the game has, or is about to be told of. It is undefined until a daemon has listed its files. */
  #files;
  /** The first list, until the daemon has said which of those files the game may have loaded too early. */
  #assumed;
  /** The project that `#files` are of. */
  #project;
  #queue = Promise.resolve();
  #stopped = false;
  #onChange;
  constructor(daemon, onFile) {
    this.#daemon = daemon;
    this.#onFile = onFile;
    if (daemon.connected) this.#take(daemon.files, daemon.project);
    this.#unsubscribe = daemon.subscribe((event) => {
      this.#hear(event);
    });
  }
  stop() {
    this.#stopped = true;
    this.#unsubscribe();
  }
  #hear(event) {
    if (event.type === "file") this.#note(event, event.url);
    if (event.type === "hello") this.#take(event.files ?? [], event.project);
  }
  #take(files, project) {
    const listed = byID(files);
    if (!this.#files) [this.#files, this.#assumed] = [listed, new Map(listed)];
    else if (project !== this.#project) [this.#files, this.#assumed] = [/* @__PURE__ */ new Map(), void 0];
    this.#project = project;
    for (const [id, file2] of this.#files) if (!listed.has(id)) this.#note(file2, void 0);
    for (const file2 of listed.values()) this.#note(file2, file2.url);
    if (this.#assumed) void this.#catchUp();
  }
  async #catchUp() {
    const changed = await this.#daemon.filesSinceLoad();
    const assumed = this.#assumed;
    if (!changed || !assumed) return;
    this.#assumed = void 0;
    for (const file2 of changed) {
      const id = fileID(file2);
      const first = assumed.get(id);
      const isOvertaken = this.#files?.get(id) !== first;
      if (isOvertaken || told.has(id) && told.get(id) === first?.url) continue;
      this.#files?.set(id, { ...file2, url: unknown });
      this.#note(file2, first?.url);
    }
  }
  #note(file2, url) {
    const id = fileID(file2);
    const { group } = file2;
    const path = file2.unhashed ?? file2.path;
    const files = this.#files ??= /* @__PURE__ */ new Map();
    if (files.get(id)?.url === url) return;
    if (url === void 0) files.delete(id);
    else files.set(id, { group, path, url });
    this.#onChange?.();
    const isNewest = () => !this.#stopped && files === this.#files && files.get(id)?.url === url;
    const tell = async () => {
      if (!isNewest()) return;
      const vouched = this.#project === void 0 || await this.#daemon.vouch(true);
      if (!isNewest()) return;
      if (!vouched) {
        files.set(id, { group, path, url: unknown });
        return;
      }
      const content = url === void 0 ? void 0 : this.#daemon.resolve(url);
      const isFile = (loaded) => endsWith(loaded, path) && fileAt(loaded, files.values()) === files.get(id);
      try {
        if (content) await this.replacer?.(content, isFile);
      } catch (error) {
        await this.#superseded(isNewest);
        if (isNewest()) console.warn(`packrat: cannot reload ${path}:`, error);
      }
      if (!isNewest() || !this.#onFile) return;
      told.set(id, url);
      this.#onFile({ group, path, url: content?.href });
    };
    this.#queue = this.#queue.then(tell).catch(reportError);
  }
  /** Waits a moment for a newer save of a file, which may have been half written or be replaced already. */
  #superseded(isNewest) {
    return new Promise((resolve) => {
      setTimeout(resolve, newerSaveWait);
      this.#onChange = () => {
        if (!isNewest()) resolve();
      };
      this.#onChange();
    });
  }
};
function byID(files) {
  return new Map(files.map((file2) => [fileID(file2), { ...file2, path: file2.unhashed ?? file2.path }]));
}
function fileAt(url, files) {
  const fitting = [...files].filter(({ path }) => endsWith(url, path));
  const longest = Math.max(...fitting.map(({ path }) => path.length));
  const best = fitting.filter(({ path }) => path.length === longest);
  const named = best.length === 1 ? best : best.filter(({ group }) => pathOf(url).includes(`/${group}/`));
  return named.length === 1 ? named[0] : void 0;
}
function endsWith(url, path) {
  return pathOf(url).endsWith(`/${path}`);
}
function pathOf(url) {
  return `/${plainPath(url)}`.replace(/\.[0-9a-f]{12}(?=(\.[^./]+)?$)/, "");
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
  const [file2 = "", ...folders] = path.split("/").map(unescaped).reverse();
  const stem = file2.replace(/(@[\d.]+x)?(_\d+)?(@[\d.]+x)?\.[a-z].*$/i, "");
  return [hint, file2.replace(/(@[\d.]+x)?\.[a-z].*$/i, ""), stem, ...folders];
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
function planPages(pick2, held, trail, wanted) {
  const unbroken = trail.at(-1)?.revision === wanted.revision && trail.every((update, i) => update.previous === (trail[i - 1] ?? held)?.revision);
  return (pick2(wanted)?.pages ?? []).map((url, page) => {
    let current = held && pick2(held)?.pages[page];
    if (current === url) return { patches: [] };
    if (current === void 0 || !unbroken) return { url };
    const patches = [];
    for (const update of trail) {
      const sheet = pick2(update);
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
  /** The project among whose atlases the name was found. */
  #project;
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
  /** The atlas's name in packrat.toml, once it is known. */
  get name() {
    return this.#name;
  }
  get holding() {
    const { name, pages } = this.#target.identity;
    return { name: name ?? this.#name, pages };
  }
  get #active() {
    return !this.#stopping.signal.aborted && !this.unloaded;
  }
  /** Reports whether the game loaded frames that may be of an atlas which the daemon does not list, or with no `atlas`, any frames. */
  mayShow(atlas) {
    const { name, hints, keys } = this.#target.identity;
    return keys.length > 0 && (atlas === void 0 || (name === void 0 ? hints.flatMap(words) : [name]).includes(atlas));
  }
  /** Lists nothing until the target has taken a revision, which may bring what the game's files lacked. */
  missing() {
    return this.#held && this.#active ? this.#target.missing() : [];
  }
  /** Returns the atlas's name, looking for it among the daemon's atlases if it is not known. */
  async identify() {
    const { project } = this.#daemon;
    if (this.#name === void 0 || project !== this.#project) this.#name = await this.#match();
    this.#project = project;
    return this.#name;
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
  async #match() {
    const daemon = this.#daemon;
    const known = this.#keys;
    const current = new Map([...daemon.atlases].map(([name2, { manifest }]) => [name2, manifest]));
    const urls = new Set(current.values());
    for (const url of known.keys()) if (!urls.has(url)) known.delete(url);
    const { keysIn = ({ frames }) => frames.map(({ key }) => key) } = this.#target.identity;
    const name = await matchAtlas(this.#target.identity, [...current.keys()], async (candidate) => {
      const url = current.get(candidate) ?? "";
      const init = { signal: this.#stopping.signal };
      const keys = known.get(url) ?? keysIn(await fetchManifest(daemon.resolve(url), init));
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
    const { project } = daemon;
    await this.identify();
    const held = this.#held;
    const wanted = this.#name === void 0 ? void 0 : daemon.atlases.get(this.#name);
    const trail = this.#trail;
    this.#trail = [];
    if (!wanted || wanted.revision === held?.revision.revision) return;
    if (project !== daemon.project || !await daemon.vouch(held !== void 0)) return;
    const pick2 = (revision) => sheetOf(revision, target.scale);
    const manifest = held && pick2(held.revision).manifest === pick2(wanted).manifest ? held.manifest : await fetchManifest(daemon.resolve(pick2(wanted).manifest), init);
    const map = target.chooseMap?.(wanted.variants?.flatMap((variant) => variant.map ?? []) ?? []);
    const pickMap = (revision) => mapOf(revision, manifest.scale ?? 1, map);
    const decoding = target.decoding(manifest);
    const steps = decoding === "raw" ? [] : trail;
    const base2 = held && target.decoding(held.manifest) === decoding ? held : void 0;
    const plans = planPages(pick2, base2?.revision, steps, wanted);
    const mapPlans = planPages(pickMap, base2?.map === map ? base2?.revision : void 0, steps, wanted);
    const urls = [...plans, ...mapPlans].flatMap((plan) => "url" in plan ? plan.url : plan.patches.map((p) => p.url));
    const pictures = await allPictures(urls.map((url) => daemon.picture(url, decoding, init)));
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

// src/live/notices.ts
var mostExamples = 3;
function failureNotice({ atlas, group = "", file: file2, line, message }) {
  return { kind: "failure", place: (file2 || atlas || group) + (line ? `:${String(line)}` : ""), message };
}
function missingNotice({ kind, name }, atlas) {
  const lack = atlas === void 0 ? "no loaded atlas has it" : `the atlas "${atlas}" does not have it`;
  const message = `The game asks for this ${kind}, but ${lack}. Restore its art, or correct the name in the game.`;
  return { kind: "missing", place: name, message };
}
function absentNotice(group, path) {
  const message = `The game asks for this file, but the group "${group}" does not have it. Restore it, or correct the name in the game.`;
  return { kind: "missing", place: path, message };
}
function emptyNotice(atlas) {
  return { kind: "missing", place: atlas, message: "The game asks for this atlas, but it has no sprites. Add some, or check its root in packrat.toml." };
}
var awayNotice = { kind: "away", place: "daemon", message: "It has stopped. Run `packrat serve`, and the game catches up." };
function repointedNotice(atlas, repointed) {
  const lines = repointed.slice(0, mostExamples).map(({ key, was, now }) => `${key} now shows ${now}, not ${was}`);
  if (repointed.length > mostExamples) lines.push(`and ${String(repointed.length - mostExamples)} more keys`);
  lines.push('If the game asks for these frames by key, set keys = "path", which never renumbers.');
  return { kind: "change", place: atlas, message: lines.join("\n") };
}

// src/live/absences.ts
var mostRequests = 4e3;
var Absences = class {
  #daemon;
  #signal;
  #seen = /* @__PURE__ */ new Set();
  #unchecked = /* @__PURE__ */ new Set();
  /** By URL. */
  #absent = /* @__PURE__ */ new Map();
  #anyFailed = false;
  #groups;
  #checks = Promise.resolve();
  constructor(daemon, signal) {
    this.#daemon = daemon;
    this.#signal = signal;
    watchRequests((request2) => {
      const { responseStatus = 0, contentType = "" } = request2;
      this.noteRequest(request2.name, responseStatus >= 400 || contentType.includes("html"));
    }, signal);
    daemon.subscribe(({ type }) => {
      if (type === "hello") this.#groups = void 0;
      for (const url of this.#absent.keys()) this.#unchecked.add(url);
      this.#checkSoon();
    });
  }
  get notices() {
    return [...this.#absent.values()].map(({ group, path }) => absentNotice(group, path));
  }
  /** Reports whether the game lacks a file of a group. */
  concern(group) {
    return [...this.#absent.values()].some((file2) => file2.group === group);
  }
  /** The web page's own requests are seen without this, but not those of a worker. */
  noteRequest(requested, failed) {
    const url = requested.replace(/[?#].*/, "");
    const isData = /^[^.].*\./.test(fileName(url)) && !isCode(url);
    if (!isData || this.#seen.has(url) || this.#seen.size >= mostRequests) return;
    this.#anyFailed ||= failed;
    this.#seen.add(url);
    this.#unchecked.add(url);
    this.#checkSoon();
  }
  #checkSoon() {
    this.#checks = this.#checks.then(() => this.#check()).catch(reportError);
  }
  async #check() {
    if (!this.#daemon.connected || this.#unchecked.size === 0) return;
    const urls = [...this.#unchecked];
    this.#unchecked.clear();
    const all = this.#anyFailed ? await (this.#groups ??= this.#daemon.groups()) : [];
    const groups = [.../* @__PURE__ */ new Set([...all, ...this.#daemon.files.map(({ group }) => group)])];
    for (const url of urls) {
      const path = plainPath(new URL(url).pathname);
      const group = groups.find((name) => path.includes(`/${name}/`));
      if (group !== void 0 && !fileAt(url, this.#daemon.files) && await this.#isLacking(url)) {
        this.#absent.set(url, { group, path: path.slice(path.indexOf(`/${group}/`) + `/${group}/`.length) });
      } else {
        this.#absent.delete(url);
      }
    }
  }
  /** Only the game's own server is asked again, and no answer proves nothing. */
  async #isLacking(url) {
    if (new URL(url).origin !== location.origin) return false;
    const response = await fetch(url, { method: "HEAD", cache: "no-store", signal: this.#signal }).catch(() => void 0);
    return response !== void 0 && (response.status === 404 || response.ok && !isServed(response));
  }
};

// src/live/evidence.ts
var mostRequests2 = 4e3;
var mostFiles = 8;
var largestFile = 4 << 20;
var Evidence = class {
  /** Whether the game's server has been seen to follow a save. */
  changed = false;
  /** The size of each file that the web page has asked for, by URL. */
  #requested = /* @__PURE__ */ new Map();
  #hashes = /* @__PURE__ */ new Map();
  /** Browsers log each failed request, so none is made twice for the same reason. */
  #failed = /* @__PURE__ */ new Set();
  #signal;
  constructor(signal) {
    this.#signal = signal;
    watchRequests(({ name, decodedBodySize }) => {
      if (this.#requested.size < mostRequests2) this.#requested.set(name, decodedBodySize);
    }, signal);
  }
  /** Takes the first look while no daemon answers. By the time one does, another project's server may have the game's address. */
  async remember(holdings) {
    const pages = holdings.flatMap((holding) => this.#placesOf(holding));
    const data = [...this.#requested].filter(([url, size]) => size > 0 && size <= largestFile && !isCode(url));
    const places = pages.length > 0 ? pages : data.slice(0, mostFiles).map(([url]) => ({ name: "", url }));
    const unseen = places.filter(({ url }) => !this.#hashes.has(url));
    await this.#examine(unseen, "");
  }
  /** Returns the pages of an atlas. `state` changes whenever a missing one is worth asking for again. */
  ofPages(holding, state) {
    return this.#examine(this.#placesOf(holding), state);
  }
  /** Returns a few of the groups' files that the game has loaded. */
  ofFiles(files, state) {
    const plain = files.map((file2) => ({ ...file2, path: file2.unhashed ?? file2.path }));
    const stem = (path) => fileName(path).split(".")[0];
    const stems = new Set(plain.map(({ path }) => stem(path)));
    const places = [];
    for (const [url, size] of this.#requested) {
      const file2 = places.length < mostFiles && size <= largestFile && stems.has(stem(url)) && fileAt(url, plain);
      if (file2) places.push({ name: file2.group, url });
    }
    return this.#examine(places, state);
  }
  /** For an atlas whose pages the game's server lacks, looks for one of the daemon's where that server would have it. */
  ofSample(name, path, lacking, state) {
    const escaped = path.split("/").map(encodeURIComponent);
    const manifests = [...this.#requested.keys()].filter((url) => /\.json(\?|$)/.test(url) && words(url).includes(name));
    const neighbours = lacking.length > 0 ? lacking.map(({ url }) => url) : manifests;
    const urls = neighbours.map((url) => new URL(escaped.at(-1) ?? "", url).href);
    if (urls.length === 0 && /^https?:/.test(location.href)) urls.push(new URL(escaped.join("/"), location.href).href);
    return this.#examine([...new Set(urls)].map((url) => ({ name, url })), state, true);
  }
  /** Reports whether a page is served from the output folder of a project, and not from a copy of that folder. */
  async isInProject({ url }) {
    const [, , basename = ""] = words(url);
    const ledger = new URL(`.${encodeURIComponent(basename)}.packrat`, url);
    const text = await (await this.#get(ledger.href, ""))?.text();
    const config = /^# project: (.+)$/m.exec(text ?? "")?.[1];
    return config !== void 0 && await this.#get(new URL(config, ledger).href, "") !== void 0;
  }
  #placesOf({ name = "", pages }) {
    return pages.flatMap((page) => {
      if (/^https?:/.test(page)) return { name, url: page };
      const fitting = [...this.#requested.keys()].filter((url) => fileName(url) === fileName(page));
      const named = fitting.length === 1 ? fitting : fitting.filter((url) => words(url).includes(name));
      return named.length > 0 ? named.map((url) => ({ name, url })) : fitting.map((url) => ({ name: "", url }));
    });
  }
  async #examine(places, state, mustExist = false) {
    const exhibits = places.map(async ({ name, url }) => {
      const now = await this.#hash(url, state).catch(() => void 0);
      const before = this.#hashes.get(url);
      if (now !== void 0) {
        const first = before?.first ?? now;
        this.#hashes.set(url, { first, latest: now });
        this.changed ||= now !== first;
        return [{ name, url, hash: now, gone: false, first }];
      }
      const hash = before?.latest ?? /\.([0-9a-f]{12})\.\w+$/.exec(fileName(url))?.[1];
      return hash === void 0 || mustExist ? [] : [{ name, url, hash, gone: true, first: before?.first }];
    });
    return (await Promise.all(exhibits)).flat();
  }
  async #hash(url, state) {
    const response = isSecureContext ? await this.#get(url, state) : void 0;
    if (!response) return void 0;
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }
  async #get(url, state) {
    const attempt = `${url} ${state}`;
    if (this.#failed.has(attempt)) return void 0;
    const response = await fetch(url, { cache: "no-store", signal: this.#signal }).catch(() => void 0);
    if (response && isServed(response)) return response;
    this.#failed.add(attempt);
    return void 0;
  }
};

// src/live/finder.ts
var Rank = { Foreign: 0, Unproven: 1, Failing: 2, Named: 3, Earlier: 4, Current: 5 };
var guessPatience = 2e3;
var sweepInterval = 12;
var Finder = class {
  /** Why the game follows no daemon, although one has answered. */
  refusal;
  #where;
  #holdings;
  #closing = new AbortController();
  #evidence = new Evidence(this.#closing.signal);
  /** The projects that have shown that they wrote what the game loaded, and what the first of them was shown. */
  #authors = /* @__PURE__ */ new Set();
  #proof;
  /** The last daemon that was trusted. Once that is `final`, no other project is followed. */
  #own;
  /** The holdings that need no more asking about. */
  #settled = /* @__PURE__ */ new Set();
  #last;
  #tied = false;
  /** Whether two projects have both written what the game holds. */
  #hasTwins = false;
  #searches = 0;
  constructor(where, holdings) {
    this.#where = where;
    this.#holdings = holdings;
  }
  /** Reports whether all that the game holds is known to be of a project. */
  isSureOf(project) {
    const last = this.#last;
    return last?.trusted === true && last.project === project && this.#settled.size > 0 && this.#unsettled().length === 0;
  }
  /** Reports whether a save may be taken from the daemon just found, which it may not while another fits as well. */
  allowsSaves() {
    if (this.#tied) this.refusal = "Two running projects have the game's art. Repaint a sprite, or give the address that `packrat status` prints as url or data-url.";
    return !this.#tied;
  }
  close() {
    this.#closing.abort();
  }
  /** Reports whether another search could end otherwise, although the daemon has said nothing. */
  async hasDoubts() {
    const last = this.#last;
    if (!last?.trusted) return true;
    if (this.#own?.final) return false;
    return this.#tied || last.rank === Rank.Named || String((await this.#verdict(last.address, []))?.neighbours) !== String(last.neighbours);
  }
  async find() {
    this.#where = this.#where.renew?.() ?? this.#where;
    const answers = await this.#askAround();
    const isLast = ({ project }) => Number(project === this.#last?.project);
    const [best, second] = answers.sort((a, b) => b.rank - a.rank || isLast(b) - isLast(a));
    this.#tied = best?.trusted === true && !best.final && second?.rank === best.rank;
    this.#last = best?.rank === Rank.Foreign ? void 0 : best;
    this.refusal = best && refusalOf(best);
    if (best) this.#searches = 0;
    if (best?.trusted) {
      const proven = [...answers, this.#own].flatMap((answer) => answer && answer.rank >= Rank.Earlier ? answer.project : []);
      this.#hasTwins ||= new Set(proven).size > 1;
      this.#own = best;
      if (best.final) for (const covered of best.covers) this.#settled.add(covered);
    } else if (answers.some(({ rank, project }) => rank === Rank.Foreign && project === this.#own?.project)) {
      this.#own = void 0;
      this.#settled.clear();
    }
    return this.#last;
  }
  #unsettled() {
    return this.#holdings().filter((holding) => !this.#settled.has(JSON.stringify(holding)));
  }
  /** Asks the first daemon that answers, and then those that it knows of. */
  async #askAround() {
    const { address, roams } = this.#where;
    const at = (port) => Object.assign(new URL(address), { port: String(port) });
    const sweep = roams && this.#searches++ % sweepInterval === 0 ? usualPorts().map(at) : [];
    const likely = roams ? [this.#last?.address ?? address, address, ...sweep] : [address];
    for (const href of new Set(likely.map(String))) {
      const first = await this.#ask(new URL(href));
      if (!first) continue;
      const neighbours = roams && !first.final ? first.neighbours : [];
      const others = await Promise.all(neighbours.map((port) => this.#ask(at(port))));
      return [first, ...others.flatMap((other) => other ?? [])];
    }
    if (this.#where.project === void 0) await this.#evidence.remember(this.#unsettled());
    return [];
  }
  async #ask(address) {
    const hello = await this.#get(resolvePath(address, "/status"));
    if (hello?.type !== "hello") return void 0;
    const { project } = hello;
    const { named, roams } = this.#where;
    const own = this.#own;
    const isOwn = own !== void 0 && own.project === project;
    const holdings = this.#unsettled();
    const covers = holdings.map((holding) => JSON.stringify(holding));
    if (this.#where.project !== void 0) {
      const trusted2 = project === this.#where.project;
      const rank2 = trusted2 ? Rank.Current : Rank.Foreign;
      return { address, project, trusted: trusted2, rank: rank2, neighbours: [], final: trusted2, covers: [...covers, "files"] };
    }
    if (project === void 0) {
      const trusted2 = !roams && (isOwn || !own);
      const rank2 = trusted2 ? Rank.Named : Rank.Foreign;
      return { address, project, trusted: trusted2, rank: rank2, neighbours: [], final: trusted2, covers };
    }
    const exhibits = await this.#gather(address, hello, holdings);
    const verdict = await this.#judge(address, project, exhibits);
    if (!verdict) return void 0;
    const { fit, neighbours } = verdict;
    const answer = { address, project, neighbours, covers: exhibits.length > 0 ? [...covers, "files"] : covers };
    if (fit === "foreign" || own?.final && !isOwn) return { ...answer, trusted: false, rank: Rank.Foreign, final: false };
    const gone = exhibits.some((exhibit) => exhibit.gone);
    const [page] = exhibits;
    const stale = fit === "earlier" && !gone;
    const contested = this.#hasTwins || own !== void 0 && own.rank >= Rank.Earlier && !isOwn;
    const ofCopy = stale && (contested || page !== void 0 && await this.#evidence.isInProject(page));
    const trusted = fit === "unknown" ? isOwn || named && !own && address.href === this.#where.address.href : !ofCopy;
    if (!trusted) {
      const failing = hello.errors?.some(({ atlas }) => !hello.atlases?.some((built) => built.atlas === atlas));
      return { ...answer, trusted, rank: failing ? Rank.Failing : Rank.Unproven, final: false };
    }
    const expected = gone ? "earlier" : "current";
    const proven = fit === expected ? Rank.Current : Rank.Earlier;
    const rank = fit === "unknown" ? Rank.Named : proven;
    const final = !roams || own?.final === true || rank === Rank.Current && (gone || this.#evidence.changed);
    return { ...answer, trusted, rank, final };
  }
  /** Returns what the game's server has now of what the game holds. */
  async #gather(address, hello, holdings) {
    const evidence = this.#evidence;
    const state = JSON.stringify(hello.atlases.map(({ revision, published }) => [revision, published]));
    let samples;
    const ofAtlas = async (holding) => {
      const { name } = holding;
      const pages = await evidence.ofPages(holding, state);
      const lacking = pages.every(({ first }) => first === void 0);
      if (!lacking || name === void 0 || address.origin === location.origin) return pages;
      samples ??= this.#verdict(address, []);
      const path = new Map(Object.entries((await samples)?.samples ?? {})).get(name);
      const sample = path === void 0 ? [] : await evidence.ofSample(name, path, pages, state);
      return sample.length > 0 ? sample : pages;
    };
    const exhibits = (await Promise.all(holdings.map(ofAtlas))).flat();
    if (this.#settled.size === 0 && (this.#where.roams || exhibits.every(({ name }) => name === ""))) {
      exhibits.push(...await evidence.ofFiles(hello.files ?? [], state));
    }
    return exhibits;
  }
  /** Another project's server may have taken the game's address, so a project must also have written what was there at first. */
  async #judge(address, project, exhibits) {
    const verdict = await this.#verdict(address, exhibits);
    if (verdict?.project !== project) return void 0;
    if (!isAccepted(verdict) || this.#authors.has(project)) return verdict;
    const loaded = this.#proof ?? exhibits.map((exhibit) => ({ ...exhibit, hash: exhibit.first ?? exhibit.hash }));
    const changed = loaded.some(({ hash }) => !exhibits.some((exhibit) => exhibit.hash === hash));
    const past = changed ? await this.#verdict(address, loaded) : verdict;
    if (past?.project !== project) return void 0;
    if (!isAccepted(past)) return { ...verdict, fit: "foreign" };
    this.#authors.add(project);
    if (loaded.length > 0) this.#proof = loaded;
    return verdict;
  }
  #verdict(address, exhibits) {
    const url = resolvePath(address, "/status");
    url.searchParams.set("verdict", "");
    url.searchParams.set("guessed", "");
    for (const { hash, name } of exhibits) url.searchParams.append("has", `${hash}:${name}`);
    return this.#get(url);
  }
  async #get(url) {
    const signal = this.#where.roams ? AbortSignal.timeout(guessPatience) : this.#closing.signal;
    try {
      return await (await request(url, { cache: "no-store", signal })).json();
    } catch {
      return void 0;
    }
  }
};
function isAccepted({ fit }) {
  return fit === "current" || fit === "earlier";
}
function refusalOf({ address, rank, covers }) {
  const daemon = `The daemon at ${shown(address)}`;
  const advice = "Run `packrat serve` in the game's project";
  if (rank === Rank.Foreign) return `${daemon} serves another project. ${advice}. If it runs already, reload the page.`;
  if (rank !== Rank.Unproven || covers.length === 0) return void 0;
  return `${daemon} may serve another project. ${advice}, and give the address that it prints as url or data-url.`;
}

// src/live/overlay.ts
var style = `
  :host { all: initial; }
  section {
    position: fixed; z-index: 2147483647; inset: auto 12px 12px; max-height: 45vh; overflow: auto;
    box-sizing: border-box; padding: 12px 44px 12px 16px; border-left: 4px solid #ff6b6b; border-radius: 6px;
    background: #1d1416f2; color: #f4eded; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  section[role=status] { border-color: #ffd479; }
  section[role=status] h2 { color: inherit; }
  h2 { margin: 0; color: #ff9d9d; font: inherit; font-weight: bold; }
  p { margin: 8px 0 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  b { color: #ffd479; }
  button {
    position: absolute; top: 6px; right: 8px; padding: 4px 8px; border: 0;
    background: none; color: inherit; font: 18px/1 sans-serif; cursor: pointer;
  }`;
var mostShown = 20;
var headings = {
  failure: "packrat: the game shows the last art that built",
  unbuilt: "packrat: the game lacks art that has never built",
  missing: "packrat: the game asks for art that does not exist",
  change: "packrat: frames were renumbered",
  stranger: "packrat: the game does not reload",
  away: "packrat: the game does not reload"
};
var Overlay = class {
  #host;
  #shown = "[]";
  /** Shows `notices`, or nothing if there are none. A dismissed panel returns when they change. */
  show(notices) {
    const text = JSON.stringify(notices);
    if (text === this.#shown || typeof document === "undefined") return;
    this.#shown = text;
    this.#host?.remove();
    this.#host = void 0;
    const [first] = notices;
    if (!first) return;
    const host = this.#host = element("packrat-overlay");
    const dismiss = element("button", "\xD7");
    dismiss.ariaLabel = "Dismiss";
    dismiss.onclick = () => {
      host.remove();
    };
    const panel = element("section", element("h2", headings[first.kind]), dismiss);
    panel.role = first.kind === "change" || first.kind === "away" ? "status" : "alert";
    for (const { place: place2, message } of notices.slice(0, mostShown)) {
      panel.append(element("p", element("b", place2), "\n", message));
    }
    if (notices.length > mostShown) panel.append(element("p", `and ${String(notices.length - mostShown)} more`));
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

// src/live/link.ts
var links = /* @__PURE__ */ new Map();
var restartTime = 5e3;
var Link = class _Link {
  daemon;
  absences;
  #closing = new AbortController();
  #address;
  #finder;
  #overlay = new Overlay();
  #users = /* @__PURE__ */ new Set();
  /** By atlas. Each stands until that atlas changes again. */
  #repointed = /* @__PURE__ */ new Map();
  /** When the daemon that the game followed went away. */
  #lost;
  /** `address` is the one that the game gave, if any. */
  static join(address, user) {
    const link = links.get(address) ?? new _Link(address);
    links.set(address, link);
    link.#users.add(user);
    return link;
  }
  constructor(address) {
    this.#address = address;
    const where = whereabouts(address);
    this.#finder = where && new Finder(where, () => [...this.#users].flatMap((user) => user.holdings()));
    this.daemon = new Daemon(address, this.#finder);
    this.absences = where && typeof location !== "undefined" ? new Absences(this.daemon, this.#closing.signal) : void 0;
    this.daemon.subscribe((event) => {
      this.#hear(event);
      this.refreshOverlay();
    });
  }
  /** The last to leave closes the connection. */
  leave(user) {
    this.#users.delete(user);
    this.refreshOverlay();
    if (this.#users.size > 0) return;
    this.#closing.abort();
    this.daemon.close();
    links.delete(this.#address);
  }
  refreshOverlay() {
    const users = [...this.#users].filter((user) => user.wantsOverlay);
    this.#overlay.show(users.length > 0 ? this.#notices(users) : []);
  }
  #notices(users) {
    const refusal = this.#finder?.refusal;
    if (refusal !== void 0) return [{ kind: "stranger", place: "daemon", message: refusal }];
    if (!this.daemon.connected) return this.#lost !== void 0 && Date.now() - this.#lost > restartTime ? [awayNotice] : [];
    const unbuilt = this.daemon.errors.filter((failure) => !this.#hasBuilt(failure));
    return [
      ...unbuilt.map((failure) => ({ ...failureNotice(failure), kind: "unbuilt" })),
      ...this.daemon.errors.filter((failure) => !unbuilt.includes(failure)).map(failureNotice),
      ...users.flatMap((user) => user.notices()),
      ...this.absences?.notices ?? [],
      ...this.#repointed.values()
    ];
  }
  /** A daemon does not list what has failed ever since it started, but the game may have loaded that from an earlier build. */
  #hasBuilt({ atlas, group }) {
    const { atlases, files } = this.daemon;
    const mayShow = (name) => [...this.#users].some((user) => user.mayShow?.(name) ?? holds(user, name));
    if (atlas !== "") return atlases.has(atlas) || mayShow(atlas);
    if (group) return files.some((file2) => file2.group === group) || this.absences?.concern(group) !== true;
    return atlases.size > 0 || mayShow();
  }
  #hear(event) {
    if (event.type === "offline") {
      this.#lost = Date.now();
      this.#repointed.clear();
    }
    if (event.type === "removed") this.#repointed.delete(event.atlas);
    if (event.type !== "atlas" || event.previous === event.revision) return;
    if (event.repointed?.length) this.#repointed.set(event.atlas, repointedNotice(event.atlas, event.repointed));
    else this.#repointed.delete(event.atlas);
  }
};
function holds(user, atlas) {
  return user.holdings().some(({ pages }) => atlas === void 0 || pages.flatMap(words).includes(atlas));
}

// src/live/restart.ts
var pause = 250;
var mostTries = 240;
var Restarter = class {
  #daemon;
  #signal;
  /** The JSON files that the web page has asked for. */
  #requested = /* @__PURE__ */ new Set();
  constructor(daemon, signal) {
    this.#daemon = daemon;
    this.#signal = signal;
    watchRequests(({ name }) => {
      if (/\.json(\?|$)/.test(name)) this.#requested.add(name);
    }, signal);
  }
  /** Returns the atlases that the game asked for, and that have no sprites. */
  empty() {
    const atlases = [...this.#daemon.atlases.values()];
    return atlases.flatMap(({ atlas, pages }) => pages.length === 0 && this.#manifestsOf(atlas).length > 0 ? atlas : []);
  }
  /** `followed` gives the names of the atlases that the game did load. The returned function ends the watch. */
  restartWhenBuilt(followed) {
    const daemon = this.#daemon;
    const awaited = /* @__PURE__ */ new Set();
    return daemon.subscribe(() => {
      for (const { atlas } of daemon.errors) if (atlas !== "" && !daemon.atlases.has(atlas)) awaited.add(atlas);
      for (const { atlas, pages } of daemon.atlases.values()) {
        if (pages.length === 0) awaited.add(atlas);
        else if (awaited.delete(atlas)) void followed().then((names) => this.#restartFor(atlas, names));
      }
    });
  }
  async #restartFor(atlas, followed) {
    if (followed.includes(atlas)) return;
    const wanted = this.#manifestsOf(atlas);
    if (wanted.length === 0 && followed.length > 0) return;
    await untilServed(wanted, this.#signal);
    if (!this.#signal.aborted) location.reload();
  }
  #manifestsOf(atlas) {
    return [...this.#requested].filter((url) => words(url).includes(atlas));
  }
};
async function untilServed(urls, signal) {
  const namesPage = async (url) => /"image":\s*"[^"]/.test(await (await fetch(url, { cache: "no-store", signal })).text());
  for (let tries = 0; tries < mostTries && !signal.aborted; tries++) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const answers = await Promise.all(urls.map((url) => namesPage(url).catch(() => false)));
    if (urls.length === 0 || answers.includes(true)) return;
  }
}

// src/live/session.ts
var followers = /* @__PURE__ */ new WeakMap();
var lookInterval = 250;
var Session = class {
  /** False on a page that has no daemon to look for, where a game must be left untouched. */
  hasAddress;
  #link;
  #options;
  #followers = /* @__PURE__ */ new Map();
  #files;
  #cleanups = [];
  #restarter;
  #discovery;
  #stopped = false;
  constructor(options) {
    const address = daemonAddress(options.url)?.href;
    this.hasAddress = address !== void 0;
    this.#options = options;
    this.#link = Link.join(options.url === void 0 ? void 0 : address, this);
    this.#files = new FileFollower(this.#link.daemon, options.onFile);
    if (!this.hasAddress) return;
    const { daemon } = this.#link;
    const look = () => {
      this.#look();
    };
    const timer = setInterval(look, lookInterval);
    this.onStop(() => {
      clearInterval(timer);
    });
    this.onStop(
      daemon.subscribe(({ type }) => {
        if (type === "hello") look();
      })
    );
    if (typeof document !== "undefined") this.#watchUnbuilt();
    this.#link.refreshOverlay();
  }
  get wantsOverlay() {
    return this.#options.overlay !== false;
  }
  notices() {
    const ofAtlases = [...this.#followers.values()].flatMap(
      (follower) => follower.missing().map((missing) => missingNotice(missing, follower.name))
    );
    const ofEngine = (this.#discovery?.missing() ?? []).map((missing) => missingNotice(missing, void 0));
    const followed = [...this.#followers.values()].map(({ name }) => name);
    const empty = (this.#restarter?.empty() ?? []).filter((atlas) => !followed.includes(atlas)).map(emptyNotice);
    return [...new Map([...empty, ...ofEngine, ...ofAtlases].map((notice) => [notice.place, notice])).values()];
  }
  mayShow(atlas) {
    return [...this.#followers.values()].some((follower) => follower.mayShow(atlas));
  }
  holdings() {
    this.#discovery?.scan();
    return [...this.#followers.values()].flatMap((follower) => follower.unloaded ? [] : follower.holding);
  }
  /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
  follow(asset, createTarget) {
    if (this.#followers.has(asset)) return;
    followers.get(asset)?.stop();
    const follower = new Follower(this.#link.daemon, createTarget(), ({ atlas, revision }) => {
      this.#link.refreshOverlay();
      this.#options.onUpdate?.({ atlas, revision });
    });
    followers.set(asset, follower);
    this.#followers.set(asset, follower);
  }
  /** Looks into an engine now, and from time to time while a daemon is there. */
  discover(discovery) {
    this.#discovery = discovery;
    this.#files.replacer = async (content, isFile) => {
      const outcome = await discovery.replaceFile(content, isFile);
      if (outcome === "too late" && this.#options.restart !== false && !this.#stopped) location.reload();
    };
    discovery.scan();
  }
  /** Tells of a load that failed out of the web page's sight, as in a worker. */
  noteFailedLoad(url) {
    this.#link.absences?.noteRequest(url, true);
  }
  /** Runs `cleanup` when the session stops. */
  onStop(cleanup) {
    this.#cleanups.push(cleanup);
  }
  stop() {
    if (this.#stopped) return;
    this.#stopped = true;
    for (const cleanup of this.#cleanups.reverse()) cleanup();
    for (const follower of this.#followers.values()) follower.stop();
    this.#followers.clear();
    this.#files.stop();
    this.#link.leave(this);
  }
  #watchUnbuilt() {
    const stopping = new AbortController();
    this.onStop(() => {
      stopping.abort();
    });
    this.#restarter = new Restarter(this.#link.daemon, stopping.signal);
    if (this.#options.restart !== false) this.onStop(this.#restarter.restartWhenBuilt(() => this.#followedNames()));
  }
  #look() {
    for (const [asset, follower] of this.#followers) {
      if (!follower.unloaded) continue;
      follower.stop();
      this.#followers.delete(asset);
    }
    if (this.#link.daemon.connected) this.#discovery?.scan();
    this.#link.refreshOverlay();
  }
  async #followedNames() {
    this.#look();
    return Promise.all([...this.#followers.values()].map((follower) => follower.identify().catch(() => void 0)));
  }
};

// src/live/lists.ts
function sameList(a, b) {
  return a === b || a?.length === b?.length && !!a?.every((item, i) => item === b?.[i]);
}
function refill(list, items) {
  list.length = items.length;
  items.forEach((item, i) => list[i] = item);
}
function refillJSON(held, content) {
  if (Array.isArray(held) && Array.isArray(content)) {
    refill(held, content);
    return true;
  }
  if (!isPlainObject(held) || !isPlainObject(content)) return false;
  for (const key of Object.keys(held)) Reflect.deleteProperty(held, key);
  Object.defineProperties(held, Object.getOwnPropertyDescriptors(content));
  return true;
}
function isPlainObject(value) {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

// src/phaser/objects.ts
function lookOf({ realWidth, realHeight, customPivot, pivotX, pivotY }) {
  return {
    width: realWidth,
    height: realHeight,
    originX: customPivot ? pivotX : 0.5,
    originY: customPivot ? pivotY : 0.5
  };
}
function gameObjects(game) {
  const objects = /* @__PURE__ */ new Set();
  for (const { sys } of game.scene.scenes) {
    for (const object of [...sys.displayList?.list ?? [], ...sys.updateList?.getActive?.() ?? []])
      objects.add(object);
  }
  for (const { list } of objects) if (Array.isArray(list)) for (const child of list) objects.add(child);
  return objects;
}
function refreshObject(object, texture, looks) {
  const frame = object.displayFrame ?? object.frame;
  if (frame?.texture !== texture) return;
  if (object.updateTileTexture) {
    object.dirty = true;
    if (object.displayFrame && texture.has(frame.name)) object.setFrame?.(frame.name);
    else object.updateTileTexture();
    return;
  }
  const was = looks.get(frame);
  if (!was) return;
  if (object.setSlices) {
    const { width, height, leftWidth, rightWidth, topHeight, bottomHeight } = object;
    object.setSlices(width, height, leftWidth, rightWidth, topHeight, bottomHeight);
    return;
  }
  const now = lookOf(frame);
  const differs = (...fields) => fields.some((field) => was[field] !== now[field]);
  const copied = (...fields) => fields.every((field) => object[field] === was[field]);
  if (differs("width", "height") && copied("width", "height")) {
    object.setSizeToFrame?.();
    object.updateDisplayOrigin?.();
  }
  if (differs("originX", "originY") && copied("originX", "originY")) object.setOrigin?.(now.originX, now.originY);
  if (object.isCropped) frame.updateCropUVs(object._crop, object.flipX, object.flipY);
  object.updateUVs?.();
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

// src/phaser/gl.ts
function glTextureOf(game, { glTexture, image }) {
  const gl = game.renderer?.gl;
  if (!gl || !glTexture) return void 0;
  if ("webGLTexture" in glTexture) return glTexture;
  const whileBound = (action) => {
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
    gl.bindTexture(gl.TEXTURE_2D, glTexture);
    const result = action();
    gl.bindTexture(gl.TEXTURE_2D, bound);
    return result;
  };
  const parameters = [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER];
  const values = whileBound(() => parameters.map((name) => gl.getTexParameter(gl.TEXTURE_2D, name)));
  const [wrapS = 0, wrapT = 0, minFilter = 0, magFilter = 0] = values;
  return {
    webGLTexture: glTexture,
    pixels: image,
    flipY: false,
    pma: true,
    format: gl.RGBA,
    ...{ wrapS, wrapT, minFilter, magFilter },
    update(pixels, width, height, flipY, ...sampling) {
      whileBound(() => {
        parameters.forEach((name, i) => {
          gl.texParameteri(gl.TEXTURE_2D, name, sampling[i] ?? 0);
        });
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        if (usesMipmaps(gl, sampling[2])) gl.generateMipmap(gl.TEXTURE_2D);
      });
      Object.assign(glTexture, { width, height });
    }
  };
}
function usesMipmaps(gl, minFilter) {
  return minFilter !== gl.NEAREST && minFilter !== gl.LINEAR;
}

// src/phaser/pages.ts
function createSource(texture, model, picture) {
  const source = new model.constructor(texture, picture);
  if (source.scaleMode !== model.scaleMode) source.setFilter(model.scaleMode);
  return source;
}
function destroySource(source) {
  const { image } = source;
  source.destroy();
  freeResource(image);
}
function moveFrame(frame, source, sourceIndex) {
  Object.assign(frame, { source, sourceIndex }, Object.hasOwn(frame, "glTexture") && { glTexture: source.glTexture });
}
function applyPages(game, texture, sources, pages) {
  const [first] = sources;
  if (!first || pages.length === 0) return;
  pages.forEach(({ picture, replaced, patches }, i) => {
    const source = sources[i];
    if (!source) sources[i] = createSource(texture, first, picture);
    else if (replaced) replace(game, source, picture);
    else if (patches.length > 0) patch(game, source, patches);
  });
  sources.splice(pages.length).forEach(destroySource);
}
function patch(game, source, patches) {
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  if (!gl || !glTexture) return;
  const { webGLTexture: texture, flipY, pma: premultiplied, minFilter } = glTexture;
  uploadPatches(gl, { texture, height: source.height, flipY, premultiplied, mipmaps: usesMipmaps(gl, minFilter) }, patches);
}
function replace(game, source, picture) {
  const { width, height } = picture;
  const { image: old } = source;
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  const isPowerOf2 = (width & width - 1) === 0 && (height & height - 1) === 0;
  Object.assign(source, { source: picture, image: picture, width, height, isPowerOf2, compressionAlgorithm: null });
  if (gl && glTexture) {
    const { flipY, wrapS, wrapT, minFilter, magFilter, format } = glTexture;
    const sampling = isPowerOf2 ? [wrapS, wrapT, minFilter] : [gl.CLAMP_TO_EDGE, gl.CLAMP_TO_EDGE, magFilter];
    glTexture.update(picture, width, height, flipY, ...sampling, magFilter, format);
  }
  freeResource(old);
}

// src/phaser/files.ts
var replacers = /* @__PURE__ */ new Map([
  ["image", replaceImage],
  ["spritesheet", replaceImage],
  ["json", replaceJSON],
  ["tilemapJSON", replaceTilemap],
  ["audio", replaceSound]
]);
function fileReplacer(game, loads, isPage) {
  return async (content, isFile) => {
    for (const load of await loads.of(isFile)) {
      const { type, key } = load;
      if (load.failed) {
        if (!loads.canFill(load)) return "too late";
        await addSound(game, key, content);
        load.failed = false;
      } else if (type !== "image" || !isPage(key)) {
        await replacers.get(type)?.(game, key, content);
      }
    }
    return "done";
  };
}
async function replaceImage(game, key, content) {
  const picture = toCanvas(await fetchPicture(content, "straight"));
  const texture = game.textures.list[key];
  const [source, ...others] = texture?.source ?? [];
  if (!texture || !source || others.length > 0) return;
  const looks = new Map(Object.values(texture.frames).map((frame) => [frame, lookOf(frame)]));
  replaceSpinePages(game.cache.custom["esotericsoftware.spine.atlas.cache"], source.image, picture);
  applyPages(game, texture, texture.source, [{ picture, replaced: true, patches: [] }]);
  texture.frames.__BASE?.setSize(picture.width, picture.height, 0, 0);
  for (const frame of looks.keys()) frame.updateUVs();
  for (const object of gameObjects(game)) refreshObject(object, texture, looks);
}
function replaceSpinePages(atlases, old, picture) {
  for (const key of atlases?.getKeys() ?? []) {
    for (const { texture } of (atlases?.get(key)).pages) {
      if (!texture || texture._image !== old) continue;
      texture._image = picture;
      texture.update?.(texture.useMipMaps);
    }
  }
}
async function replaceJSON({ cache }, key, content) {
  const data = await (await request(content)).json();
  if (cache.json.exists(key) && !refillJSON(cache.json.get(key), data)) cache.json.add(key, data);
}
async function replaceTilemap({ cache }, key, content) {
  const data = await (await request(content)).json();
  refillJSON(cache.tilemap.get(key)?.data, data);
}
async function replaceSound(game, key, content) {
  if (game.cache.audio.exists(key)) await addSound(game, key, content);
}
async function addSound({ cache, sound }, key, content) {
  if (!sound.context) return;
  const audioBuffer = await sound.context.decodeAudioData(await (await request(content)).arrayBuffer());
  cache.audio.add(key, audioBuffer);
  const { duration } = audioBuffer;
  for (const instance of sound.sounds.filter((other) => other.key === key)) {
    Object.assign(instance, { audioBuffer, totalDuration: duration }, instance.currentMarker ? {} : { duration });
  }
}

// src/intercept.ts
function intercept(owner, name, wrap) {
  const original = owner[name];
  let current = wrap(original);
  const forward = function(...args) {
    return current.apply(this, args);
  };
  owner[name] = forward;
  return () => {
    current = original;
    if (owner[name] === forward) owner[name] = original;
  };
}

// src/phaser/loads.ts
var complete = 17;
var lookInterval2 = 20;
var Loads = class {
  #game;
  /** By type and key. */
  #finished = /* @__PURE__ */ new Map();
  #pending = /* @__PURE__ */ new Map();
  constructor(game) {
    this.#game = game;
  }
  /** Notes the files that the game loads from now on, until the returned function is called. */
  watch() {
    const { scene, events } = this.#game;
    const stops = [];
    const begin = () => {
      if (stops.length > 0) return;
      const loaders = [scene.systemScene, ...scene.scenes].flatMap((other) => other?.load ?? []);
      if (loaders.length > 0) stops.push(...this.#watchLoaders(Object.getPrototypeOf(loaders[0])));
      for (const loader of loaders) this.#noteStarted(loader);
    };
    const starts = ["systemready", "ready", "poststep"];
    begin();
    for (const event of starts) events.on(event, begin);
    return () => {
      for (const event of starts) events.off(event, begin);
      for (const stop of stops) stop();
    };
  }
  /** Returns the loads of one file, once those that are under way have ended. They may be bringing its old content. */
  async of(isFile) {
    while (this.#isLoading(isFile)) await new Promise((resolve) => setTimeout(resolve, lookInterval2));
    return [...this.#finished.values()].filter(({ url }) => isFile(url));
  }
  /** Returns where an image came from, if the game was seen to load it. */
  urlOfImage(key) {
    const load = this.#finished.get(`image ${key}`);
    return load && new URL(load.url, document.baseURI).href;
  }
  /** A game asks for a sound each time that it plays it. From any other file it has built what it could by now. */
  canFill({ type, missed }) {
    return type === "audio" && !missed && this.#game.sound.context !== void 0;
  }
  #isLoading(isFile) {
    for (const [file2, loader] of this.#pending) if (!loader.isLoading()) this.#pending.delete(file2);
    return [...this.#pending.keys()].some((file2) => (file2.multiFile?.files ?? [file2]).some(({ src }) => isFile(src)));
  }
  #noteStarted(loader) {
    const { inflight } = loader;
    for (const file2 of inflight instanceof Set ? inflight : inflight.entries) this.#pending.set(file2, loader);
  }
  #watchLoaders(shared) {
    const isOurs = (loader) => loader.systems?.game === this.#game;
    const started = (loader) => {
      this.#noteStarted(loader);
    };
    const ended = (file2) => {
      const { type, key, src: url } = file2;
      this.#pending.delete(file2);
      this.#finished.set(`${type} ${key}`, { type, key, url, failed: file2.state !== complete, missed: false });
    };
    const { audio } = this.#game.cache;
    return [
      intercept(audio, "get", (get) => (key) => {
        const load = this.#finished.get(`audio ${key}`);
        if (load?.failed) load.missed = true;
        return get.call(audio, key);
      }),
      intercept(shared, "checkLoadQueue", (check) => {
        return function() {
          check.call(this);
          if (isOurs(this)) started(this);
        };
      }),
      intercept(shared, "fileProcessComplete", (finish) => {
        return function(file2) {
          if (isOurs(this)) ended(file2);
          finish.call(this, file2);
        };
      })
    ];
  }
};

// src/missing.ts
var mostRemembered = 256;
var Misses = class {
  #names = { frame: /* @__PURE__ */ new Set(), animation: /* @__PURE__ */ new Set() };
  add(kind, name) {
    if (this.#names[kind].size < mostRemembered) this.#names[kind].add(name);
  }
  forget(kind, name) {
    this.#names[kind].delete(name);
  }
  /** Forgets the names that exist by now, and returns the others. */
  remaining(exists) {
    const remaining = [];
    for (const kind of ["frame", "animation"]) {
      for (const name of this.#names[kind]) {
        if (exists({ kind, name })) this.#names[kind].delete(name);
        else remaining.push({ kind, name });
      }
    }
    return remaining;
  }
};

// src/phaser/placeholders.ts
var blankName = "__BLANK";
var byTexture = /* @__PURE__ */ new WeakMap();
function blankFrame(texture) {
  return byTexture.get(texture)?.get(blankName);
}
var Placeholders = class {
  #texture;
  #frames = /* @__PURE__ */ new Map();
  #misses = new Misses();
  #blank;
  constructor(texture) {
    this.#texture = texture;
    byTexture.set(texture, this);
  }
  get frames() {
    return this.#frames.values();
  }
  /** Answers for a name that the texture lacks, where Phaser would give its first frame. Returns how to stop. */
  watch() {
    const texture = this.#texture;
    return intercept(texture, "get", (get) => (name) => {
      if (!name || typeof name === "object" || texture.has(String(name))) return get.call(texture, name);
      const key = String(name);
      if (key !== blankName) this.#misses.add("frame", key);
      if (key !== blankName && !this.#frames.has(key)) get.call(texture, name);
      return this.get(key);
    });
  }
  /** Returns the placeholder of a name that the texture lacks. */
  get(key) {
    if (!this.#frames.has(key)) {
      this.#texture.add(key, 0, 0, 0, 1, 1)?.setScale9?.(0, 0, 0, 0);
      this.retire(key);
    }
    return this.#frames.get(key);
  }
  /** Takes a frame out of the texture, and makes it show nothing at the size it had. */
  retire(key) {
    const texture = this.#texture;
    const frame = texture.frames[key];
    const [first] = texture.source;
    if (!frame || !first) return;
    this.#blank ??= createSource(texture, first, blankPicture());
    const { realWidth, realHeight } = frame;
    moveFrame(frame, this.#blank, 0);
    frame.rotated = false;
    frame.setSize(1, 1, 0, 0);
    frame.setTrim(realWidth, realHeight, 0, 0, 1, 1);
    Reflect.deleteProperty(texture.frames, key);
    texture.frameTotal--;
    this.#frames.set(key, frame);
  }
  /** Puts a placeholder back into the texture, if there is one of that name. */
  revive(key) {
    const frame = this.#frames.get(key);
    if (!frame) return void 0;
    this.#frames.delete(key);
    this.#texture.frames[key] = frame;
    this.#texture.frameTotal++;
    return frame;
  }
  /** Forgets that names were asked for, because that was on behalf of an animation which speaks for itself. */
  excuse(keys) {
    for (const key of keys) this.#misses.forget("frame", key);
  }
  /** Lists the names that were asked for, or that one of `objects` shows. */
  missing(objects) {
    for (const object of this.#frames.size > 0 ? objects() : []) {
      const frame = object.displayFrame ?? object.frame;
      if (frame && frame.name !== blankName && this.#frames.get(frame.name) === frame) this.#misses.add("frame", frame.name);
    }
    return this.#misses.remaining(({ name }) => this.#texture.has(name));
  }
  destroy() {
    if (this.#blank) destroySource(this.#blank);
  }
};

// src/phaser/plays.ts
var Plays = class {
  #game;
  #onOwnAnimation;
  #misses = new Misses();
  #waiting = /* @__PURE__ */ new Map();
  #stopIntercepting;
  /** `onOwnAnimation` is called when a sprite plays one of its own, of whose making Phaser tells nobody. */
  constructor(game, onOwnAnimation) {
    this.#game = game;
    this.#onOwnAnimation = onOwnAnimation;
  }
  /** Begins to watch, if it has not yet and the game has a scene to make a sprite in. */
  watch() {
    if (this.#stopIntercepting) return;
    const make = this.#game.scene.scenes.find(({ sys }) => sys.make)?.sys.make;
    if (!make) return;
    const sample = make.sprite({ key: "__DEFAULT" }, false);
    const shared = Object.getPrototypeOf(sample.anims);
    sample.destroy();
    const noteStart = (state, request2) => {
      if (state.animationManager === this.#game.anims) this.#noteStart(state, request2);
    };
    this.#stopIntercepting = intercept(shared, "startAnimation" in shared ? "startAnimation" : "_startAnimation", (start) => {
      return function(request2, ...rest) {
        noteStart(this, request2);
        return start.call(this, request2, ...rest);
      };
    });
  }
  /** The names of the animations that were asked for in vain. */
  missing() {
    for (const state of this.#waiting.keys()) if (!state.parent) this.#waiting.delete(state);
    return this.#misses.remaining(({ name }) => this.#game.anims.exists(name));
  }
  resume() {
    for (const [state, request2] of [...this.#waiting]) {
      if (state.parent && this.#game.anims.exists(nameOf(request2))) state.play(request2);
    }
  }
  stop() {
    this.#stopIntercepting?.();
  }
  #noteStart(state, request2) {
    const name = nameOf(request2);
    this.#waiting.delete(state);
    const isOwn = state.exists?.(name) === true;
    if (isOwn) this.#onOwnAnimation();
    if (isOwn || this.#game.anims.exists(name)) return;
    this.#misses.add("animation", name);
    this.#waiting.set(state, request2);
    const frame = state.parent?.frame;
    if (state.currentAnim || !frame?.texture || frame.name !== frame.texture.firstFrame) return;
    const blank = blankFrame(frame.texture);
    if (blank) state.parent?.setFrame?.(blank.name);
  }
};
function nameOf(request2) {
  return typeof request2 === "string" ? request2 : nameOf(request2.key);
}

// src/live/fonts.ts
function pageStem(page) {
  return plainPath(page).replace(/(@[\d.]+x(?:_\d+)?)?(\.[a-z0-9]+)+$/, "$1");
}
function pageFamily(page) {
  return pageStem(fileName(page)).replace(/_\d+$/, "");
}
function fontTarget(name, page) {
  const family = (url) => pageFamily(url).replace(/@[\d.]+x$/, "");
  const identity = {
    name: void 0,
    hints: [page],
    keys: [name],
    keysIn: (manifest) => fontNamed(manifest, name) && manifest.pages.some(({ image }) => family(image) === family(page)) ? [name] : [],
    pages: [page]
  };
  return { identity, scale: Number(/@([\d.]+)x/.exec(fileName(page))?.[1] ?? 1), missing: () => [] };
}

// src/text.ts
var indexes = /* @__PURE__ */ new WeakMap();
function glyphsOf(font) {
  let glyphs = indexes.get(font);
  if (glyphs) return glyphs;
  glyphs = new Map(font.glyphs.map((glyph) => [glyph.id, { ...glyph, kerning: {} }]));
  for (const [first, second, amount] of font.kerning) {
    const glyph = glyphs.get(second);
    if (glyph) glyph.kerning[first] = amount;
  }
  indexes.set(font, glyphs);
  return glyphs;
}

// src/phaser/font.ts
function addFont(scene, key, atlas) {
  const { cache, textures } = scene.sys.game;
  const old = cache.bitmapFont.get(key);
  if (old?.texture === atlas) return;
  const xml = cache.xml.get(key) ?? cache.xml.get(`${key}.xml`);
  if (!xml) throw new Error(`the font "${key}" is not loaded; call load.xml with its key and its .xml file in preload`);
  const texture = textures.list[atlas];
  const file2 = xml.querySelector("page")?.getAttribute("file") ?? "";
  const page = texture?.source.length === 1 ? 0 : Number(/_(\d+)$/.exec(pageStem(file2))?.[1] ?? 1) - 1;
  if (!texture?.source[page] || pageFamily(pageData(texture).image ?? "") !== pageFamily(file2)) {
    throw new Error(`the font "${key}" lies on ${file2}, which is no page of a loaded atlas "${atlas}"`);
  }
  const font = parse(xml);
  const entry = { data: { font: font.name, size: 0, lineHeight: 0, chars: {} }, texture: atlas, frame: null };
  fill(entry, font, texture, page);
  if (old?.texture === key) textures.remove(key);
  cache.bitmapFont.add(key, entry);
}
function pageData({ customData }) {
  return customData.image === void 0 ? customData.textures?.[0] ?? customData.meta ?? {} : customData;
}
function fill(entry, font, texture, page) {
  const frame = pageFrame(texture, page);
  const { width, height } = frame.source;
  const v = (y) => frame.v0 + (frame.v1 - frame.v0) * y / height;
  const chars = {};
  for (const { id, frame: r, offset, advance, kerning } of glyphsOf(font).values()) {
    const centre = { centerX: Math.floor(r.width / 2), centerY: Math.floor(r.height / 2) };
    const uvs = { u0: r.x / width, v0: v(r.y), u1: (r.x + r.width) / width, v1: v(r.y + r.height) };
    chars[id] = { ...r, ...centre, ...uvs, xOffset: offset.x, yOffset: offset.y, xAdvance: advance, kerning, data: {} };
  }
  Object.assign(entry.data, { size: font.size, lineHeight: font.lineHeight, chars });
  Object.assign(entry, { frame: frame.name, fromAtlas: true });
  return frame;
}
function pageFrame(texture, page) {
  const name = `__PAGE ${String(page)}`;
  const { width = 1, height = 1 } = texture.source[page] ?? {};
  const Frame = texture.frames.__BASE?.constructor;
  const frame = new Frame(texture, name, page, 0, 0, width, height);
  Object.defineProperty(texture.frames, name, { value: frame, configurable: true });
  return frame;
}
function parse(xml) {
  const each = (tag) => [...xml.querySelectorAll(tag)].map((element2) => (name) => Number(element2.getAttribute(name)));
  return {
    name: xml.querySelector("info")?.getAttribute("face") ?? "",
    size: each("info")[0]?.("size") ?? 0,
    lineHeight: each("common")[0]?.("lineHeight") ?? 0,
    glyphs: each("char").map((n) => ({
      id: n("id"),
      page: n("page"),
      frame: { x: n("x"), y: n("y"), width: n("width"), height: n("height") },
      offset: { x: n("xoffset"), y: n("yoffset") },
      advance: n("xadvance")
    })),
    kerning: each("kerning").map((n) => [n("first"), n("second"), n("amount")])
  };
}

// src/phaser/text.ts
function fontsOn({ cache: { bitmapFont } }, texture) {
  const entries = bitmapFont.getKeys().map((key) => bitmapFont.get(key));
  return entries.filter((entry) => entry.texture === texture.key && !entry.data.retroFont);
}
var LiveFonts = class {
  #game;
  #texture;
  /** The manifest that each font shows. */
  #shown = /* @__PURE__ */ new WeakMap();
  constructor(game, texture) {
    this.#game = game;
    this.#texture = texture;
  }
  /** `sourceOf` returns where the texture has a page of the manifest. */
  take(manifest, sourceOf = (page) => page) {
    for (const entry of fontsOn(this.#game, this.#texture)) {
      const isOnPage = entry.frame === null || entry.frame.startsWith("__");
      const font = isOnPage ? fontNamed(manifest, entry.data.font) : void 0;
      if (this.#shown.get(entry) === manifest || !(font ?? this.#shown.has(entry))) continue;
      this.#shown.set(entry, manifest);
      const now = font ?? { ...entry.data, name: entry.data.font, glyphs: [], kerning: [] };
      const { size } = entry.data;
      const frame = fill(entry, now, this.#texture, sourceOf(pageOf(font)));
      for (const object of gameObjects(this.#game)) {
        if (object.fontData !== entry.data) continue;
        Object.assign(object, { frame, fromAtlas: true, _dirty: true }, object._fontSize === size && { _fontSize: now.size });
      }
    }
  }
};
function loneFontTarget(game, texture, name, url) {
  const fonts = new LiveFonts(game, texture);
  let shownPage;
  return {
    ...fontTarget(name, url),
    alive: () => texture.manager !== null,
    decoding: () => "straight",
    apply: ({ manifest, pages }) => {
      const index = pageOf(fontNamed(manifest, name));
      const page = pages[index];
      if (!page) return;
      const picture = page.replaced || page.patches.length > 0 || index !== shownPage ? copyOf(page.picture) : void 0;
      shownPage = index;
      if (picture) applyPages(game, texture, texture.source, [{ picture, replaced: true, patches: [] }]);
      texture.frames.__BASE?.setSize(page.picture.width, page.picture.height, 0, 0);
      fonts.take(manifest, () => 0);
    }
  };
}
function pageOf(font) {
  return font?.glyphs.find(({ frame }) => frame.width > 0)?.page ?? 0;
}
function copyOf(picture) {
  const canvas = createCanvas(picture);
  context(canvas).drawImage(picture, 0, 0);
  return canvas;
}

// src/timing.ts
var defaultFPS = 12;
function isStill({ name, frames, fps, loop, next, durations }) {
  const stem = (path) => path.replace(/\.[^./]*$/, "");
  const [key = ""] = frames;
  const untimed = [fps, loop, next, durations].every((value) => value === void 0);
  return frames.length === 1 && untimed && (key === name || stem(key) === name || key === stem(name));
}

// src/phaser/origins.ts
var Origins = class {
  /** The frame keys that the game's own files had. */
  #loaded;
  /** By their frames, the first version of each animation that had those. */
  #versions = /* @__PURE__ */ new Map();
  /** The current animations, by those of their frames that are also loaded ones. */
  #current = /* @__PURE__ */ new Map();
  #keys = /* @__PURE__ */ new Set();
  constructor(loaded) {
    this.#loaded = loaded;
  }
  /** Takes the animations and the frame keys of a new revision. */
  note(runs, keys) {
    this.#keys = keys;
    this.#current = /* @__PURE__ */ new Map();
    for (const run of runs) {
      file(this.#versions, run.frames, run);
      file(this.#current, this.#shared(run.frames), run);
    }
  }
  /** Looks for a version with exactly these frames. `key` is what the game calls its animation. */
  exact(key, frames) {
    const run = pick(this.#versions, key, frames);
    return run && { name: run.name, run };
  }
  /** Of the versions before the first revision, all that is known is which frames the game's files had. */
  likely(key, frames) {
    const run = pick(this.#current, key, this.#shared(frames));
    return run && { name: run.name, run: void 0 };
  }
  /** Reports whether the game's files had all of these frames, and the atlas now has none. */
  areLost(frames) {
    return frames.length > 0 && frames.every((key) => this.#loaded.has(key) && !this.#keys.has(key));
  }
  #shared(frames) {
    return frames.filter((key) => this.#loaded.has(key) && this.#keys.has(key));
  }
};
function file(index, frames, run) {
  const id = frames.join("\0");
  const runs = index.get(id) ?? [];
  if (!runs.some(({ name }) => name === run.name)) index.set(id, [...runs, run]);
}
function pick(index, key, frames) {
  const runs = index.get(frames.join("\0")) ?? [];
  return runs.find(({ name }) => name === key) ?? (frames.length > 0 ? runs.find((run) => !isStill(run)) : void 0);
}

// src/phaser/animations.ts
var LiveAnimations = class {
  #game;
  #texture;
  #placeholders;
  #origins;
  /** "lost" is for one whose frames were all gone before it could be told from the game's "own". */
  #known = /* @__PURE__ */ new WeakMap();
  /** The names of the animations that show nothing, because the atlas no longer has their frames. */
  #gone = /* @__PURE__ */ new Map();
  #runs;
  /** The atlas's animations that the game's files lack, until it is known that the game would have loaded them. */
  #added = /* @__PURE__ */ new Set();
  /** `loaded` holds the frame keys that the game's files had. */
  constructor(game, texture, placeholders, loaded) {
    this.#game = game;
    this.#texture = texture;
    this.#placeholders = placeholders;
    this.#origins = new Origins(loaded);
  }
  /** Takes a new revision. `had` holds the frame keys of before it. */
  take({ animations, frames }, had) {
    for (const { name, frames: frames2 } of animations) {
      if (this.#runs ? !this.#runs.has(name) : frames2.some((key) => !had.has(key))) this.#added.add(name);
    }
    this.#runs = new Map(animations.map((run) => [run.name, run]));
    this.#origins.note(animations, new Set(frames.map(({ key }) => key)));
  }
  /** Brings the game's animations to the last revision that was taken, and adds those of the `awaited` names. */
  apply(objects, awaited) {
    const runs = this.#runs;
    if (!runs) return;
    const owners = [this.#game.anims];
    const players = /* @__PURE__ */ new Map();
    for (const object of objects()) {
      if (object.anims) owners.push(object.anims);
      const playing = object.anims?.currentAnim;
      if (playing && !players.get(playing)?.push(object)) players.set(playing, [object]);
    }
    let namesakes = false;
    this.#gone.clear();
    for (const animation of owners.flatMap((owner) => owner.anims?.getArray() ?? [])) {
      if (!animation.frames.every(({ frame }) => frame.texture === this.#texture)) continue;
      const origin = this.#recognise(animation);
      if (origin === "lost") this.#gone.set(animation, animation.key);
      if (typeof origin === "string") continue;
      const { name } = origin;
      namesakes ||= animation.key === name;
      const run = runs.get(name);
      if (!run) this.#gone.set(animation, name);
      this.#update(animation, run ?? { name, frames: [blankName] }, run && origin.run, players.get(animation) ?? []);
      origin.run = run;
    }
    for (const name of [...awaited, ...namesakes ? this.#added : []]) {
      const run = runs.get(name);
      if (run && !isStill(run) && !this.#game.anims.exists(name)) this.#create(run);
    }
    if (namesakes) this.#added.clear();
  }
  /** Returns the name of the animation that an object plays, if that is gone. */
  goneFrom({ anims }) {
    return anims?.currentAnim ? this.#gone.get(anims.currentAnim) : void 0;
  }
  /** Lists the animations that are gone, and that one of `objects` still plays. */
  missing(objects) {
    if (this.#gone.size === 0) return [];
    const names = new Set([...objects()].flatMap((object) => this.goneFrom(object) ?? []));
    return [...names].map((name) => ({ kind: "animation", name }));
  }
  #recognise(animation) {
    const known = this.#known.get(animation);
    if (typeof known === "object") return known;
    const { key } = animation;
    const frames = frameKeys(animation);
    const guess2 = () => this.#origins.likely(key, frames) ?? (this.#origins.areLost(frames) ? "lost" : "own");
    const origin = this.#origins.exact(key, frames) ?? (known === "own" ? known : guess2());
    this.#known.set(animation, origin);
    if (origin !== "own") this.#placeholders.excuse(frames);
    return origin;
  }
  /** Adds an animation of the atlas to the game's, as atlas.anims.json would have. */
  #create(run) {
    this.#game.anims.create({ key: run.name, frames: this.#configs(run), frameRate: rateOf(run), repeat: repeatOf(run) });
  }
  #configs(run) {
    const durations = unevenDurations(run);
    return run.frames.map((frame, i) => ({ key: this.#texture.key, frame, duration: durations?.[i] ?? 0 }));
  }
  #update(animation, run, former, players) {
    const old = animation.frames;
    const reframed = !sameList(frameKeys(animation), run.frames);
    const retimed = former !== void 0 && !sameList(unevenDurations(former), unevenDurations(run));
    const frameRate = former && rateOf(former) !== rateOf(run) ? rateOf(run) : animation.frameRate;
    const repeat = former && repeatOf(former) !== repeatOf(run) ? repeatOf(run) : animation.repeat;
    if (!reframed && !retimed && frameRate === animation.frameRate && repeat === animation.repeat) return;
    const showing = new Set(players.filter(({ frame, anims }) => frame === anims?.currentFrame?.frame));
    const timed = retimed || run.durations !== void 0 && old.some(({ duration }) => duration > 0);
    const frames = animation.getFrames(this.#game.textures, this.#configs(run)).map((fresh, i) => {
      const { textureFrame, frame } = fresh;
      return Object.assign(old[i] ?? fresh, {
        textureFrame,
        frame,
        duration: timed ? fresh.duration : old[i]?.duration ?? 0
      });
    });
    const [first, last] = [frames[0], frames.at(-1)];
    if (!first || !last) return;
    animation.frames = frames;
    animation.updateFrameSequence();
    for (const surplus of old.slice(frames.length))
      Object.assign(surplus, { isLast: true, nextFrame: first, prevFrame: last });
    for (const player of players) {
      const state = player.anims;
      if (!state?.currentFrame) continue;
      if (!frames.includes(state.currentFrame)) state.currentFrame = last;
      const { frame } = state.currentFrame;
      if (showing.has(player) && player.frame !== frame) player.setFrame?.(frame.name);
      const rate = state.frameRate === animation.frameRate ? frameRate : state.frameRate;
      setPace(state, frames.length, rate);
      const field = "_repeat" in state ? "_repeat" : "repeat";
      if (state[field] === animation.repeat && repeat !== state[field]) {
        Object.assign(state, { [field]: repeat, repeatCounter: repeat < 0 ? Number.MAX_VALUE : repeat });
      }
    }
    animation.repeat = repeat;
    setPace(animation, frames.length, frameRate);
  }
};
function frameKeys({ frames }) {
  return frames.map(({ textureFrame }) => String(textureFrame));
}
function setPace(target, frames, frameRate) {
  Object.assign(target, { frameRate, duration: 1e3 * frames / frameRate, msPerFrame: 1e3 / frameRate });
}
function rateOf({ fps = defaultFPS, durations }) {
  return durations ? 1e3 * durations.length / durations.reduce((sum, ms) => sum + Math.max(ms, 1), 0) : fps;
}
function unevenDurations({ durations }) {
  return durations?.some((ms) => ms !== durations[0]) ? durations.map((ms) => Math.max(ms, 1)) : void 0;
}
function repeatOf({ loop }) {
  return loop === false ? 0 : -1;
}

// src/phaser/sampling.ts
var filterModes = { linear: 0, nearest: 1 };
function applySampling(game, source, { filter, wrap, mipmaps }) {
  if (filter) source.setFilter(filterModes[filter]);
  if (!source.isPowerOf2 || !(wrap ?? mipmaps)) return;
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  if (!gl || !glTexture) return;
  const { width, height } = source;
  const { pixels, flipY, magFilter, format } = glTexture;
  const mode = (axis) => wrap?.includes(axis) ? gl.REPEAT : gl.CLAMP_TO_EDGE;
  const wraps = wrap ? [mode("x"), mode("y")] : [glTexture.wrapS, glTexture.wrapT];
  const mipmapFilter = magFilter === gl.NEAREST ? gl.NEAREST_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
  glTexture.update(pixels, width, height, flipY, ...wraps, mipmaps ? mipmapFilter : glTexture.minFilter, magFilter, format);
}

// src/phaser/texture.ts
var base = "__BASE";
var LiveTexture = class {
  placeholders;
  #game;
  #texture;
  #animations;
  /** The frames that came from the atlas, as against those the game added. */
  #keys;
  /** Whether premultiplied pages were loaded as such. Phaser's own loader takes every image to be straight. */
  #knowsAlpha;
  /** The early versions of Phaser 3 do not read them, and a reload must not move what they drew. */
  #knowsPivots;
  #fonts;
  #pictures = [];
  /** What the pages show, once they have taken a revision. */
  #manifest;
  /** Reports whether a texture came from a JSON atlas. */
  static isAtlas(texture) {
    return pageData(texture).image !== void 0;
  }
  constructor(game, texture) {
    this.#game = game;
    this.#texture = texture;
    this.placeholders = new Placeholders(texture);
    this.#fonts = new LiveFonts(game, texture);
    this.#knowsAlpha = !(texture.source[0]?.image instanceof HTMLImageElement);
    const names = Object.keys(texture.frames).filter((name) => name !== base);
    const parsed = names.filter(
      (name) => texture.frames[name].customData?.frame
    );
    this.#keys = new Set(parsed.length > 0 ? parsed : names);
    this.#animations = new LiveAnimations(game, texture, this.placeholders, this.#keys);
    this.#knowsPivots = !Object.values(texture.frames).some(({ customData, customPivot }) => "pivot" in customData && !customPivot);
    const onRemoved = (key) => {
      if (key !== texture.key) return;
      game.textures.off("removetexture", onRemoved);
      this.placeholders.destroy();
      this.#pictures.forEach(free);
    };
    game.textures.on("removetexture", onRemoved);
  }
  target(name, plays) {
    const texture = this.#texture;
    const { image = "", normalMap = "", scale } = pageData(texture);
    const objects = () => gameObjects(this.#game);
    const unexplained = () => [...objects()].filter((object) => this.#animations.goneFrom(object) === void 0);
    const pages = texture.customData.textures?.flatMap((page) => page.image ?? []) ?? [image];
    return {
      identity: { name, hints: [texture.key, image], keys: [...this.#keys], pages },
      scale: Number(/@([\d.]+)x/.exec(image)?.[1] ?? scale ?? 1),
      alive: () => texture.manager !== null,
      missing: () => [...this.placeholders.missing(unexplained), ...this.#animations.missing(objects)],
      decoding: ({ premultiplied }) => premultiplied && this.#knowsAlpha ? "restore" : "straight",
      chooseMap: (available) => {
        if (texture.dataSource.length === 0) return void 0;
        const named = available.filter((map) => normalMap.includes(map)).sort((a, b) => b.length - a.length);
        return named[0] ?? available[0];
      },
      apply: (change) => {
        this.#apply(change, plays);
      }
    };
  }
  /** Brings the game's animations up to date, also those that it has made since the last change. */
  animate(plays) {
    const awaited = plays.missing().map(({ name }) => name);
    this.#animations.apply(() => gameObjects(this.#game), awaited);
    plays.resume();
  }
  /** Brings the game's fonts up to date, also those that it has added since the last change. */
  typeset() {
    if (this.#manifest) this.#fonts.take(this.#manifest);
  }
  #apply({ manifest, previous, pages, mapPages }, plays) {
    const texture = this.#texture;
    const objects = gameObjects(this.#game);
    applyPages(this.#game, texture, texture.source, pages);
    applyPages(this.#game, texture, texture.dataSource, mapPages);
    this.#pictures = [...pages, ...mapPages].map(({ picture }) => picture);
    const sampling = changedSampling(previous ?? manifest, manifest);
    for (const source of [...texture.source, ...texture.dataSource]) applySampling(this.#game, source, sampling);
    const looks = /* @__PURE__ */ new Map();
    const had = this.#keys;
    if (manifest !== previous) {
      for (const frame of [...Object.values(texture.frames), ...this.placeholders.frames])
        looks.set(frame, lookOf(frame));
      this.#placeFrames(manifest);
    }
    for (const object of objects) refreshObject(object, texture, looks);
    if (manifest === previous) return;
    this.#manifest = manifest;
    this.typeset();
    this.#animations.take(manifest, had);
    this.animate(plays);
  }
  #placeFrames(manifest) {
    const texture = this.#texture;
    const keys = new Set(manifest.frames.map(({ key }) => key));
    for (const frame of manifest.frames) {
      const source = texture.source[frame.page];
      const live = this.#list(frame.key);
      if (live && source) place(live, this.#knowsPivots ? frame : { ...frame, pivot: void 0 }, source);
    }
    for (const key of this.#keys) if (!keys.has(key)) this.placeholders.retire(key);
    this.#keys = keys;
    const [first] = texture.source;
    if (first) texture.frames[base]?.setSize(first.width, first.height, 0, 0);
    if (!texture.has(texture.firstFrame)) texture.firstFrame = manifest.frames[0]?.key ?? base;
  }
  #list(key) {
    const texture = this.#texture;
    if (texture.has(key)) return texture.frames[key];
    return this.placeholders.revive(key) ?? texture.add(key, 0, 0, 0, 1, 1);
  }
};
function place(live, frame, source) {
  const { width, height } = uprightSize(frame);
  const { offset, pivot, nineSlice, rotated } = frame;
  moveFrame(live, source, frame.page);
  Object.assign(live, { rotated, customPivot: pivot !== void 0, pivotX: pivot?.x ?? 0, pivotY: pivot?.y ?? 0 });
  live.setSize(width, height, frame.frame.x, frame.frame.y);
  live.setTrim(frame.source.width, frame.source.height, offset.x, offset.y, width, height);
  Object.assign(live.data, { trim: frame.trimmed, scale9: false, is3Slice: false });
  for (const field of ["padding", "slices", "points"]) Object.assign(live.customData, { [field]: frame[field] });
  if (rotated) live.updateUVsInverted();
  if (nineSlice) {
    const { left, top, right, bottom } = nineSlice;
    live.setScale9?.(left, top, frame.source.width - left - right, frame.source.height - top - bottom);
  }
}

// src/encodings.ts
var gpuEncodings = /* @__PURE__ */ new Map([
  ["bc7", { webGL: "EXT_texture_compression_bptc", webGPU: "texture-compression-bc" }],
  ["astc", { webGL: "WEBGL_compressed_texture_astc", webGPU: "texture-compression-astc" }]
]);
function isGPUTexture(file2) {
  return /\.ktx2?$/.test(file2);
}
async function loadBest({ image, images = {} }, device, where, load) {
  const preferred = Object.entries(images).filter(([, file2]) => file2 !== image);
  const fallbackEncoding = /\.(\w+)\.ktx2?$/.exec(image)?.[1] ?? "";
  const files = [...preferred, [fallbackEncoding, image]].flatMap(
    ([encoding, file2]) => canDraw(device, encoding, file2) ? file2 : []
  );
  const last = files.pop();
  if (last === void 0) {
    throw new Error(`${where}: ${image} cannot be drawn here; end the atlas's image list with "png8" or "png" to fall back on`);
  }
  for (const file2 of files) {
    try {
      return await load(file2);
    } catch {
      continue;
    }
  }
  return load(last);
}
function canDraw({ gl, features }, encoding, file2) {
  if (!isGPUTexture(file2)) return true;
  const needs = gpuEncodings.get(encoding);
  if (!needs || file2.endsWith(".ktx2")) return false;
  return Boolean(gl?.getExtension(needs.webGL) ?? features?.has(needs.webGPU));
}

// src/phaser/ktx.ts
var signature = "\xABKTX 11\xBB\r\n\n";
var offsets = { internalFormat: 28, width: 36, height: 40, levels: 56, keysLength: 60, keys: 64 };
function parseKTX(buffer, file2) {
  const damaged = () => new Error(`${file2}: not a whole KTX 1 texture; run packrat build again`);
  const view = new DataView(buffer);
  const number = (at2) => {
    if (at2 + 4 > buffer.byteLength) throw damaged();
    return view.getUint32(at2, true);
  };
  const width = number(offsets.width);
  const height = number(offsets.height);
  if (String.fromCharCode(...new Uint8Array(buffer, 0, signature.length)) !== signature) throw damaged();
  const mipmaps = [];
  let at = offsets.keys + number(offsets.keysLength);
  for (let level = 0; level < Math.max(number(offsets.levels), 1); level++) {
    const size = { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
    const length = 16 * Math.ceil(size.width / 4) * Math.ceil(size.height / 4);
    if (number(at) !== length || at + 4 + length > buffer.byteLength) throw damaged();
    mipmaps.push({ ...size, data: new Uint8Array(buffer, at + 4, length) });
    at += 4 + length;
  }
  const internalFormat = number(offsets.internalFormat);
  return { compressed: true, format: "KTX", internalFormat, generateMipmap: false, width, height, mipmaps, topDown: true };
}

// src/phaser/upright.ts
var mended = /* @__PURE__ */ new WeakSet();
function sampleFrame(game) {
  return game.textures.list.__DEFAULT?.get();
}
function isBottomUp(game) {
  return sampleFrame(game)?.v0 === 1;
}
function drawTopDownPagesUpright(game) {
  const shared = Object.getPrototypeOf(sampleFrame(game));
  if (!isBottomUp(game) || mended.has(shared)) return;
  mended.add(shared);
  intercept(shared, "updateUVs", (update) => {
    return function() {
      return turned(this, update.call(this));
    };
  });
  intercept(shared, "setCropUVs", (set) => {
    return function(...args) {
      return turned(this, set.apply(this, args));
    };
  });
}
function turned(frame, uvs) {
  const { topDown = false } = frame.source.source ?? {};
  return topDown ? Object.assign(uvs, { v0: 1 - uvs.v0, v1: 1 - uvs.v1 }) : uvs;
}

// src/phaser/loader.ts
function loadAtlas(scene, key, url) {
  const { load, sys } = scene;
  if (Object.hasOwn(sys.game.textures.list, key)) return;
  const takeOver = (_key, _type, _loader, file2) => {
    file2.onProcess = () => {
      addAtlas(sys.game, key, new URL(file2.src, document.baseURI), file2.xhrLoader.responseText).then(
        () => {
          file2.onProcessComplete();
        },
        (error) => {
          console.error(error);
          file2.onProcessError();
        }
      );
    };
  };
  load.on("addfile", takeOver);
  load.text(key, url);
  load.off("addfile", takeOver);
}
async function addAtlas(game, key, url, text) {
  const entries = parseEntries(text, shown(url));
  const beside = (file2) => Object.assign(new URL(file2, url), { search: url.search });
  const loadPage = (entry) => {
    const compressible = entry.premultiplied && !(entry.normalMap && isBottomUp(game));
    return loadBest(entry, compressible ? { gl: game.renderer?.gl } : {}, shown(url), async (file2) => {
      if (isGPUTexture(file2)) return parseKTX(await (await request(beside(file2))).arrayBuffer(), shown(beside(file2)));
      return entry.premultiplied ? fetchPicture(beside(file2), "restore") : fetchImage(beside(file2));
    });
  };
  const [pages, normalMaps] = await Promise.all([
    Promise.all(entries.map(loadPage)),
    Promise.all(entries.flatMap(({ normalMap }) => normalMap ? fetchImage(beside(normalMap)) : []))
  ]);
  if (pages.some((page) => "compressed" in page)) drawTopDownPagesUpright(game);
  const texture = game.textures.addAtlasJSONArray(key, pages, entries, normalMaps.length > 0 ? normalMaps : void 0);
  for (const source of [...texture?.source ?? [], ...texture?.dataSource ?? []]) applySampling(game, source, entries[0] ?? {});
}
function parseEntries(text, file2) {
  const wrong = `${file2}: not a Phaser atlas; list "phaser" in the atlas's formats and load its atlas.phaser.json`;
  let json;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(wrong, { cause });
  }
  if (!Array.isArray(json?.textures)) throw new Error(wrong);
  return json.textures;
}
async function fetchImage(url) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url.href });
  await image.decode().catch((cause) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return image;
}

// src/phaser/index.ts
var liveTextures = /* @__PURE__ */ new WeakMap();
var loadsByGame = /* @__PURE__ */ new WeakMap();
var sessions = /* @__PURE__ */ new WeakMap();
function hotReload(gameOrScene, options = {}) {
  const game = gameOrScene.sys?.game ?? gameOrScene;
  const session = new Session(options);
  sessions.get(game)?.stop();
  sessions.set(game, session);
  if (!session.hasAddress) return session;
  claimPage();
  let isAdopting = false;
  const adoptAnimations = () => {
    if (isAdopting) return;
    isAdopting = true;
    queueMicrotask(() => {
      for (const texture of Object.values(game.textures.list)) liveTextures.get(texture)?.animate(plays);
      isAdopting = false;
    });
  };
  const plays = new Plays(game, adoptAnimations);
  const names = new Map(Object.entries(options.textures ?? {}).map(([name, key]) => [key, name]));
  const follow = (texture) => {
    if (!names.has(texture.key) && !LiveTexture.isAtlas(texture)) return;
    const live = liveTextures.get(texture) ?? new LiveTexture(game, texture);
    liveTextures.set(texture, live);
    plays.watch();
    session.follow(live, () => {
      session.onStop(live.placeholders.watch());
      return live.target(names.get(texture.key), plays);
    });
  };
  const followFonts = (texture) => {
    const atlas = liveTextures.get(texture);
    atlas?.typeset();
    const [font] = atlas ? [] : fontsOn(game, texture);
    const url = font && loads.urlOfImage(texture.key);
    if (font && url !== void 0) session.follow(texture, () => loneFontTarget(game, texture, font.data.font, url));
  };
  const scan = () => {
    for (const texture of Object.values(game.textures.list)) {
      follow(texture);
      followFonts(texture);
    }
  };
  const isPage = (key) => game.textures.list[key]?.customData.meta?.app === "packrat";
  const loads = loadsByGame.get(game) ?? new Loads(game);
  loadsByGame.set(game, loads);
  session.discover({ scan, missing: () => plays.missing(), replaceFile: fileReplacer(game, loads, isPage) });
  session.onStop(loads.watch());
  const followAdded = (_key, texture) => {
    follow(texture);
  };
  const stop = () => {
    session.stop();
  };
  game.textures.on("addtexture", followAdded);
  const fontEvents = game.cache.bitmapFont.events;
  game.anims.on("add", adoptAnimations);
  fontEvents?.on("add", scan);
  game.events.once("destroy", stop);
  session.onStop(() => {
    game.textures.off("addtexture", followAdded);
    game.anims.off("add", adoptAnimations);
    fontEvents?.off("add", scan);
    game.events.off("destroy", stop);
    plays.stop();
  });
  return session;
}
export {
  addFont,
  hotReload,
  loadAtlas
};
