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

// src/missing.ts
var mostRemembered = 256;
var Misses = class {
  #names = { frame: /* @__PURE__ */ new Set(), animation: /* @__PURE__ */ new Set() };
  add(kind, name) {
    if (this.#names[kind].size < mostRemembered) this.#names[kind].add(name);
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
  #misses = new Misses();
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
    if (!this.#timelines.has(animation)) this.#misses.add("animation", animation);
    const key = keyAt(this.#timelines, animation, ms);
    return key === void 0 ? void 0 : this.frame(key);
  }
  /** Returns a frame's rectangle on its page, in pixels. */
  rect(key) {
    return this.#needed(key)?.frame;
  }
  uv(key) {
    const frame = this.#needed(key);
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
  /** Returns where a frame's named slice, such as a hit box, lies when `draw` is given the same arguments. */
  slice(which, name, x = 0, y = 0, { scale = 1, flipX = false, flipY = false } = {}) {
    const frame = this.#needed(which);
    const slice = frame?.slices && Object.hasOwn(frame.slices, name) ? frame.slices[name] : void 0;
    if (!frame || !slice) return void 0;
    const origin = originOf(frame, flipX, flipY);
    const k = scale / this.scale;
    const left = flipX ? origin.x - slice.x - slice.width : slice.x - origin.x;
    const top = flipY ? origin.y - slice.y - slice.height : slice.y - origin.y;
    return { x: x + left * k, y: y + top * k, width: slice.width * k, height: slice.height * k };
  }
  /** Returns the part of `box` that is left for content when a nine-patch is stretched over it. */
  content(which, box) {
    const frame = this.#needed(which);
    if (!frame) return void 0;
    const { left = 0, top = 0, right = 0, bottom = 0 } = frame.padding ?? frame.nineSlice ?? {};
    const k = 1 / this.scale;
    const width = Math.max(box.width - (left + right) * k, 0);
    const height = Math.max(box.height - (top + bottom) * k, 0);
    return { x: box.x + left * k, y: box.y + top * k, width, height };
  }
  /**
   * Draws a frame as its source looked, at the size of the source art, with its pivot (or else
   * its top left corner) at x, y. Returns false, having drawn nothing, if there is no such frame.
   */
  draw(ctx, which, x, y, { scale = 1, angle = 0, flipX = false, flipY = false } = {}) {
    const frame = this.#needed(which);
    const page = frame && this.#pages[frame.page];
    if (!page) return false;
    const { frame: r, offset } = frame;
    const { filter, mipmaps } = this.#manifest;
    const k = scale / this.scale;
    const origin = originOf(frame, flipX, flipY);
    const left = offset.x - origin.x;
    const top = offset.y - origin.y;
    const smooth = filter === void 0 ? void 0 : filter === "linear";
    const sampledAsIs = !mipmaps && (smooth === void 0 || smooth === ctx.imageSmoothingEnabled);
    if (sampledAsIs && !frame.rotated && angle === 0 && !flipX && !flipY && k > 0) {
      ctx.drawImage(page, r.x, r.y, r.width, r.height, x + left * k, y + top * k, r.width * k, r.height * k);
      return true;
    }
    ctx.save();
    if (smooth !== void 0) ctx.imageSmoothingEnabled = smooth;
    if (mipmaps && ctx.imageSmoothingQuality === "low") ctx.imageSmoothingQuality = "medium";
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
   * Lists what the game has tried to use, and the atlas still lacks.
   * @internal
   */
  missing() {
    return this.#misses.remaining(({ kind, name }) => (kind === "frame" ? this.#frames : this.#timelines).has(name));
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
  /** Looks up a frame that the game counts on. A Frame kept from before a reload is outdated, so only its key is trusted. */
  #needed(which) {
    if (which === void 0) return void 0;
    const key = typeof which === "string" ? which : which.key;
    const frame = this.frame(key);
    if (!frame) this.#misses.add("frame", key);
    return frame;
  }
};
function originOf({ pivot, source }, flipX, flipY) {
  return { x: (pivot?.x ?? Number(flipX)) * source.width, y: (pivot?.y ?? Number(flipY)) * source.height };
}
async function loadAtlas(url, { scale = 1, signal } = {}) {
  const base = typeof document === "undefined" ? globalThis.location?.href : document.baseURI;
  const address = new URL(url, base);
  if (scale !== 1) address.pathname = address.pathname.replace(/(\.[^./]*)?$/, `@${String(scale)}x$1`);
  const init = { signal: signal ?? null };
  const manifest = await fetchManifest(address, init);
  const fetchPage = (image) => {
    const page = new URL(image.split("/").map(encodeURIComponent).join("/").replaceAll("%40", "@"), address);
    page.search = address.search;
    return fetchPicture(page, manifest.premultiplied ? "restore" : "straight", init);
  };
  const pages = await allPictures(manifest.pages.map((page) => loadBest(page, {}, shown(address), fetchPage)));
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
var Daemon = class {
  #address;
  #listeners = /* @__PURE__ */ new Set();
  #closing = new AbortController();
  #atlases = /* @__PURE__ */ new Map();
  #errors = [];
  #files = /* @__PURE__ */ new Map();
  #pushed = new Pushed();
  #connected = false;
  #wasAway = false;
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
  /** The outputs of the groups of files. */
  get files() {
    return [...this.#files.values()];
  }
  /** Whether the daemon has ever failed to answer. */
  get wasAway() {
    return this.#wasAway;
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
    url.searchParams.set("patches", "");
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
  }
  #retry() {
    this.#wasAway = true;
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

// src/live/files.ts
var newerSaveWait = 1e3;
var FileFollower = class {
  /** Set by an adapter that replaces files itself. It runs before the game is told. */
  replacer;
  #daemon;
  #onFile;
  #unsubscribe;
  /** Undefined while the game may be taken to have loaded what the daemon will list. */
  #files;
  #queue = Promise.resolve();
  #stopped = false;
  #onChange;
  constructor(daemon, onFile) {
    this.#daemon = daemon;
    this.#onFile = onFile;
    if (daemon.connected) this.#files = byID(daemon.files);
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
    if (event.type !== "hello") return;
    const listed = byID(event.files ?? []);
    this.#files ??= this.#daemon.wasAway ? /* @__PURE__ */ new Map() : listed;
    for (const [id, file] of this.#files) if (!listed.has(id)) this.#note(file, void 0);
    for (const file of listed.values()) this.#note(file, file.url);
  }
  #note(file, url) {
    const id = fileID(file);
    const { group } = file;
    const path = file.unhashed ?? file.path;
    const files = this.#files ??= /* @__PURE__ */ new Map();
    if (files.get(id)?.url === url) return;
    if (url === void 0) files.delete(id);
    else files.set(id, { group, path, url });
    this.#onChange?.();
    const isNewest = () => !this.#stopped && files.get(id)?.url === url;
    const tell = async () => {
      if (!isNewest()) return;
      const content = url === void 0 ? void 0 : this.#daemon.resolve(url);
      const isFile = (loaded) => endsWith(loaded, path) && fileAt(loaded, files.values()) === files.get(id);
      try {
        if (content) await this.replacer?.(content, isFile);
      } catch (error) {
        await this.#superseded(isNewest);
        if (isNewest()) console.warn(`packrat: cannot reload ${path}:`, error);
      }
      if (isNewest()) this.#onFile({ group, path, url: content?.href });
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
  const named = best.length === 1 ? best : best.filter(({ group }) => plainPath(url).includes(`/${group}/`));
  return named.length === 1 ? named[0] : void 0;
}
function endsWith(url, path) {
  return plainPath(url).endsWith(`/${path}`);
}
function plainPath(url) {
  const path = `/${url.replace(/[?#].*/, "")}`;
  try {
    return withoutHash(decodeURIComponent(path));
  } catch {
    return withoutHash(path);
  }
}
function withoutHash(path) {
  return path.replace(/\.[0-9a-f]{12}(?=(\.[^./]+)?$)/, "");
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
  /** The atlas's name in packrat.toml, once it is known. */
  get name() {
    return this.#name;
  }
  get #active() {
    return !this.#stopping.signal.aborted && !this.unloaded;
  }
  /** Lists nothing until the target has taken a revision, which may bring what the game's files lacked. */
  missing() {
    return this.#held && this.#active ? this.#target.missing() : [];
  }
  /** Returns the atlas's name, looking for it among the daemon's atlases if it is not known. */
  async identify() {
    this.#name ??= await this.#match();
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
    await this.identify();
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
function repointedNotice(atlas, repointed) {
  const lines = repointed.slice(0, mostExamples).map(({ key, was, now }) => `${key} now shows ${now}, not ${was}`);
  if (repointed.length > mostExamples) lines.push(`and ${String(repointed.length - mostExamples)} more keys`);
  lines.push('If the game asks for these frames by key, set keys = "path", which never renumbers.');
  return { kind: "change", place: atlas, message: lines.join("\n") };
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
  missing: "packrat: the game asks for art that does not exist",
  change: "packrat: frames were renumbered"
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
    panel.role = first.kind === "change" ? "status" : "alert";
    for (const { place, message } of notices.slice(0, mostShown)) {
      panel.append(element("p", element("b", place), "\n", message));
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
var Link = class _Link {
  daemon;
  #address;
  #overlay = new Overlay();
  #users = /* @__PURE__ */ new Set();
  /** By atlas. Each stands until that atlas changes again. */
  #repointed = /* @__PURE__ */ new Map();
  static join(address, user) {
    const link = links.get(address) ?? new _Link(address);
    links.set(address, link);
    link.#users.add(user);
    return link;
  }
  constructor(address) {
    this.#address = address;
    this.daemon = new Daemon(address);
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
    this.daemon.close();
    links.delete(this.#address);
  }
  refreshOverlay() {
    const users = [...this.#users].filter((user) => user.wantsOverlay);
    if (users.length === 0 || !this.daemon.connected) {
      this.#overlay.show([]);
      return;
    }
    const failures = this.daemon.errors.map(failureNotice);
    this.#overlay.show([...failures, ...users.flatMap((user) => user.notices()), ...this.#repointed.values()]);
  }
  #hear(event) {
    if (event.type === "offline") this.#repointed.clear();
    if (event.type === "removed") this.#repointed.delete(event.atlas);
    if (event.type !== "atlas" || event.previous === event.revision) return;
    if (event.repointed?.length) this.#repointed.set(event.atlas, repointedNotice(event.atlas, event.repointed));
    else this.#repointed.delete(event.atlas);
  }
};

// src/live/restart.ts
var pause = 250;
var mostTries = 240;
function restartWhenBuilt(daemon, followed) {
  if (typeof document === "undefined") return () => void 0;
  const stopping = new AbortController();
  const requested = /* @__PURE__ */ new Set();
  const observer = new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) {
      if (/\.json(\?|$)/.test(name) && !name.includes("/blob/")) requested.add(name);
    }
  });
  observer.observe({ type: "resource", buffered: true });
  const restartFor = async (atlas) => {
    const names = await followed();
    if (names.includes(atlas)) return;
    const wanted = [...requested].filter((url) => words(url).includes(atlas));
    if (wanted.length === 0 && names.length > 0) return;
    await untilServed(wanted, stopping.signal);
    if (!stopping.signal.aborted) location.reload();
  };
  const unbuilt = /* @__PURE__ */ new Set();
  const unsubscribe = daemon.subscribe(() => {
    for (const { atlas } of daemon.errors) if (atlas !== "" && !daemon.atlases.has(atlas)) unbuilt.add(atlas);
    for (const atlas of unbuilt) {
      if (!daemon.atlases.has(atlas)) continue;
      unbuilt.delete(atlas);
      void restartFor(atlas);
    }
  });
  return () => {
    stopping.abort();
    observer.disconnect();
    unsubscribe();
  };
}
async function untilServed(urls, signal) {
  const load = async (url) => (await fetch(url, { cache: "no-store", signal })).json();
  for (let tries = 0; tries < mostTries && !signal.aborted; tries++) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const answers = await Promise.allSettled(urls.map(load));
    if (urls.length === 0 || answers.some(({ status }) => status === "fulfilled")) return;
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
  #discovery;
  #stopped = false;
  constructor(options) {
    const address = daemonAddress(options.url)?.href;
    this.hasAddress = address !== void 0;
    this.#options = options;
    this.#link = Link.join(address, this);
    this.#files = new FileFollower(this.#link.daemon, (change) => options.onFile?.(change));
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
    if (options.restart !== false) this.onStop(restartWhenBuilt(daemon, () => this.#followedNames()));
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
    return [...new Map([...ofEngine, ...ofAtlases].map((notice) => [notice.place, notice])).values()];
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
    this.#files.replacer = discovery.replaceFile;
    discovery.scan();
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
  #look() {
    for (const [asset, follower] of this.#followers) {
      if (!follower.unloaded) continue;
      follower.stop();
      this.#followers.delete(asset);
    }
    if (!this.#link.daemon.connected) return;
    this.#discovery?.scan();
    this.#link.refreshOverlay();
  }
  async #followedNames() {
    this.#look();
    return Promise.all([...this.#followers.values()].map((follower) => follower.identify().catch(() => void 0)));
  }
};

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
    missing: () => atlas.missing(),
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
