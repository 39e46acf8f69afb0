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
function fontNamed({ fonts }, name) {
  return fonts?.find((font) => font.name === name);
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
function* typeset(font, text) {
  const glyphs = glyphsOf(font);
  for (const [row, line] of text.split("\n").entries()) {
    let pen = 0;
    let previous = 0;
    for (const character of line) {
      const glyph = glyphs.get(character.codePointAt(0) ?? 0);
      if (!glyph) continue;
      pen += glyph.kerning[previous] ?? 0;
      yield { glyph, left: pen + glyph.offset.x, top: row * font.lineHeight + glyph.offset.y };
      pen += glyph.advance;
      previous = glyph.id;
    }
  }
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
  font(name) {
    return fontNamed(this.#manifest, name);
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
  /**
   * Draws text in a bitmap font, at the font's size in the config, with the top left of its first
   * line at x, y. Returns false, having drawn nothing, if there is no such font.
   */
  drawText(ctx, name, text, x, y, { scale = 1 } = {}) {
    const font = this.font(name);
    if (!font) return false;
    if (font.field !== "bitmap") throw new Error(`a 2D canvas cannot draw the MSDF font "${name}"; set field = "bitmap"`);
    const k = scale / this.scale;
    const { filter } = this.#manifest;
    ctx.save();
    if (filter) ctx.imageSmoothingEnabled = filter === "linear";
    for (const { glyph, left, top } of typeset(font, text)) {
      const { frame: r } = glyph;
      const page = this.#pages[glyph.page];
      if (page && r.width > 0) ctx.drawImage(page, r.x, r.y, r.width, r.height, x + left * k, y + top * k, r.width * k, r.height * k);
    }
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
function pageURL(image, manifest) {
  const page = new URL(image.split("/").map(encodeURIComponent).join("/").replaceAll("%40", "@"), manifest);
  page.search = manifest.search;
  return page;
}
async function loadAtlas(url, { scale = 1, signal } = {}) {
  const base = typeof document === "undefined" ? globalThis.location?.href : document.baseURI;
  const address = new URL(url, base);
  if (scale !== 1) address.pathname = address.pathname.replace(/(\.[^./]*)?$/, `@${String(scale)}x$1`);
  const init = { signal: signal ?? null };
  const manifest = await fetchManifest(address, init);
  const decoding = manifest.premultiplied ? "restore" : "straight";
  const fetchPage = (image) => fetchPicture(pageURL(image, address), decoding, init);
  const pages = await allPictures(manifest.pages.map((page) => loadBest(page, {}, shown(address), fetchPage)));
  return new Atlas(manifest, pages, address.href);
}

// src/release/adapter.ts
function hotReload() {
  return { stop: () => void 0 };
}
export {
  Atlas,
  hotReload,
  loadAtlas
};
