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
        for (const file of event.files ?? []) this.#files.set(fileID(file), file);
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
    for (const [id2, file] of this.#files) if (!listed.has(id2)) this.#note(file, void 0);
    for (const file of listed.values()) this.#note(file, file.url);
    if (this.#assumed) void this.#catchUp();
  }
  async #catchUp() {
    const changed = await this.#daemon.filesSinceLoad();
    const assumed = this.#assumed;
    if (!changed || !assumed) return;
    this.#assumed = void 0;
    for (const file of changed) {
      const id2 = fileID(file);
      const first = assumed.get(id2);
      const isOvertaken = this.#files?.get(id2) !== first;
      if (isOvertaken || told.has(id2) && told.get(id2) === first?.url) continue;
      this.#files?.set(id2, { ...file, url: unknown });
      this.#note(file, first?.url);
    }
  }
  #note(file, url) {
    const id2 = fileID(file);
    const { group } = file;
    const path = file.unhashed ?? file.path;
    const files = this.#files ??= /* @__PURE__ */ new Map();
    if (files.get(id2)?.url === url) return;
    if (url === void 0) files.delete(id2);
    else files.set(id2, { group, path, url });
    this.#onChange?.();
    const isNewest = () => !this.#stopped && files === this.#files && files.get(id2)?.url === url;
    const tell = async () => {
      if (!isNewest()) return;
      const vouched = this.#project === void 0 || await this.#daemon.vouch(true);
      if (!isNewest()) return;
      if (!vouched) {
        files.set(id2, { group, path, url: unknown });
        return;
      }
      const content = url === void 0 ? void 0 : this.#daemon.resolve(url);
      const isFile = (loaded) => endsWith(loaded, path) && fileAt(loaded, files.values()) === files.get(id2);
      try {
        if (content) await this.replacer?.(content, isFile);
      } catch (error) {
        await this.#superseded(isNewest);
        if (isNewest()) console.warn(`packrat: cannot reload ${path}:`, error);
      }
      if (!isNewest() || !this.#onFile) return;
      told.set(id2, url);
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
  return new Map(files.map((file) => [fileID(file), { ...file, path: file.unhashed ?? file.path }]));
}
function fileAt(url, files) {
  const fitting = [...files].filter(({ path }) => endsWith(url, path));
  const longest = Math.max(...fitting.map(({ path }) => path.length));
  const best = fitting.filter(({ path }) => path.length === longest);
  const named2 = best.length === 1 ? best : best.filter(({ group }) => pathOf(url).includes(`/${group}/`));
  return named2.length === 1 ? named2[0] : void 0;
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
function failureNotice({ atlas, group = "", file, line, message }) {
  return { kind: "failure", place: (file || atlas || group) + (line ? `:${String(line)}` : ""), message };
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
    return [...this.#absent.values()].some((file) => file.group === group);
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
    const plain = files.map((file) => ({ ...file, path: file.unhashed ?? file.path }));
    const stem = (path) => fileName(path).split(".")[0];
    const stems = new Set(plain.map(({ path }) => stem(path)));
    const places = [];
    for (const [url, size] of this.#requested) {
      const file = places.length < mostFiles && size <= largestFile && stems.has(stem(url)) && fileAt(url, plain);
      if (file) places.push({ name: file.group, url });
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
      const named2 = fitting.length === 1 ? fitting : fitting.filter((url) => words(url).includes(name));
      return named2.length > 0 ? named2.map((url) => ({ name, url })) : fitting.map((url) => ({ name: "", url }));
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
    const { named: named2, roams } = this.#where;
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
    const trusted = fit === "unknown" ? isOwn || named2 && !own && address.href === this.#where.address.href : !ofCopy;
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
    if (group) return files.some((file) => file.group === group) || this.absences?.concern(group) !== true;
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

// src/pixi/frame.ts
function lookOf({ orig, defaultAnchor, defaultBorders: defaultBorders2 }) {
  return { width: orig.width, height: orig.height, anchor: defaultAnchor, borders: defaultBorders2 };
}
function geometryOf({ source, uvs, orig, trim, defaultAnchor, defaultBorders: defaultBorders2 }) {
  const box = trim;
  const edges = defaultBorders2 && [
    defaultBorders2.left,
    defaultBorders2.top,
    defaultBorders2.right,
    defaultBorders2.bottom
  ];
  const quad = [source.uid, uvs.x0, uvs.y0, uvs.x2, uvs.y2, orig.width, orig.height];
  return [quad, box?.x, box?.y, box?.width, box?.height, defaultAnchor?.x, defaultAnchor?.y, edges].join();
}
function pageRect({ x, y, width, height }, { resolution: k }) {
  return { x: x / k, y: y / k, width: width / k, height: height / k };
}
function place(texture, frame, source) {
  const box = (rect) => pageRect(rect, source);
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
    ...frame.nineSlice && { borders: borders(frame, scale) },
    ...frame.padding && { padding: frame.padding },
    ...frame.slices && { slices: frame.slices },
    ...frame.points && { points: frame.points }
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

// src/pixi/sampling.ts
function samplingOptions({ filter, wrap, mipmaps }) {
  const mode = (axis) => wrap?.includes(axis) ? "repeat" : "clamp-to-edge";
  return {
    ...filter && { scaleMode: filter },
    ...wrap && { addressModeU: mode("x"), addressModeV: mode("y") },
    ...mipmaps && { autoGenerateMipmaps: true }
  };
}

// src/pixi/pages.ts
var Pages = class {
  #first;
  #sources;
  #compressed;
  #used;
  /** Whether the sources hold our pictures rather than the loader's. */
  #taken = false;
  #blank;
  constructor(first, sources) {
    this.#first = first;
    this.#sources = sources;
    this.#compressed = first.uploadMethodId === "compressed";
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
      if (replaced) replacePicture(source, picture);
      else if (patches.length > 0 && !(renderer && patch(renderer, source, patches))) source.update();
    });
    for (const source of this.#sources.slice(pages.length, this.#used)) replacePicture(source, blankPicture());
    this.#used = pages.length;
    this.#taken = true;
  }
  sample(sampling) {
    const { autoGenerateMipmaps, ...style2 } = samplingOptions(sampling);
    for (const source of this.#sources) {
      if (Object.keys(style2).length > 0) Object.assign(source.style, style2).update();
      if (!autoGenerateMipmaps) continue;
      source.autoGenerateMipmaps = true;
      source.unload();
    }
  }
  #create(resource) {
    const first = this.#first;
    const Source = this.#compressed ? Object.getPrototypeOf(first.constructor) : first.constructor;
    const { alphaMode, autoGenerateMipmaps, format, style: style2 } = first;
    const { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy } = style2;
    const sampling = { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy };
    const source = new Source({ resource, alphaMode, autoGenerateMipmaps, format });
    source.uploadMethodId = "image";
    Object.assign(source.style, sampling).update();
    first.once("destroy", () => {
      freeResource(source.resource);
      source.destroy();
    });
    return source;
  }
};
function decodingOf(source) {
  return source.alphaMode === "premultiply-alpha-on-upload" ? "straight" : "raw";
}
function replacePicture(source, picture) {
  const old = source.resource;
  if (old === picture) return;
  if (source.uploadMethodId === "compressed") {
    source.unload();
    const autoGenerateMipmaps = source.mipLevelCount > 1;
    Object.assign(source, { uploadMethodId: "image", format: "bgra8unorm", mipLevelCount: 1, autoGenerateMipmaps });
  }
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

// src/pixi/files.ts
var failures = /* @__PURE__ */ new WeakMap();
function noteFailedLoads(assets, onFailure) {
  const failed = failures.get(assets) ?? /* @__PURE__ */ new Set();
  failures.set(assets, failed);
  const loader = assets.loader;
  return intercept(loader, "_getLoadPromiseAndParser", (load) => (url, ...rest) => {
    const loading = load.call(loader, url, ...rest);
    failed.delete(url);
    loading.promise.catch(() => {
      failed.add(url);
      onFailure(url);
    });
    return loading;
  });
}
function fileReplacer(assets, views, isPage) {
  return async (content, isFile) => {
    for (const [url, { promise }] of Object.entries(assets.loader.promiseCache)) {
      if (!isFile(url)) continue;
      const asset = await promise.catch(() => void 0);
      if (isPicture(asset) && !isPage(asset)) await replaceTexture(asset, content, views);
      else if (isSound(asset)) await replaceSound(asset, content);
      else if (Array.isArray(asset) || isPlainObject(asset)) refillJSON(asset, await (await request(content)).json());
    }
    return [...failures.get(assets) ?? []].some(isFile) ? "too late" : "done";
  };
}
function isPicture(asset) {
  const { isTexture, source } = asset ?? {};
  return Boolean(isTexture) && source?.uploadMethodId === "image" && !/\.svg(\?|$)/.test(source.label);
}
function isSound(asset) {
  return asset?.media?.nodes !== void 0;
}
async function replaceTexture(texture, content, views) {
  const { source } = texture;
  const decoding = decodingOf(source);
  const picture = await fetchPicture(content, decoding);
  if (source.destroyed) {
    free(picture);
    return;
  }
  const look = lookOf(texture);
  replacePicture(source, decoding === "raw" ? picture : toCanvas(picture));
  views.refresh(/* @__PURE__ */ new Map([[texture, look]]), []);
}
async function replaceSound({ media }, content) {
  const { audioContext } = media.context;
  const buffer = await audioContext.decodeAudioData(await (await request(content)).arrayBuffer());
  const { loop, playbackRate } = media.nodes.bufferSource;
  const node = new AudioBufferSourceNode(audioContext, { buffer, loop, playbackRate: playbackRate.value });
  media.nodes.bufferSource = node;
  media._source = node;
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

// src/pixi/font.ts
function isFont(asset) {
  const { url, chars, pages } = asset ?? {};
  return Boolean(url && chars && pages?.[0]?.texture);
}
var LiveFont = class {
  /** The URL of a page that it was loaded with. */
  page;
  /** Whether a sheet keeps it up to date. */
  isAdopted = false;
  #font;
  #loaded;
  #ownPages;
  constructor(font) {
    this.#font = font;
    this.#loaded = font.pages[0]?.texture;
    this.#ownPages = new Pages(this.#loaded.source, []);
    this.page = this.#loaded.source.label;
  }
  target(views) {
    const { source } = this.#loaded;
    return {
      ...fontTarget(this.#font.fontFamily, this.page),
      alive: () => !this.isAdopted && isFont(this.#font),
      decoding: () => decodingOf(source),
      apply: ({ manifest, previous, pages }) => {
        this.#ownPages.apply(pages, 1, views.renderer);
        if (manifest !== previous) this.take(manifest, this.#ownPages, views);
        views.refresh(/* @__PURE__ */ new Map(), []);
      }
    };
  }
  /** A font that has left the manifest draws nothing, since its places may go to sprites. */
  take(manifest, pages, views) {
    const font = this.#font;
    if (!isFont(font)) return;
    if (pages !== this.#ownPages) this.#ownPages.apply([], 1, null);
    const now = fontNamed(manifest, font.fontFamily);
    for (const [letter, { texture }] of Object.entries(font.chars)) {
      texture?.source.off("resize", texture.update, texture);
      if (letter !== " ") Reflect.deleteProperty(font.chars, letter);
    }
    views.retypeset();
    if (!now) return;
    for (const { id: id2, page, frame, offset, advance, kerning } of glyphsOf(now).values()) {
      const byLetter = Object.entries(kerning).map(([first, amount]) => [String.fromCodePoint(Number(first)), amount]);
      const texture = this.#textureOf(frame, pages.at(page));
      font.chars[String.fromCodePoint(id2)] = { id: id2, xOffset: offset.x, yOffset: offset.y, xAdvance: advance, kerning: Object.fromEntries(byLetter), texture };
    }
    Object.assign(font, {
      baseRenderedFontSize: now.size,
      baseMeasurementFontSize: now.size,
      fontMetrics: { ...font.fontMetrics, fontSize: now.size },
      lineHeight: now.lineHeight,
      baseLineOffset: now.lineHeight - now.base,
      distanceField: { type: now.field === "msdf" ? "msdf" : "none", range: now.range ?? 0 }
    });
  }
  #textureOf(frame, source) {
    const Made = this.#loaded.constructor;
    const rectangle = (rect) => Object.assign(this.#loaded.frame.clone(), rect);
    return new Made({ source, frame: rectangle(pageRect(frame, source)), orig: rectangle({ ...frame, x: 0, y: 0 }) });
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

// src/pixi/lookups.ts
var mostSpans = 65536;
var notNames = /^(then|toJSON|length|splice|nodeType|[_$].*)$/;
var Lookups = class {
  #cache;
  #Container;
  #misses = new Misses();
  #sheets = /* @__PURE__ */ new Set();
  #stopIntercepting;
  #spans = [];
  #open;
  constructor(app, cache) {
    this.#cache = cache;
    this.#Container = containerClass(app.stage);
    this.#stopIntercepting = intercept(cache, "get", (get) => (key) => {
      if (typeof key === "string") this.#lookedForFrame(key);
      return get.call(cache, key);
    });
  }
  /** Notices the names that `sheet` lacks. Those it has are its own properties, and cost nothing. */
  watch(sheet) {
    if (this.#sheets.has(sheet)) return;
    this.#sheets.add(sheet);
    onAbsentName(sheet.textures, (key) => {
      const elsewhere = [sheet, ...sheet.linkedSheets].some(({ textures }) => Object.hasOwn(textures, key));
      if (!elsewhere) this.#lookedForFrame((sheet.cachePrefix ?? "") + key);
    });
    onAbsentName(sheet.animations, (name) => {
      this.#misses.add("animation", name);
    });
  }
  missing() {
    for (const sheet of this.#sheets) if (!sheet.textures) this.#sheets.delete(sheet);
    const hasAnimation = (name) => [...this.#sheets].some(({ animations, data }) => name in animations || name in sequencesOf(data));
    return this.#misses.remaining(({ kind, name }) => kind === "frame" ? this.#cache.has(name) : hasAnimation(name));
  }
  /** Returns the texture that an empty display object was meant to show, if it exists by now. */
  textureFor(uid) {
    const key = this.#spans.find(({ after, before }) => after < uid && uid < before)?.key;
    return key !== void 0 && this.#cache.has(key) ? this.#cache.get(key) : void 0;
  }
  stop() {
    this.#stopIntercepting();
    for (const { textures, animations } of this.#sheets) {
      for (const table of [textures, animations]) if (table) Object.setPrototypeOf(table, Object.prototype);
    }
  }
  #lookedForFrame(key) {
    if (this.#cache.has(key)) return;
    this.#misses.add("frame", key);
    if (this.#open?.key === key) return;
    const after = this.#closeSpan();
    this.#open = { key, after };
    queueMicrotask(() => {
      if (this.#open) this.#closeSpan();
    });
  }
  /** Ends the open span, if there is one, and returns the newest `uid`. */
  #closeSpan() {
    const before = new this.#Container().uid;
    const open = this.#open;
    this.#open = void 0;
    if (open && before > open.after + 1 && this.#spans.length < mostSpans) this.#spans.push({ ...open, before });
    return before;
  }
};
function sequencesOf(data) {
  return data.sequences ?? {};
}
function onAbsentName(table, listener) {
  const watcher = new Proxy(
    {},
    {
      get(plain, name, receiver) {
        if (typeof name === "string" && !(name in plain) && !notNames.test(name)) listener(name);
        return Reflect.get(plain, name, receiver);
      }
    }
  );
  Object.setPrototypeOf(table, watcher);
}
function containerClass(stage) {
  let prototype = Object.getPrototypeOf(stage);
  while ("addChild" in Object.getPrototypeOf(prototype)) prototype = Object.getPrototypeOf(prototype);
  return prototype.constructor;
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
  #fonts = [];
  /** What the pages show, once they have taken a revision. */
  #manifest;
  /** Reports whether a sheet is parsed, not destroyed, and made from an image or a compressed texture. */
  static usable(sheet) {
    if (!sheet.textures || !["image", "compressed"].includes(sheet.textureSource.uploadMethodId)) return false;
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
    const pages = this.sheets.map(({ textureSource: { label }, data }) => /^https?:/.test(label) ? label : data.meta.image ?? "");
    return {
      identity: { name, hints: [...aliases, source.label], keys, pages },
      scale: this.#main.resolution,
      alive: () => this.sheets.every((sheet) => sheet.textures && !sheet.textureSource.destroyed),
      missing: () => this.#missing(views),
      decoding: () => decodingOf(source),
      apply: (change) => {
        this.#apply(change, views);
      }
    };
  }
  /** Takes charge of a font if that lies on these pages. It may have been loaded from files of any revision. */
  adopt(font, views) {
    if (font.isAdopted || !this.sheets.some(({ textureSource }) => pageStem(textureSource.label) === pageStem(font.page))) return;
    font.isAdopted = true;
    this.#fonts.push(font);
    if (this.#manifest) font.take(this.#manifest, this.#pages, views);
  }
  /** Lists the frames and animations that are gone, and that the stage still shows. */
  #missing(views) {
    const gone = /* @__PURE__ */ new Map();
    for (const [name, { texture, present }] of this.#entries) if (!present) gone.set(texture, { kind: "frame", name });
    for (const [name, { list, placeholder }] of this.#runs) {
      if (placeholder && list.includes(placeholder)) gone.set(placeholder, { kind: "animation", name });
    }
    return gone.size === 0 ? [] : [...views.shown()].flatMap((texture) => gone.get(texture) ?? []);
  }
  #apply({ manifest, previous, pages }, views) {
    if (manifest === previous) {
      this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
      views.refresh(/* @__PURE__ */ new Map(), []);
      return;
    }
    const before = new Map([...this.#entries.values()].map(({ texture }) => [texture, geometryOf(texture)]));
    this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
    if (previous) this.#pages.sample(changedSampling(previous, manifest));
    this.#manifest = manifest;
    for (const font of this.#fonts) font.take(manifest, this.#pages, views);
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
    views.refresh(moved, [...this.#animate(manifest), ...this.#emptyGoneRuns(manifest)]);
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
    const cached2 = this.#cache._cache;
    if (cached2.get(cacheKey(key, sheet)) === texture) cached2.delete(cacheKey(key, sheet));
  }
  // An animation that is gone keeps a list, of one blank texture: AnimatedSprite throws without one.
  #emptyGoneRuns(manifest) {
    const names = new Set(manifest.animations.map(({ name }) => name));
    const reruns = [];
    for (const [name, run] of this.#runs) {
      if (names.has(name) || run.list[0] === run.placeholder) continue;
      run.placeholder ??= new this.#Texture({ source: this.#pages.blank, label: name });
      reruns.push({ former: [...run.list], list: run.list, durations: void 0 });
      refill(run.list, [run.placeholder]);
    }
    return reruns;
  }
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
var defaultBorders = { left: 10, top: 10, right: 10, bottom: 10 };
var Views = class {
  #app;
  #textureFor;
  #moved = /* @__PURE__ */ new WeakSet();
  #seen = /* @__PURE__ */ new WeakMap();
  #reruns = [];
  #generation = 0;
  /** The last generation in which a font changed. */
  #fontGeneration = 0;
  #hooked;
  /** `textureFor` gives what a view with no texture was meant to show. */
  constructor(app, textureFor) {
    this.#app = app;
    this.#textureFor = textureFor;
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
      const generation = this.#advance(renderer);
      for (const texture of moved.keys()) this.#moved.add(texture);
      this.#reruns = [...this.#reruns.slice(-mostReruns), ...reruns.map((rerun) => ({ ...rerun, generation }))];
    }
    walk(this.#app.stage, (view) => {
      const look = view.texture && moved.get(view.texture);
      if (look && view.texture) keepUp(view, look, lookOf(view.texture));
      if (view.isCachedAsTexture) view.updateCacheTexture();
      if (this.#generation > 0) this.#visit(view);
    });
  }
  /** Has all text laid out again, at the next refresh or render. */
  retypeset() {
    if (this.renderer) this.#fontGeneration = this.#advance(this.renderer);
  }
  /** Returns the textures that the stage shows. */
  shown() {
    const textures = /* @__PURE__ */ new Set();
    if (!this.renderer) return textures;
    walk(this.#app.stage, ({ texture }) => {
      if (texture) textures.add(texture);
    });
    return textures;
  }
  /** Called by the renderer. */
  prerender({ container }) {
    walk(container, this.#visit);
  }
  stop() {
    const runners = this.#hooked?.runners;
    if (this.renderer) runners?.prerender?.remove(this);
  }
  #advance(renderer) {
    if (!this.#hooked) (this.#hooked = renderer).runners.prerender.add(this);
    return ++this.#generation;
  }
  #visit = (view) => {
    if (!view.onViewUpdate) return;
    const seen = this.#seen.get(view) ?? 0;
    if (seen === this.#generation) return;
    this.#seen.set(view, this.#generation);
    if (view.texture?.label === "EMPTY") this.#fill(view);
    if (view.renderPipeId === "bitmapText" && seen < this.#fontGeneration) {
      view.unload?.();
      view.style?.update();
    }
    if ("_textures" in view) {
      for (const rerun of this.#reruns) if (rerun.generation > seen) carryOn(view, rerun);
    }
    const moved = (texture) => !!texture && this.#moved.has(texture);
    if (view.particleChildren) view.update?.();
    if (view.context?.instructions?.some(({ data }) => moved(data.image ?? data.style?.texture)))
      view.context.onUpdate();
    if (moved(view.texture)) view.onViewUpdate();
  };
  /** Gives an empty view the frame that it was made for, if a reload has brought it. */
  #fill(view) {
    const texture = this.#textureFor(view.uid);
    if (!texture || !this.#moved.has(texture)) return;
    view.texture = texture;
    const look = lookOf(texture);
    keepUp(view, { ...look, anchor: void 0, borders: defaultBorders }, look);
  }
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
    const holds2 = (size, k, old) => !!size && Math.abs(Math.abs(k * old) - size) < 1e-6;
    if (holds2(view._width, scale.x, was.width)) scale.x *= was.width / now.width;
    if (holds2(view._height, scale.y, was.height)) scale.y *= was.height / now.height;
  }
}
function carryOn(sprite, { former, list, durations }) {
  if (sprite._textures !== list) {
    if (!sameList(sprite._textures, former)) return;
    sprite._textures = [...list];
  }
  const old = sprite._durations;
  if (old) sprite._durations = list.map((_, i) => durations?.[i] ?? old[i] ?? old.at(-1) ?? 0);
  const frame = Math.min(sprite._previousFrame ?? 0, list.length - 1);
  sprite._currentTime = frame + (sprite._currentTime - Math.floor(sprite._currentTime));
  sprite._previousFrame = frame;
  sprite.texture = list[frame] ?? null;
}

// src/encodings.ts
var gpuEncodings = /* @__PURE__ */ new Map([
  ["bc7", { webGL: "EXT_texture_compression_bptc", webGPU: "texture-compression-bc" }],
  ["astc", { webGL: "WEBGL_compressed_texture_astc", webGPU: "texture-compression-astc" }]
]);
function isGPUTexture(file) {
  return /\.ktx2?$/.test(file);
}
async function loadBest({ image, images = {} }, device, where, load) {
  const preferred = Object.entries(images).filter(([, file]) => file !== image);
  const fallbackEncoding = /\.(\w+)\.ktx2?$/.exec(image)?.[1] ?? "";
  const files = [...preferred, [fallbackEncoding, image]].flatMap(
    ([encoding, file]) => canDraw(device, encoding, file) ? file : []
  );
  const last = files.pop();
  if (last === void 0) {
    throw new Error(`${where}: ${image} cannot be drawn here; end the atlas's image list with "png8" or "png" to fall back on`);
  }
  for (const file of files) {
    try {
      return await load(file);
    } catch {
      continue;
    }
  }
  return load(last);
}
function canDraw({ gl, features }, encoding, file) {
  if (!isGPUTexture(file)) return true;
  const needs = gpuEncodings.get(encoding);
  if (!needs || file.endsWith(".ktx2")) return false;
  return Boolean(gl?.getExtension(needs.webGL) ?? features?.has(needs.webGPU));
}

// src/pixi/loader.ts
var id = "packrat";
function configureAssets(app, assets) {
  const { parsers } = assets.loader;
  if (parsers.some((parser2) => parser2.id === id)) return;
  const chosen = /* @__PURE__ */ new Map();
  const parser = {
    ...named(id),
    testParse: (file, asset) => {
      const hasOwnPage = asset?.data?.texture !== void 0 || asset?.data?.imageFilename !== void 0;
      return Promise.resolve(file?.meta?.app === "packrat" && !hasOwnPage);
    },
    parse: async (file, asset) => {
      const { meta } = file;
      const [path = "", query] = (asset?.src ?? "").split("?");
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      const readsKTX = parsers.some((other) => other.test?.("page.ktx", { src: "page.ktx" }, assets.loader));
      const options = {
        ...samplingOptions(meta),
        ...meta.premultiplied && { alphaMode: "premultiplied-alpha" },
        ...asset?.data?.textureOptions
      };
      const image = await loadBest(meta, readsKTX ? deviceOf(app.renderer) : {}, path, async (name) => {
        const load = isGPUTexture(name) ? loadCompressed : loadImage;
        await load(assets.loader, folder + name + (query ? `?${query}` : ""), options);
        return name;
      });
      chosen.set(plainPath(folderOf(path) + meta.image), image);
      return { ...file, meta: { ...meta, image } };
    }
  };
  parsers.unshift(parser, fontParser(assets.loader, chosen));
}
function named(name) {
  return { id: name, name, extension: { type: "load-parser", priority: 2, name } };
}
function fontParser(loader, chosen) {
  const stock = () => loader.parsers.find((other) => other.test?.("font.fnt", { src: "font.fnt" }, loader));
  return {
    ...named(`${id}-font`),
    testParse: (text) => Promise.resolve(typeof text === "string" && /(^|<)info face=/.test(text) && stock() !== void 0),
    parse: async (text, asset) => {
      const folder = folderOf(asset?.src);
      const sheets = Object.entries(loader.promiseCache).filter(([url]) => folderOf(url) === folder && /\.json(\?|$)/.test(url));
      await Promise.allSettled(sheets.map(([, { promise }]) => promise));
      const shared = text.replace(/(?<= file=")[^"]+/g, (file) => chosen.get(plainPath(folder + file.replace(/^\.\//, ""))) ?? file);
      const font = await stock()?.parse?.(shared, asset, loader);
      const widest = Math.max(...font.pages.map(({ texture }) => texture.source.pixelWidth));
      if (widest !== Number(/ scaleW="?(\d+)/.exec(text)?.[1])) return font;
      for (const texture of Object.values(font.chars).flatMap((char) => char.texture ?? [])) {
        Object.assign(texture.frame, pageRect(texture.frame, texture.source));
        texture.updateUvs();
      }
      return font;
    }
  };
}
function folderOf(url = "") {
  return new URL(".", new URL(url, globalThis.location.href)).href;
}
function deviceOf(renderer) {
  if ("gl" in renderer) return { gl: renderer.gl };
  return "gpu" in renderer ? { features: renderer.gpu.device.features } : {};
}
async function loadImage(loader, src, data) {
  return loader.load({ src, data }, { strategy: "throw" });
}
async function loadCompressed(loader, src, options) {
  const texture = await loadImage(loader, src, { resolution: 1 });
  const { source } = texture;
  const { alphaMode, scaleMode, addressMode, addressModeU = addressMode, addressModeV = addressMode } = options;
  if (alphaMode === "premultiplied-alpha") source.alphaMode = alphaMode;
  if (scaleMode) source.style.scaleMode = scaleMode;
  if (addressModeU) source.style.addressModeU = addressModeU;
  if (addressModeV) source.style.addressModeV = addressModeV;
  source.style.update();
  return texture;
}

// src/pixi/index.ts
var liveSheets = /* @__PURE__ */ new WeakMap();
var liveFonts = /* @__PURE__ */ new WeakMap();
function hotReload(app, assets, options = {}) {
  const session = new Session(options);
  if (!session.hasAddress) return session;
  claimPage();
  const lookups = new Lookups(app, assets.cache);
  const views = new Views(app, (uid) => lookups.textureFor(uid));
  session.onStop(() => {
    lookups.stop();
    views.stop();
  });
  const follow = (sheet, name, aliases) => {
    if (!LiveSheet.usable(sheet)) return;
    const live = liveSheets.get(sheet) ?? new LiveSheet(sheet, assets.cache);
    for (const member of live.sheets) {
      liveSheets.set(member, live);
      lookups.watch(member);
    }
    session.follow(live, () => live.target(name, aliases, views));
  };
  const followFont = (font, sheets) => {
    const live = liveFonts.get(font) ?? new LiveFont(font);
    liveFonts.set(font, live);
    for (const sheet of sheets) liveSheets.get(sheet)?.adopt(live, views);
    if (!live.isAdopted) session.follow(live, () => live.target(views));
  };
  const scan = () => {
    if (!app.renderer) return;
    for (const [name, sheet] of Object.entries(options.sheets ?? {})) follow(sheet, name, []);
    const sheets = cached(assets, isSheet);
    for (const [sheet, aliases] of sheets) follow(sheet, void 0, aliases);
    for (const font of cached(assets, isFont).keys()) followFont(font, [...Object.values(options.sheets ?? {}), ...sheets.keys()]);
  };
  const isPage = ({ source }) => [...cached(assets, isSheet).keys()].some((sheet) => sheet.textureSource === source && sheet.data.meta.app === "packrat");
  session.discover({ scan, missing: () => lookups.missing(), replaceFile: fileReplacer(assets, views, isPage) });
  session.onStop(
    noteFailedLoads(assets, (url) => {
      session.noteFailedLoad(url);
    })
  );
  session.onStop(
    intercept(assets.cache, "set", (set) => (key, value) => {
      set.call(assets.cache, key, value);
      if (isSheet(value) && LiveSheet.usable(value)) for (const sheet of [value, ...value.linkedSheets]) lookups.watch(sheet);
      if (isFont(value)) scan();
    })
  );
  return session;
}
function cached(assets, isOfKind) {
  const found = /* @__PURE__ */ new Map();
  const entries = assets.cache._cache;
  for (const [key, asset] of entries) {
    if (isOfKind(asset)) found.set(asset, [...found.get(asset) ?? [], key]);
  }
  return found;
}
function isSheet(asset) {
  const { linkedSheets, textureSource } = asset ?? {};
  return Boolean(linkedSheets && textureSource);
}
export {
  configureAssets,
  hotReload
};
