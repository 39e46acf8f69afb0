// src/timing.ts
var defaultFPS = 12;
function frameDurations(animation) {
  const usual = 1e3 / (animation.fps ?? defaultFPS);
  return animation.frames.map((_, i) => animation.durations?.[i] ?? usual);
}
function isStill({ name, frames, fps, loop, next, durations }) {
  const stem2 = (path) => path.replace(/\.[^./]*$/, "");
  const [key2 = ""] = frames;
  const untimed = [fps, loop, next, durations].every((value) => value === void 0);
  return frames.length === 1 && untimed && (key2 === name || stem2(key2) === name || key2 === stem2(name));
}
function timeline(animation) {
  const { durations, frames, fps = defaultFPS } = animation;
  let sum = 0;
  const ends = durations ? frameDurations(animation).map((ms) => sum += ms) : frames.map((_, i) => (i + 1) * 1e3 / fps);
  return { animation, ends };
}

// viewer/dom.ts
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}
function find(selector, kind = HTMLElement) {
  const node = document.querySelector(selector);
  if (!(node instanceof kind)) throw new Error(`the page has no ${selector}`);
  return node;
}
var filled = /* @__PURE__ */ new WeakMap();
function fill(parent, children) {
  const before = filled.get(parent);
  if (before?.length === children.length && children.every((child, i) => child.isEqualNode(before[i] ?? null))) return;
  const focused = document.activeElement;
  const key2 = focused instanceof HTMLElement && parent.contains(focused) ? focused.dataset.key : void 0;
  filled.set(parent, children);
  parent.replaceChildren(...children);
  if (key2 !== void 0) parent.querySelector(`[data-key="${CSS.escape(key2)}"]`)?.focus();
}
function onChoice(parent, choose) {
  parent.addEventListener("click", ({ target }) => {
    const key2 = target.closest("[data-key]")?.dataset.key;
    if (key2 !== void 0) choose(key2);
  });
}
function prepare(canvas, cssWidth = canvas.clientWidth, cssHeight = canvas.clientHeight) {
  const width = Math.round(cssWidth * devicePixelRatio);
  const height = Math.round(cssHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("the browser has no memory for another canvas");
  ctx.clearRect(0, 0, width, height);
  return ctx;
}
var calmMotion = matchMedia("(prefers-reduced-motion: reduce)");

// viewer/listbox.ts
var spareItems = 2;
var Listbox = class {
  #box;
  #track = element("div", "track");
  #options;
  #horizontal;
  #rows = /* @__PURE__ */ new Map();
  #items = [];
  #selected = -1;
  constructor(box, options) {
    this.#box = box;
    this.#options = options;
    this.#horizontal = box.getAttribute("aria-orientation") === "horizontal";
    box.append(this.#track);
    box.style.setProperty("--pitch", `${String(options.pitch)}px`);
    box.onscroll = this.#populate.bind(this);
    box.onkeydown = this.#press.bind(this);
    new ResizeObserver(this.#populate.bind(this)).observe(box);
    if (this.#horizontal) {
      box.onwheel = ({ deltaX, deltaY }) => {
        if (deltaX === 0) box.scrollLeft += deltaY;
      };
    }
  }
  /** Draws the list afresh. */
  show(items) {
    this.#items = items;
    this.#rows.clear();
    this.#track.replaceChildren();
    this.#track.style.setProperty("--length", String(items.length));
    this.#populate();
  }
  /** Marks an item as selected, and scrolls to it if `reveal` is set. */
  select(item, reveal) {
    this.#selected = item === void 0 ? -1 : this.#items.indexOf(item);
    if (reveal && this.#selected >= 0) {
      const { pitch } = this.#options;
      const { start, length } = this.#window;
      this.scrollTo(Math.min(Math.max(start, (this.#selected + 1) * pitch - length), this.#selected * pitch));
    }
    this.#populate();
  }
  scrollTo(position) {
    this.#box[this.#horizontal ? "scrollLeft" : "scrollTop"] = position;
  }
  get #window() {
    const box = this.#box;
    return this.#horizontal ? { start: box.scrollLeft, length: box.clientWidth } : { start: box.scrollTop, length: box.clientHeight };
  }
  #populate() {
    const { pitch } = this.#options;
    const { start, length } = this.#window;
    const first = Math.max(Math.floor(start / pitch) - spareItems, 0);
    const end = Math.ceil((start + length) / pitch) + spareItems;
    for (const [i, row2] of this.#rows) {
      if (i >= first && i < end) continue;
      row2.remove();
      this.#rows.delete(i);
    }
    for (const [n, item] of this.#items.slice(first, end).entries()) {
      const row2 = this.#rows.get(first + n) ?? this.#add(item, first + n);
      row2.ariaSelected = String(first + n === this.#selected);
    }
    this.#box.setAttribute("aria-activedescendant", this.#rows.get(this.#selected)?.id ?? "");
  }
  #add(item, index) {
    const row2 = this.#options.render(item);
    row2.id = `${this.#box.id}-${String(index)}`;
    row2.role = "option";
    row2.ariaPosInSet = String(index + 1);
    row2.ariaSetSize = String(this.#items.length);
    row2.style.setProperty("--index", String(index));
    row2.onclick = () => {
      this.#options.choose(item);
    };
    this.#track.insertBefore(row2, this.#rows.get(index + 1) ?? null);
    this.#rows.set(index, row2);
    return row2;
  }
  #press(event) {
    const at = this.#selected;
    const page = Math.max(Math.floor(this.#window.length / this.#options.pitch), 1);
    const [back, on] = this.#horizontal ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const moves = { [back]: at - 1, [on]: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: Infinity };
    const to = moves[event.key];
    if (to === void 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const item = this.#items[Math.max(Math.min(to, this.#items.length - 1), 0)];
    if (item !== void 0) this.#options.choose(item);
  }
};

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

// viewer/board.ts
function contains({ x, y, width, height }, point) {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
function centre({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}
var Board = class {
  pages = [];
  bounds = { x: 0, y: 0, width: 0, height: 0 };
  constructor({ pages }) {
    const columns = pages.length <= 2 ? pages.length : Math.ceil(Math.sqrt(pages.length));
    const gap = Math.ceil(pages.reduce((most, page) => Math.max(most, page.width, page.height), 0) * 0.04 * columns);
    const { bounds } = this;
    let [x, y] = [0, 0];
    for (const [i, { width, height }] of pages.entries()) {
      if (i > 0 && i % columns === 0) [x, y] = [0, bounds.height + gap];
      this.pages.push({ x, y, width, height });
      bounds.width = Math.max(bounds.width, x + width);
      bounds.height = Math.max(bounds.height, y + height);
      x += width + gap;
    }
  }
  rect({ page, frame }) {
    const { x = 0, y = 0 } = this.pages[page] ?? {};
    return { x: x + frame.x, y: y + frame.y, width: frame.width, height: frame.height };
  }
  /** Returns the page under a point, and the point in that page's pixels. */
  locate(point) {
    const page = this.pages.findIndex((rect2) => contains(rect2, point));
    const rect = this.pages[page];
    return rect && { page, x: Math.floor(point.x - rect.x), y: Math.floor(point.y - rect.y) };
  }
  /** Returns the frames under a point: more than one where duplicates share a rectangle. */
  framesAt(frames, point) {
    const at = this.locate(point);
    return at ? frames.filter(({ page, frame }) => page === at.page && contains(frame, at)) : [];
  }
  /** Returns the nearest frame wholly beyond `from` in a direction, preferring those in line with it. */
  neighbour(frames, from, way) {
    const a = this.rect(from);
    let best;
    let least = Infinity;
    for (const frame of frames) {
      const b = this.rect(frame);
      const dx = centre(b).x - centre(a).x;
      const dy = centre(b).y - centre(a).y;
      const [across, down] = [(a.width + b.width) / 2, (a.height + b.height) / 2];
      const ahead = way.x ? dx * way.x - across : dy * way.y - down;
      const aside = Math.abs(way.x ? dy : dx);
      const cost = ahead + aside / 8 + 4 * Math.max(0, aside - (way.x ? down : across) + 1);
      if (ahead >= 0 && cost < least) [best, least] = [frame, cost];
    }
    return best;
  }
};

// viewer/camera.ts
var steps = [1 / 256, 1 / 128, 1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
var [leastZoom, mostZoom] = [Math.min(...steps), Math.max(...steps)];
function clamp(n, least, most) {
  return Math.min(Math.max(n, least), most);
}
function zoomToFit(content, room) {
  const zoom = Math.min(room.width / content.width, room.height / content.height);
  return zoom >= 1 ? Math.floor(zoom) : Math.max(zoom, leastZoom);
}
var Camera = class {
  view = { width: 1, height: 1 };
  /** The point of the board in the middle of the view. */
  #focus = { x: 0, y: 0 };
  // Kept unrounded, so that a touchpad's small steps add up.
  #wanted = 1;
  get zoom() {
    return this.#wanted >= 1 ? Math.round(this.#wanted) : this.#wanted;
  }
  get #origin() {
    const { view, zoom } = this;
    return { x: Math.round(view.width / 2 - this.#focus.x * zoom), y: Math.round(view.height / 2 - this.#focus.y * zoom) };
  }
  get #middle() {
    return { x: this.view.width / 2, y: this.view.height / 2 };
  }
  toBoard({ x, y }) {
    const origin = this.#origin;
    return { x: (x - origin.x) / this.zoom, y: (y - origin.y) / this.zoom };
  }
  toCanvas({ x, y, width, height }) {
    const { zoom } = this;
    const origin = this.#origin;
    const [left, top] = [Math.round(x * zoom), Math.round(y * zoom)];
    return {
      x: origin.x + left,
      y: origin.y + top,
      width: Math.max(Math.round((x + width) * zoom) - left, 1),
      height: Math.max(Math.round((y + height) * zoom) - top, 1)
    };
  }
  pan(dx, dy) {
    this.#focus = { x: this.#focus.x - dx / this.zoom, y: this.#focus.y - dy / this.zoom };
  }
  /** Zooms, keeping what is under `anchor` there. */
  zoomTo(zoom, anchor = this.#middle) {
    const before = this.zoom;
    this.#wanted = clamp(zoom, leastZoom, mostZoom);
    const shift = 1 - this.zoom / before;
    this.pan((anchor.x - this.#middle.x) * shift, (anchor.y - this.#middle.y) * shift);
  }
  zoomBy(factor, anchor) {
    this.zoomTo(this.#wanted * factor, anchor);
  }
  step(way, anchor) {
    const next = way > 0 ? steps.find((zoom) => zoom > this.zoom) : steps.findLast((zoom) => zoom < this.zoom);
    this.zoomTo(next ?? this.zoom, anchor);
  }
  /** Leaves `margin` above and below, where labels go, and less at the sides. */
  fit(rect, margin2) {
    const room = { width: this.view.width - 2 * margin2 / 3, height: this.view.height - 2 * margin2 };
    this.zoomTo(zoomToFit(rect, room));
    this.#focus = centre(rect);
  }
  /** Centres `rect` unless all of it shows. */
  reveal(rect) {
    const { x, y, width, height } = this.toCanvas(rect);
    const whole = x >= 0 && y >= 0 && x + width <= this.view.width && y + height <= this.view.height;
    const filling = x <= 0 && y <= 0 && x + width >= this.view.width && y + height >= this.view.height;
    if (!whole && !filling) this.#focus = centre(rect);
  }
  /** Keeps part of `bounds` in sight. */
  confine({ width, height }) {
    const [slackX, slackY] = [0.4 * this.view.width / this.zoom, 0.4 * this.view.height / this.zoom];
    this.#focus = { x: clamp(this.#focus.x, -slackX, width + slackX), y: clamp(this.#focus.y, -slackY, height + slackY) };
  }
};

// viewer/wording.ts
function number(n, decimals = 0) {
  return n.toLocaleString("en", { maximumFractionDigits: decimals });
}
function count(n, noun, plural = `${noun}s`) {
  return `${number(n)} ${n === 1 ? noun : plural}`;
}
function size({ width, height }) {
  return `${String(width)} \xD7 ${String(height)}`;
}
function bytes(n) {
  if (n < 1 << 10) return `${number(n)} B`;
  return n < 1 << 20 ? `${number(n / (1 << 10), 1)} KiB` : `${number(n / (1 << 20), 1)} MiB`;
}
function duration(ms) {
  return ms < 999.5 ? `${number(ms, ms < 10 ? 1 : 0)} ms` : `${number(ms / 1e3, 2)} s`;
}
function timeOfDay(time) {
  return time.toLocaleTimeString(void 0, { hourCycle: "h23" });
}
function dotted(...parts) {
  return parts.filter(Boolean).join(" \xB7 ");
}

// viewer/painter.ts
var colourNames = ["canvas", "muted", "check-a", "check-b", "edge", "outline", "veil", "accent", "changed", "added", "text"];
function themeColours() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(colourNames.map((name) => [name, style.getPropertyValue(`--${name}`)]));
}
function frameRect(ctx, { x, y, width, height }, weight, gap = 0) {
  const out = gap + weight / 2;
  ctx.lineWidth = weight;
  ctx.strokeRect(x - out, y - out, width + 2 * out, height + 2 * out);
}
var smallestOutlined = { enlarged: 10, reduced: 20 };
var smallestUnaided = 28;
var mostRipples = 64;
var gridZoom = 16;
var Painter = class {
  #store;
  #colours = themeColours();
  #checks = document.createElement("canvas");
  #layer = null;
  #reductions = /* @__PURE__ */ new WeakMap();
  constructor(store2) {
    this.#store = store2;
    store2.watch(["art"], () => {
      this.#reductions = /* @__PURE__ */ new WeakMap();
    });
  }
  /** Takes up the theme, the backdrop and the screen's density. */
  restyle() {
    this.#colours = themeColours();
    const side = Math.round(8 * devicePixelRatio);
    this.#checks.width = this.#checks.height = 2 * side;
    const ctx = this.#checks.getContext("2d");
    if (!ctx) return;
    ctx.fillStyle = this.#colours["check-a"];
    ctx.fillRect(0, 0, 2 * side, 2 * side);
    ctx.fillStyle = this.#colours["check-b"];
    for (const at of [0, side]) ctx.fillRect(at, at, side, side);
  }
  paint(ctx, { board, camera, hovered, ripple }) {
    const store2 = this.#store;
    const colours = this.#colours;
    const view = { x: 0, y: 0, ...camera.view };
    const hair = Math.max(Math.round(devicePixelRatio), 1);
    const place = (frame) => camera.toCanvas(board.rect(frame));
    const inSight = (frames) => frames.map(place).filter((rect) => overlap(rect, view));
    const pages = board.pages.map((page) => camera.toCanvas(page));
    for (const [i, rect] of pages.entries()) if (overlap(rect, view)) this.#page(ctx, i, rect, camera);
    const listed = inSight(store2.frames);
    if (store2.filtered) this.#veil(ctx, pages, listed);
    if (store2.settings.outlines) {
      ctx.strokeStyle = colours.outline;
      const smallest = smallestOutlined[camera.zoom < 1 ? "reduced" : "enlarged"] * hair;
      for (const rect of listed) if (Math.max(rect.width, rect.height) >= smallest) frameRect(ctx, rect, 1);
    }
    if (hovered) {
      ctx.strokeStyle = colours.text;
      frameRect(ctx, place(hovered), hair);
    }
    const marks = store2.change()?.marks ?? /* @__PURE__ */ new Map();
    for (const [key2, mark] of marks) {
      const frame = store2.atlas.frame(key2);
      const rect = frame && place(frame);
      if (!rect || !overlap(rect, view)) continue;
      ctx.strokeStyle = colours[mark];
      frameRect(ctx, rect, 2 * hair, key2 === store2.key ? 3 * hair : 0);
      if (ripple >= 1 || marks.size > mostRipples) continue;
      ctx.globalAlpha = 1 - ripple;
      frameRect(ctx, rect, 3 * hair, (3 + 28 * Math.sqrt(ripple)) * hair);
      ctx.globalAlpha = 1;
    }
    if (store2.selected) this.#selection(ctx, place(store2.selected), hair);
  }
  #selection(ctx, rect, hair) {
    const { canvas: halo, accent } = this.#colours;
    if (Math.max(rect.width, rect.height) < smallestUnaided * hair) {
      const [x, y, gap] = [Math.floor(rect.x + rect.width / 2), Math.floor(rect.y + rect.height / 2), 8 * hair];
      for (const [colour, weight] of [[halo, 3 * hair], [accent, hair]]) {
        const half = Math.floor(weight / 2);
        ctx.fillStyle = colour;
        for (const left of [rect.x - 4 * gap, rect.x + rect.width + gap]) ctx.fillRect(left, y - half, 3 * gap, weight);
        for (const top of [rect.y - 4 * gap, rect.y + rect.height + gap]) ctx.fillRect(x - half, top, weight, 3 * gap);
      }
    }
    ctx.strokeStyle = halo;
    frameRect(ctx, rect, 3 * hair);
    ctx.strokeStyle = accent;
    frameRect(ctx, rect, 2 * hair);
  }
  #page(ctx, index, rect, { zoom, view }) {
    const { atlas } = this.#store;
    const [page, picture] = [atlas.manifest.pages[index], atlas.pages[index]];
    if (!page || !picture) return;
    const checks = ctx.createPattern(this.#checks, "repeat");
    checks?.setTransform(new DOMMatrix().translate(rect.x, rect.y));
    ctx.fillStyle = checks ?? this.#colours["check-a"];
    ctx.fillRect(rect.x, rect.y, rect.width, rect.height);
    ctx.strokeStyle = this.#colours.edge;
    frameRect(ctx, rect, 1);
    ctx.imageSmoothingEnabled = zoom < 1;
    ctx.imageSmoothingQuality = "medium";
    if (zoom < 1) {
      ctx.drawImage(this.#reduce(picture, rect, view), rect.x, rect.y, rect.width, rect.height);
    } else {
      const [left, top] = [Math.max(Math.floor(-rect.x / zoom), 0), Math.max(Math.floor(-rect.y / zoom), 0)];
      const width = Math.min(Math.ceil(view.width / zoom) + 1, page.width - left);
      const height = Math.min(Math.ceil(view.height / zoom) + 1, page.height - top);
      const [x, y] = [rect.x + left * zoom, rect.y + top * zoom];
      ctx.drawImage(picture, left, top, width, height, x, y, width * zoom, height * zoom);
      if (zoom >= gridZoom * devicePixelRatio && this.#store.settings.outlines) {
        ctx.fillStyle = "#80808030";
        for (let i = 1; i < width; i++) ctx.fillRect(x + i * zoom, y, 1, height * zoom);
        for (let i = 1; i < height; i++) ctx.fillRect(x, y + i * zoom, width * zoom, 1);
      }
    }
    ctx.font = `${String(12 * devicePixelRatio)}px system-ui, sans-serif`;
    ctx.fillStyle = this.#colours.muted;
    const room = atlas.pages.length === 1 ? Infinity : rect.width;
    const image = page.maps?.[this.#store.variant.map ?? ""] ?? page.image;
    const label = [`${image}   ${size(page)}`, image].find((text) => ctx.measureText(text).width <= room);
    if (label) ctx.fillText(label, rect.x, rect.y - 9 * devicePixelRatio);
  }
  /** Returns a page at `size`, so that panning does not filter it again, unless the copy would dwarf the view. */
  #reduce(picture, { width, height }, view) {
    if (width * height > 2 * view.width * view.height) return picture;
    const copy = this.#reductions.get(picture) ?? Object.assign(document.createElement("canvas"), { width: 0 });
    if (copy.width === width && copy.height === height) return copy;
    const ctx = Object.assign(copy, { width, height }).getContext("2d");
    if (!ctx) return picture;
    ctx.imageSmoothingQuality = "medium";
    ctx.drawImage(picture, 0, 0, width, height);
    this.#reductions.set(picture, copy);
    return copy;
  }
  /** Dims the pages, except over `spared`. */
  #veil(ctx, pages, spared) {
    const layer = this.#layer ??= document.createElement("canvas").getContext("2d");
    if (!layer) return;
    const { width, height } = ctx.canvas;
    if (layer.canvas.width !== width || layer.canvas.height !== height) Object.assign(layer.canvas, { width, height });
    layer.clearRect(0, 0, width, height);
    layer.fillStyle = this.#colours.veil;
    for (const rect of pages) layer.fillRect(rect.x, rect.y, rect.width, rect.height);
    for (const rect of spared) layer.clearRect(rect.x, rect.y, rect.width, rect.height);
    ctx.drawImage(layer.canvas, 0, 0);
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

// viewer/pixels.ts
function cutOut(page, frame, turn = "clockwise") {
  const canvas = createCanvas(frame.source);
  const ctx = context(canvas);
  const { x, y, width, height } = frame.frame;
  const upright = uprightSize(frame);
  ctx.translate(frame.offset.x, frame.offset.y);
  if (frame.rotated && turn === "clockwise") ctx.transform(0, -1, 1, 0, 0, upright.height);
  else if (frame.rotated) ctx.transform(0, 1, -1, 0, upright.width, 0);
  ctx.drawImage(page, x, y, width, height, 0, 0, width, height);
  return canvas;
}
function readPixels(canvas) {
  return context(canvas).getImageData(0, 0, canvas.width, canvas.height);
}
function psnr(source, copy) {
  const [a, b] = [readPixels(source).data, readPixels(copy).data];
  let [error, samples] = [0, 0];
  for (let i = 0; i < a.length; i += 4) {
    const [alphaA, alphaB] = [a[i + 3] ?? 0, b[i + 3] ?? 0];
    if (alphaA === 0 && alphaB === 0) continue;
    error += (alphaA - alphaB) ** 2;
    for (let c = i; c < i + 3; c++) error += (((a[c] ?? 0) * alphaA - (b[c] ?? 0) * alphaB) / 255) ** 2;
    samples += 4;
  }
  return error === 0 ? Infinity : 10 * Math.log10(255 ** 2 * samples / error);
}
function union(rects) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
function around({ width, height }, pivot) {
  return { x: -(pivot?.x ?? 0) * width, y: -(pivot?.y ?? 0) * height, width, height };
}
function placeBox(ctx, box, margin2) {
  const { width, height } = ctx.canvas;
  const spare = 2 * margin2 * devicePixelRatio;
  const zoom = zoomToFit(box, { width: width - spare, height: height - spare });
  ctx.imageSmoothingEnabled = zoom < 1;
  return { zoom, x: Math.round((width - box.width * zoom) / 2 - box.x * zoom), y: Math.round((height - box.height * zoom) / 2 - box.y * zoom) };
}
function drawPlaced(ctx, picture, rect, { x, y, zoom }) {
  ctx.drawImage(picture, Math.round(x + rect.x * zoom), Math.round(y + rect.y * zoom), rect.width * zoom, rect.height * zoom);
}

// viewer/preview.ts
function sourceRect({ source, pivot }) {
  return around(source, pivot);
}
function trimmedRect(frame) {
  const { x, y } = sourceRect(frame);
  return { x: x + frame.offset.x, y: y + frame.offset.y, ...uprightSize(frame) };
}
function extent(frames) {
  return union(frames.map(trimmedRect));
}
function drawFrame(ctx, atlas, frame, box, margin2) {
  const { width, height } = ctx.canvas;
  const spare = 2 * margin2 * devicePixelRatio;
  const zoom = zoomToFit(box, { width: width - spare, height: height - spare });
  const [left, top] = [Math.round((width - box.width * zoom) / 2), Math.round((height - box.height * zoom) / 2)];
  const place = (rect) => ({
    x: left + Math.round((rect.x - box.x) * zoom),
    y: top + Math.round((rect.y - box.y) * zoom),
    width: Math.round(rect.width * zoom),
    height: Math.round(rect.height * zoom)
  });
  const corner = trimmedRect(frame);
  const { x, y } = place(corner);
  ctx.imageSmoothingEnabled = zoom < 1;
  atlas.draw(ctx, frame, x - corner.x * zoom, y - corner.y * zoom, { scale: zoom * atlas.scale });
  return place;
}
function drawDiagram(ctx, atlas, frame) {
  const colours = themeColours();
  const hair = Math.max(Math.round(devicePixelRatio), 1);
  const source = sourceRect(frame);
  const place = drawFrame(ctx, atlas, frame, source, 9);
  ctx.strokeStyle = colours.muted;
  ctx.setLineDash([3 * hair, 3 * hair]);
  if (frame.trimmed) frameRect(ctx, place(source), hair);
  ctx.setLineDash([]);
  ctx.strokeStyle = colours.accent;
  frameRect(ctx, place(trimmedRect(frame)), hair);
  if (frame.nineSlice) {
    const { left, top, right, bottom } = frame.nineSlice;
    const outer = place(source);
    const inner = place({ x: source.x + left, y: source.y + top, width: source.width - left - right, height: source.height - top - bottom });
    ctx.fillStyle = colours.added;
    for (const x of [inner.x, inner.x + inner.width - hair]) ctx.fillRect(x, outer.y, hair, outer.height);
    for (const y of [inner.y, inner.y + inner.height - hair]) ctx.fillRect(outer.x, y, outer.width, hair);
  }
  const inSource = (rect) => place({ ...rect, x: source.x + rect.x, y: source.y + rect.y });
  ctx.strokeStyle = colours.changed;
  for (const slice of Object.values(frame.slices ?? {})) frameRect(ctx, inSource(slice), hair);
  for (const point of Object.values(frame.points ?? {})) frameRect(ctx, inSource({ ...point, width: 0, height: 0 }), 2 * hair, hair);
  ctx.strokeStyle = colours.accent;
  if (frame.pivot) {
    const { x, y } = place({ x: 0, y: 0, width: 0, height: 0 });
    ctx.beginPath();
    ctx.arc(x, y, 4 * hair, 0, 2 * Math.PI);
    ctx.fillStyle = colours.text;
    ctx.fill();
    ctx.lineWidth = 2 * hair;
    ctx.stroke();
  }
}

// viewer/player.ts
var rest = 700;
function pace(animation) {
  const times = frameDurations(animation);
  const [first = 0] = times;
  const even = first > 0 && times.every((ms) => ms === first);
  return even ? `${number(1e3 / first, 2)} fps` : duration(times.reduce((sum, ms) => sum + ms, 0));
}
var Player = class {
  #playing = /* @__PURE__ */ new Map();
  #pausedAt = calmMotion.matches ? 0 : void 0;
  #start = 0;
  #tickDue = false;
  constructor() {
    const button = find("#pause");
    const label = () => button.textContent = this.#pausedAt === void 0 ? "Pause" : "Play";
    label();
    button.onclick = () => {
      const now = this.#now;
      this.#start = performance.now() - now;
      this.#pausedAt = this.#pausedAt === void 0 ? now : void 0;
      label();
      this.#schedule();
    };
  }
  get #now() {
    return this.#pausedAt ?? performance.now() - this.#start;
  }
  /** Plays an animation of `atlas`, as large as fits. `size` is in CSS pixels. */
  play(canvas, size2, atlas, animation) {
    const box = extent(animation.frames.flatMap((key2) => atlas.frame(key2) ?? []));
    this.run(canvas, animation, (key2) => {
      const frame = atlas.frame(key2);
      if (frame) drawFrame(prepare(canvas, size2.width, size2.height), atlas, frame, box, 4);
    });
  }
  /** Calls `show` with each key in its turn, until the canvas leaves the document or is stopped. */
  run(canvas, animation, show2) {
    const { ends } = timeline(animation);
    const period = (ends.at(-1) ?? 0) + (animation.loop === false ? rest : 0);
    let shown2;
    const draw = (ms) => {
      const key2 = animation.frames.at(ends.findIndex((end) => ms % period < end));
      if (key2 !== shown2 && key2 !== void 0) show2(key2);
      shown2 = key2;
    };
    draw(this.#now);
    this.#playing.set(canvas, draw);
    this.#schedule();
  }
  stop(canvas) {
    this.#playing.delete(canvas);
  }
  #schedule() {
    if (this.#tickDue || this.#playing.size === 0) return;
    this.#tickDue = true;
    requestAnimationFrame(() => {
      this.#tickDue = false;
      for (const [canvas, draw] of this.#playing) {
        if (canvas.isConnected) draw(this.#now);
        else this.stop(canvas);
      }
      if (this.#pausedAt === void 0) this.#schedule();
    });
  }
};

// viewer/animations.ts
var screen = { width: 112, height: 96 };
function showAnimations(store2, player2) {
  const card = (animation) => {
    const { name, frames, loop } = animation;
    const canvas = element("canvas", "");
    player2.play(canvas, screen, store2.atlas, animation);
    const marks = store2.change()?.marks;
    const kind = frames.some((key2) => marks?.has(key2)) ? "changed" : "";
    const facts2 = dotted(`${number(frames.length)} at ${pace(animation)}`, loop === false && "once");
    return Object.assign(element("div", kind, canvas, element("b", "", name), element("small", "", facts2)), { title: name });
  };
  const strip = new Listbox(find("#animations"), {
    pitch: screen.width + 12,
    render: card,
    choose: ({ name, frames }) => {
      store2.select(frames[0], { animation: name });
    }
  });
  store2.watch(["listing", "change"], () => {
    const panel = find("#animation-panel");
    if (store2.loaded || !store2.daemon.atlases.has(store2.name ?? "")) panel.hidden = store2.atlas.manifest.animations.every(isStill);
    find("#animation-count").textContent = number(store2.animations.length);
    strip.show(store2.animations);
    strip.select(store2.selectedAnimation, false);
  });
  store2.watch(["selection"], () => {
    strip.select(store2.selectedAnimation, true);
  });
}

// viewer/atlases.ts
function showAtlases(store2) {
  const list = find("#atlases");
  onChoice(list, (name) => {
    store2.open(name);
  });
  const badge = (name) => {
    const errors = store2.daemon.errors.filter(({ atlas }) => atlas === name).length;
    const hits = store2.inspector.matches(name, store2.query)?.length;
    const changed = store2.change(name)?.marks.size;
    if (errors) return element("span", "badge error", count(errors, "error"));
    if (hits !== void 0) return element("span", hits ? "badge found" : "badge", count(hits, "match", "matches"));
    return changed ? element("span", "badge changed", `${number(changed)} changed`) : "";
  };
  const card = (name) => {
    const report = store2.report(name);
    const button = element("button", "atlas", element("span", "title", element("b", "", name), badge(name)));
    button.dataset.key = button.title = name;
    button.ariaCurrent = String(name === store2.name);
    if (report?.pages) {
      const meter = element("progress", "");
      meter.value = report.fill;
      meter.ariaHidden = "true";
      button.append(
        element("small", "", dotted(count(report.frames, "frame"), count(report.pages, "page"), bytes(report.bytes))),
        element("small", "fill", meter, `${number(100 * report.fill)}% full`)
      );
    } else if (report) {
      button.append(element("small", "", report.status === "failed" ? "Did not build" : "No sprites"));
    }
    return element("li", "", button);
  };
  let opened;
  store2.watch(["project", "listing", "change"], () => {
    fill(list, store2.names.map(card));
    if (opened === store2.name) return;
    opened = store2.name;
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

// viewer/bookmark.ts
var settleTime = 200;
function keepBookmark(store2) {
  const restore2 = () => {
    const place = new URLSearchParams(location.hash.slice(1));
    const scale = place.get("scale");
    store2.open(place.get("atlas") ?? store2.name);
    store2.show({ scale: scale === null ? void 0 : Number(scale), map: place.get("map") ?? void 0 });
    store2.select(place.get("frame") ?? void 0);
    store2.keepOneOpen();
  };
  restore2();
  addEventListener("hashchange", restore2);
  let timer;
  store2.watch(["selection"], () => {
    const place = new URLSearchParams();
    if (store2.name !== void 0) place.set("atlas", store2.name);
    if (store2.key !== void 0) place.set("frame", store2.key);
    if (store2.variant.scale !== void 0) place.set("scale", String(store2.variant.scale));
    if (store2.variant.map !== void 0) place.set("map", store2.variant.map);
    clearTimeout(timer);
    timer = setTimeout(() => {
      history.replaceState(null, "", `#${place.toString()}`);
    }, settleTime);
  });
}

// viewer/builds.ts
var mostBuilds = 50;
var mostReasons = 2;
var outcomes = { built: "Built", fresh: "Up to date", restored: "Restored from the cache", stale: "Stale", failed: "Failed" };
function entry(build, index, builds) {
  const { name, status, ms, time, reasons = [], errors = [] } = build;
  const all = status === "failed" ? errors.map(({ file, message }) => file ? `Failed on ${file}` : message) : reasons;
  const earlier = builds.slice(index + 1).find((other) => other.name === name && other.kind === build.kind);
  const fixed = status !== "failed" && earlier?.status === "failed";
  const lines = all.slice(0, mostReasons);
  if (fixed) lines.unshift("Fixed");
  if (lines.length === 0) lines.push(outcomes[status]);
  if (all.length > mostReasons) lines.push(`and ${number(all.length - mostReasons)} more`);
  const moment = element("time", "", timeOfDay(new Date(time)));
  moment.dateTime = time;
  const head = element("span", "title", element("b", "", name), element("span", "took", duration(ms)), moment);
  const item = element("li", fixed ? "built" : status, head, ...lines.map((line) => element("small", "", line)));
  item.title = [outcomes[status], ...all.slice(0, 20)].join("\n");
  return item;
}
function showBuilds(store2) {
  const list = find("#builds");
  store2.watch(["project"], () => {
    fill(list, store2.inspector.overview.builds.slice(0, mostBuilds).map(entry));
  });
}

// viewer/gestures.ts
var dragThreshold = 4;
var smallestNotch = 50;
function listen(target, gestures) {
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = target.getBoundingClientRect();
    return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
  };
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const held = /* @__PURE__ */ new Map();
  let dragging = false;
  target.onpointerdown = (event) => {
    if (event.button > 1) return;
    target.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    dragging = held.size > 1 || event.button === 1;
  };
  target.onpointermove = (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    if (!from) {
      gestures.hover?.(to);
      return;
    }
    dragging ||= distance(from, to) > dragThreshold * devicePixelRatio;
    if (!dragging) return;
    target.classList.add("dragging");
    held.set(event.pointerId, to);
    const other = [...held.values()].find((point) => point !== to);
    gestures.pan((to.x - from.x) / held.size, (to.y - from.y) / held.size);
    if (other && distance(from, other) > 0) {
      gestures.pinch(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    }
  };
  target.onpointerup = target.onpointercancel = (event) => {
    if (held.delete(event.pointerId)) target.classList.remove("dragging");
  };
  target.onclick = (event) => {
    if (!dragging && (event.detail < 2 || !gestures.doubleTap)) gestures.tap(pointOf(event));
  };
  target.ondblclick = (event) => {
    gestures.doubleTap?.(pointOf(event));
  };
  target.onpointerleave = () => {
    gestures.hover?.(void 0);
  };
  const wheel = (event) => {
    event.preventDefault();
    const { deltaMode, deltaY, ctrlKey } = event;
    if (deltaY === 0) return;
    if (deltaMode !== event.DOM_DELTA_PIXEL || Math.abs(deltaY) >= smallestNotch) gestures.notch(deltaY < 0 ? 1 : -1, pointOf(event));
    else gestures.pinch(Math.exp(-deltaY / (ctrlKey ? 100 : 200)), pointOf(event));
  };
  target.addEventListener("wheel", wheel, { passive: false });
}

// src/encodings.ts
function isGPUTexture(file) {
  return /\.ktx2?$/.test(file);
}

// viewer/art.ts
import { Atlas } from "../client/packrat.js";

// src/live/match.ts
async function matchAtlas({ name, hints, keys }, names, keysOf) {
  if (name !== void 0) return name;
  const loaded = new Set(keys);
  const likeness = async (candidate) => {
    const theirs = await keysOf(candidate);
    const shared = theirs.filter((key2) => loaded.has(key2)).length;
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
  const stem2 = file.replace(/(@[\d.]+x)?(_\d+)?(@[\d.]+x)?\.[a-z].*$/i, "");
  return [hint, file.replace(/(@[\d.]+x)?\.[a-z].*$/i, ""), stem2, ...folders];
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
    const { keysIn = ({ frames }) => frames.map(({ key: key2 }) => key2) } = this.#target.identity;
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
    const steps2 = decoding === "raw" ? [] : trail;
    const base = held && target.decoding(held.manifest) === decoding ? held : void 0;
    const plans = planPages(pick, base?.revision, steps2, wanted);
    const mapPlans = planPages(pickMap, base?.map === map ? base?.revision : void 0, steps2, wanted);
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

// viewer/art.ts
function sheetFor(revision, { scale = 0, map }) {
  const colours = sheetOf(revision, scale);
  return revision.variants?.find((other) => map !== void 0 && other.map === map && other.manifest === colours.manifest) ?? colours;
}
function decodingOf({ premultiplied }, { map }) {
  return premultiplied && map === void 0 ? "restore" : "straight";
}
var patience = 2e3;
var Art = class {
  atlas = new Atlas();
  /** The revision that `atlas` holds. */
  revision;
  /** Why the newest revision does not load. */
  failure;
  #daemon;
  #name;
  #variant;
  #onNews;
  #follower;
  /** Owns the colour pages while a map is shown, since the follower goes on patching them. */
  #colours = new Atlas();
  #timer;
  #checking = false;
  constructor(daemon, name, variant, onNews) {
    this.#daemon = daemon;
    this.#name = name;
    this.#variant = variant;
    this.#onNews = onNews;
    this.#follower = new Follower(daemon, this.#target(), (revision) => {
      this.#took(revision);
    });
    let late;
    this.#timer = setInterval(() => {
      const awaited = this.current ? void 0 : this.#newest?.revision;
      if (awaited !== void 0 && awaited === late) void this.#fetchWhole();
      late = awaited;
    }, patience);
    if (!daemon.connected) void this.#fetchWhole();
  }
  get current() {
    return this.revision !== void 0 && this.revision.revision === this.#newest?.revision;
  }
  dispose() {
    clearInterval(this.#timer);
    this.#follower.stop();
    this.atlas.dispose();
    this.#colours.dispose();
  }
  get #newest() {
    return this.#daemon.atlases.get(this.#name);
  }
  #target() {
    const { scale = 0, map } = this.#variant;
    return {
      identity: { name: this.#name, hints: [], keys: [], pages: [] },
      scale,
      alive: () => !this.atlas.disposed,
      missing: () => [],
      decoding: (manifest) => decodingOf(manifest, this.#variant),
      chooseMap: () => map,
      apply: ({ manifest, pages, mapPages }) => {
        const [colours, maps] = [pages.map(({ picture }) => picture), mapPages.map(({ picture }) => picture)];
        if (maps.length > 0) this.#colours.replace(manifest, colours, []);
        this.atlas.replace(manifest, maps.length > 0 ? maps : colours, []);
      }
    };
  }
  #took(revision) {
    this.revision = revision;
    this.failure = void 0;
    this.#onNews();
  }
  async #fetchWhole() {
    const wanted = this.#newest;
    if (!wanted || this.#checking) return;
    const daemon = this.#daemon;
    this.#checking = true;
    try {
      const sheet = sheetFor(wanted, this.#variant);
      const manifest = await fetchManifest(daemon.resolve(sheet.manifest));
      const decoding = decodingOf(manifest, this.#variant);
      const pages = await allPictures(sheet.pages.map((url) => fetchPicture(daemon.resolve(url), decoding)));
      if (this.revision || this.atlas.disposed) {
        pages.forEach(free);
        return;
      }
      this.atlas.replace(manifest, pages, []);
      this.#took(wanted);
    } catch (error) {
      if (this.current || this.atlas.disposed || wanted.revision !== daemon.atlases.get(this.#name)?.revision) return;
      this.failure = error.message;
      this.#onNews();
    } finally {
      this.#checking = false;
    }
  }
};

// viewer/texture.ts
var formats = {
  bc7: { extension: "EXT_texture_compression_bptc", internalFormat: 36492 },
  astc: { extension: "WEBGL_compressed_texture_astc", internalFormat: 37808 }
};
var vertexShader = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
var fragmentShader = `#version 300 es
precision highp float;
uniform highp sampler2D page;
uniform bool premultiplied;
out vec4 colour;
void main() {
  colour = texelFetch(page, ivec2(gl_FragCoord.xy), 0);
  if (premultiplied && colour.a > 0.0) colour.rgb /= colour.a;
}`;
var ktx2 = { width: 20, height: 24, firstLevelOffset: 80, firstLevelLength: 88 };
function largestLevel(buffer) {
  const number2 = (at) => new DataView(buffer).getUint32(at, true);
  const data = new Uint8Array(buffer, number2(ktx2.firstLevelOffset), number2(ktx2.firstLevelLength));
  return { width: number2(ktx2.width), height: number2(ktx2.height), data };
}
function useShaders(gl, premultiplied) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
    const shader = gl.createShader(kind);
    if (!shader) throw new Error("the browser has lost its graphics card; try again");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "premultiplied"), Number(premultiplied));
}
async function fetchTexture(url, encoding, premultiplied) {
  const plain = new URL(url);
  plain.searchParams.set("plain", "");
  const { width, height, data } = largestLevel(await (await request(plain)).arrayBuffer());
  const format = formats[encoding];
  const gl = Object.assign(document.createElement("canvas"), { width, height }).getContext("webgl2", { antialias: false });
  try {
    if (!format || !gl?.getExtension(format.extension)) {
      throw new Error(`this device cannot draw ${encoding}; phones and Apple's chips draw astc, and desktops bc7`);
    }
    useShaders(gl, premultiplied);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format.internalFormat, width, height, 0, data);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const image = new ImageData(width, height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
    if (gl.getError() !== gl.NO_ERROR || gl.drawingBufferWidth !== width || gl.drawingBufferHeight !== height) {
      throw new Error("this device cannot draw so large a texture; lower the atlas's max_size");
    }
    const canvas = createCanvas(image);
    context(canvas).putImageData(image, 0, 0);
    return canvas;
  } finally {
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

// viewer/versions.ts
var reference = "source";
function fidelity(decibels = Infinity) {
  return decibels === Infinity ? "exact" : `${number(decibels, 1)} dB`;
}
function sample(picture, frame, caption) {
  return { picture, box: around(frame.source, frame.pivot), caption };
}
async function loadBefore({ daemon, variant }, before, key2) {
  const sheet = sheetFor(before, variant);
  const manifest = await fetchManifest(daemon.resolve(sheet.manifest));
  const frame = manifest.frames.find((one) => one.key === key2);
  const url = frame && sheet.pages[frame.page];
  if (!frame || url === void 0) throw new Error(`there was no ${key2} before the save`);
  const page = await fetchPicture(daemon.resolve(url), decodingOf(manifest, variant));
  const picture = cutOut(page, frame);
  free(page);
  return sample(picture, frame, dotted("Before the save", size(frame.source)));
}
function fileOf(store2, page, encoding) {
  const { map } = store2.variant;
  const named = (map === void 0 ? page.images?.[encoding] ?? page.image : page.mapImages?.[map]?.[encoding] ?? page.maps?.[map]) ?? "";
  const unhashed = (file) => file.replace(/\.[0-9a-f]{12}(?=\.)/, "");
  return store2.inspector.origins(store2.name)?.outputs.find((file) => unhashed(file) === unhashed(named)) ?? named;
}
async function loadEncoded(store2, frame, source, encoding) {
  const { manifest } = store2.atlas;
  const described = manifest.pages[frame.page];
  if (!described || !store2.published) throw new Error("it is still being encoded, and shows as soon as it is written");
  const file = fileOf(store2, described, encoding);
  const url = store2.daemon.resolve(["atlas", store2.name ?? "", ...file.split("/")].map(encodeURIComponent).join("/"));
  const decoding = decodingOf(manifest, store2.variant);
  const page = isGPUTexture(file) ? await fetchTexture(url, encoding, decoding === "restore") : await fetchPicture(url, decoding);
  const turns = frame.rotated ? ["clockwise", "counter-clockwise"] : ["clockwise"];
  const cuts = turns.map((turn) => cutOut(page, frame, turn)).map((picture) => ({ picture, decibels: psnr(source, picture) }));
  const best = cuts.reduce((a, b) => b.decibels > a.decibels ? b : a);
  free(page);
  const exact = store2.report()?.encodings?.some((report) => report.encoding === encoding && report.psnr === void 0);
  return sample(best.picture, frame, dotted(file, `this frame: ${fidelity(exact ? Infinity : best.decibels)}`));
}
function versionsOf(store2, frame, page) {
  const source = cutOut(page, frame);
  const encodings = store2.report()?.encodings ?? [];
  const onlyLossy = store2.art?.revision?.pages.some((url) => url.endsWith(".jpg"));
  const caption = onlyLossy ? 'This is the JPEG. Set image = ["png", "jpeg"] to compare it with its source' : dotted("Source", size(frame.source));
  const describe2 = (report) => report ? dotted(bytes(report.bytes), fidelity(report.psnr)) : "as saved";
  const versions = [
    {
      id: reference,
      label: onlyLossy ? "Now" : "Source",
      note: describe2(onlyLossy ? encodings[0] : void 0),
      load: () => Promise.resolve(sample(source, frame, caption))
    }
  ];
  const change = store2.change();
  const before = change?.marks.get(frame.key) === "changed" ? change.before : void 0;
  if (change && before) {
    versions.unshift({ id: "before", label: "Before", note: `the save at ${timeOfDay(change.time)}`, load: () => loadBefore(store2, before, frame.key) });
  }
  for (const report of onlyLossy ? [] : encodings) {
    const { encoding } = report;
    versions.push({ id: encoding, label: encoding, note: describe2(report), load: () => loadEncoded(store2, frame, source, encoding) });
  }
  return versions;
}

// viewer/compare.ts
var Comparison = class {
  #store;
  #dialog = find("#comparison", HTMLDialogElement);
  #canvas = find("#compare-art", HTMLCanvasElement);
  #versions = [];
  /** By version: its picture, or the words that stand for it. */
  #samples = /* @__PURE__ */ new Map();
  /** What `#samples` were made from. */
  #stamp = "";
  /** The version that a flip trades with the source. */
  #other;
  #flipped = false;
  #camera = new Camera();
  /** Until the user moves the view, it fits the two versions. */
  #fitting = true;
  constructor(store2) {
    this.#store = store2;
    find("#compare").onclick = () => {
      if (!store2.selected) return;
      this.#other = void 0;
      this.#flipped = this.#fitting = true;
      this.#stamp = "";
      this.#dialog.showModal();
      this.#canvas.focus();
      this.#refresh();
    };
    onChoice(find("#versions"), (id) => {
      this.#flipped = id !== reference;
      if (this.#flipped) this.#other = id;
      this.#canvas.focus();
      this.#render();
    });
    this.#listen();
    store2.watch(["art", "selection", "project", "change", "listing"], this.#refresh.bind(this));
    new ResizeObserver(this.#render.bind(this)).observe(this.#canvas);
  }
  #listen() {
    const camera = this.#camera;
    const flip = () => {
      this.#flipped = !this.#flipped;
      this.#render();
    };
    const moving = (move) => (...args) => {
      move(...args);
      this.#fitting = false;
      this.#render();
    };
    const step = moving(camera.step.bind(camera));
    listen(this.#canvas, {
      pan: moving(camera.pan.bind(camera)),
      pinch: moving(camera.zoomBy.bind(camera)),
      notch: step,
      tap: flip
    });
    const keys = {
      " ": flip,
      Enter: flip,
      "+": step.bind(this, 1),
      "=": step.bind(this, 1),
      "-": step.bind(this, -1)
    };
    this.#canvas.onkeydown = (event) => {
      const action = event.ctrlKey || event.metaKey ? void 0 : keys[event.key];
      if (action) event.preventDefault();
      action?.();
    };
  }
  #refresh() {
    const store2 = this.#store;
    const frame = store2.selected;
    const page = frame && store2.atlas.pages[frame.page];
    if (!this.#dialog.open || !page) return;
    const files = store2.inspector.origins(store2.name)?.outputs;
    const stamp = JSON.stringify([store2.name, frame.key, store2.art?.revision?.revision, store2.change()?.after, store2.published, store2.report()?.encodings, files]);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    if (find("#comparison h2 span").textContent !== frame.key) this.#fitting = true;
    this.#samples = /* @__PURE__ */ new Map();
    this.#versions = versionsOf(store2, frame, page);
    find("#comparison h2 span").textContent = frame.key;
    this.#render();
  }
  #sample(version) {
    const samples = this.#samples;
    const known = samples.get(version.id);
    if (known) return known;
    const settle = (result) => {
      samples.set(version.id, result);
      this.#render();
    };
    samples.set(version.id, "Loading\u2026");
    version.load().then(settle, (error) => {
      settle(`${version.label} cannot be shown: ${error.message}`);
    });
    return "Loading\u2026";
  }
  #render() {
    const source = this.#versions.find(({ id }) => id === reference);
    if (!this.#dialog.open || !source) return;
    const others = this.#versions.filter((version) => version !== source);
    const other = others.find(({ id }) => id === this.#other) ?? others[0] ?? source;
    const shown2 = this.#flipped ? other : source;
    const buttons = this.#versions.map((version) => {
      const button = element("button", "", element("b", "", version.label), element("small", "", version.note));
      button.dataset.key = version.id;
      button.ariaPressed = String(version === shown2);
      return button;
    });
    fill(find("#versions"), buttons);
    const boxes = [source, other].map((version) => this.#sample(version)).flatMap((one) => typeof one === "string" ? [] : one.box);
    const sample2 = this.#sample(shown2);
    const ctx = prepare(this.#canvas);
    find("#compare-caption").textContent = typeof sample2 === "string" ? sample2 : sample2.caption;
    if (typeof sample2 === "string") return;
    const camera = this.#camera;
    const { x: left, y: top, ...size2 } = union(boxes.length > 0 ? boxes : [sample2.box]);
    camera.view = { width: ctx.canvas.width, height: ctx.canvas.height };
    if (this.#fitting) camera.fit({ x: 0, y: 0, ...size2 }, 12 * devicePixelRatio);
    camera.confine(size2);
    const { x, y, width, height } = camera.toCanvas({ ...sample2.box, x: sample2.box.x - left, y: sample2.box.y - top });
    ctx.imageSmoothingEnabled = camera.zoom < 1;
    ctx.drawImage(sample2.picture, x, y, width, height);
  }
};

// viewer/rule.ts
var sides = ["left", "top", "right", "bottom"];
function globOf(file, root) {
  const path = file.startsWith(`${root}/`) ? file.slice(root.length + 1) : file;
  return JSON.stringify(path.replace(/[*?[\]{}]/g, "\\$&"));
}
function spriteRule(files, root, { pivot, nineSlice }) {
  const globs = [...new Set(files)].map((file) => globOf(file, root));
  const lines = ["[[atlas.sprite]]", `match = ${globs.length === 1 ? globs.join() : `[${globs.join(", ")}]`}`];
  if (pivot) lines.push(`pivot = [${String(pivot.x)}, ${String(pivot.y)}]`);
  if (nineSlice) lines.push(`nine_slice = [${sides.map((side) => nineSlice[side]).join(", ")}]`);
  return `${lines.join("\n")}
`;
}

// viewer/details.ts
var mostTwins = 4;
function pair(x, y) {
  return `${number(x, 3)}, ${number(y, 3)}`.replace(/(\d),(?=\d)/g, "$1");
}
function timing(animation, key2) {
  const { name, frames, loop, next } = animation;
  const at = frames.indexOf(key2);
  const ending = loop === false ? next === void 0 ? "once" : `then ${next}` : "loops";
  return [
    ["Animation", dotted(name, pace(animation), ending)],
    ["Shown", dotted(`${number(at + 1)} of ${number(frames.length)}`, duration(frameDurations(animation)[at] ?? 0))]
  ];
}
function twins(store2, { key: key2, page, frame: { x, y } }) {
  const others = store2.atlas.manifest.frames.filter((f) => f.page === page && f.frame.x === x && f.frame.y === y && f.key !== key2);
  const links = others.slice(0, mostTwins).map((other) => {
    const link = element("button", "link", other.key);
    link.dataset.key = other.key;
    return link;
  });
  const more = others.length - links.length;
  return links.length === 0 ? [] : [["Same as", ...links, more > 0 ? `and ${number(more)} more` : ""]];
}
function facts(store2, frame) {
  const { key: key2, source, offset, pivot, nineSlice, padding, slices = {}, points = {} } = frame;
  const file = store2.inspector.sources(store2.name)?.get(key2);
  const page = store2.atlas.manifest.pages[frame.page]?.image;
  const animation = store2.selectedAnimation;
  const list = [
    // A long path breaks after its slashes.
    ["File", element("code", "", ...(file ?? "\u2026").split(/(?<=\/)/).flatMap((part) => [part, element("wbr", "")]))],
    ["Size", size(source)],
    ["Trim", frame.trimmed ? `${size(uprightSize(frame))} at ${pair(offset.x, offset.y)}` : "none"],
    ["Pivot", pivot ? `${pair(pivot.x, pivot.y)} (${pair(pivot.x * source.width, pivot.y * source.height)} px)` : "none"]
  ];
  if (nineSlice) list.push(["Nine-slice", sides.map((side) => nineSlice[side]).join(", ")]);
  if (padding) list.push(["Padding", sides.map((side) => padding[side]).join(", ")]);
  for (const [name, slice] of Object.entries(slices)) list.push(["Slice", `${name}: ${size(slice)} at ${pair(slice.x, slice.y)}`]);
  for (const [name, { x, y }] of Object.entries(points)) list.push(["Point", `${name}: ${pair(x, y)}`]);
  list.push(["Page", dotted(`${page ?? ""} at ${pair(frame.frame.x, frame.frame.y)}`, frame.rotated && "rotated")]);
  return [...list, ...animation ? timing(animation, key2) : [], ...twins(store2, frame)];
}
function showDetails(store2, player2) {
  const still = find("#still", HTMLCanvasElement);
  const moving = find("#moving", HTMLCanvasElement);
  const list = find("#facts");
  const hint = find("#no-selection");
  const invitation = hint.textContent;
  onChoice(list, (key2) => {
    store2.select(key2);
  });
  const render = () => {
    const { selected: frame, selectedAnimation: animation, atlas } = store2;
    const absent = store2.loaded && store2.key !== void 0 && store2.art?.current;
    hint.textContent = absent ? `${store2.name ?? ""} has no frame named \u201C${store2.key ?? ""}\u201D.` : invitation;
    hint.hidden = Boolean(frame);
    find("#selection").hidden = !frame;
    moving.hidden = !animation;
    player2.stop(moving);
    if (!frame) return;
    find("#frame-key").textContent = frame.key;
    fill(list, facts(store2, frame).flatMap(([label, ...content]) => [element("dt", "", label), element("dd", "", ...content)]));
    drawDiagram(prepare(still), atlas, frame);
    if (animation) player2.play(moving, { width: moving.clientWidth, height: moving.clientHeight }, atlas, animation);
  };
  store2.watch(["selection", "listing", "settings"], render);
  addEventListener("resize", render);
}

// viewer/guides.ts
var opposite = { left: "right", top: "bottom", right: "left", bottom: "top" };
var isUpright = (side) => side === "left" || side === "right";
function pivotFraction(n) {
  return Number(Math.min(Math.max(n, -2), 3).toFixed(4));
}
function pivotAt(point, { width, height }) {
  const snap = (at, length) => pivotFraction(Math.abs(at - length / 2) < 0.5 ? 0.5 : Math.round(at) / length);
  return { x: snap(point.x, width), y: snap(point.y, height) };
}
function withEdge(edges, side, length, size2) {
  const room = (isUpright(side) ? size2.width : size2.height) - edges[opposite[side]] - 1;
  return { ...edges, [side]: Math.max(Math.min(Math.round(length), room), 0) };
}
function depth({ x, y }, side, { width, height }) {
  return { left: x, top: y, right: width - x, bottom: height - y }[side];
}
function nearestGuide(point, edges, size2) {
  const distance = (side) => Math.abs(depth(point, side, size2) - edges[side]);
  return sides.reduce((best, side) => distance(side) < distance(best) ? side : best);
}
function cursorFor(side) {
  return isUpright(side) ? "ew-resize" : "ns-resize";
}
function drawLine(ctx, upright, at, colour) {
  const hair = Math.max(Math.round(devicePixelRatio), 1);
  for (const [style, rim] of [["#00000070", hair], [colour, 0]]) {
    ctx.fillStyle = style;
    if (upright) ctx.fillRect(Math.round(at) - rim, 0, hair + 2 * rim, ctx.canvas.height);
    else ctx.fillRect(0, Math.round(at) - rim, ctx.canvas.width, hair + 2 * rim);
  }
}
function drawGuides(ctx, edges, size2, { x, y, zoom }) {
  const { added } = themeColours();
  for (const at of [edges.left, size2.width - edges.right]) drawLine(ctx, true, x + at * zoom, added);
  for (const at of [edges.top, size2.height - edges.bottom]) drawLine(ctx, false, y + at * zoom, added);
}
function drawPivot(ctx, { x, y }, radius) {
  const { accent, text } = themeColours();
  drawLine(ctx, true, x, accent);
  drawLine(ctx, false, y, accent);
  ctx.beginPath();
  ctx.arc(x, y, radius * devicePixelRatio, 0, 2 * Math.PI);
  Object.assign(ctx, { fillStyle: text, strokeStyle: accent, lineWidth: 2 * devicePixelRatio });
  ctx.fill();
  ctx.stroke();
}
function drawStretched(ctx, picture, edges, size2, { x, y, zoom }) {
  const bands = (before, after, from, to, origin) => {
    const stops = (length) => [0, before, length - after, length];
    const [source, target] = [stops(from), stops(to).map((at) => Math.round(origin + at * zoom))];
    const band = (list, i) => ({ start: list[i] ?? 0, length: (list[i + 1] ?? 0) - (list[i] ?? 0) });
    return [0, 1, 2].map((i) => ({ from: band(source, i), to: band(target, i) })).filter((one) => one.from.length > 0);
  };
  for (const row2 of bands(edges.top, edges.bottom, picture.height, size2.height, y)) {
    for (const { from, to } of bands(edges.left, edges.right, picture.width, size2.width, x)) {
      ctx.drawImage(picture, from.start, row2.from.start, from.length, row2.from.length, to.start, row2.to.start, to.length, row2.to.length);
    }
  }
}

// viewer/editor.ts
var modes = ["pivot", "nine-slice"];
var axes = ["x", "y"];
var mostStretch = 4;
var input = (name) => find(`#edit-${name}`, HTMLInputElement);
var Editor = class {
  #store;
  #player;
  #dialog = find("#editor", HTMLDialogElement);
  #canvas = find("#edit-art", HTMLCanvasElement);
  #preview = find("#edit-preview", HTMLCanvasElement);
  #mode = "pivot";
  /** The frame under edit. */
  #subject;
  #draft = {};
  #pictures = /* @__PURE__ */ new Map();
  #placing = { x: 0, y: 0, zoom: 1 };
  constructor(store2, player2) {
    this.#store = store2;
    this.#player = player2;
    find("#edit").onclick = this.#open.bind(this);
    find("#copy").onclick = () => void this.#copy();
    find("#edit-reset").onclick = () => {
      this.#draft = {};
      this.#render();
    };
    for (const mode of modes) {
      find(`#mode-${mode}`).onclick = () => {
        this.#mode = mode;
        this.#render();
      };
    }
    this.#dialog.onclose = () => {
      store2.editing = false;
      player2.stop(this.#preview);
      this.#pictures.clear();
    };
    this.#listenToFields();
    this.#listenToPointer();
    store2.watch(["art"], () => {
      this.#pictures.clear();
    });
    store2.watch(["art", "listing", "settings"], this.#render.bind(this));
    new ResizeObserver(this.#render.bind(this)).observe(this.#canvas);
  }
  #open() {
    const { selected, selectedAnimation, name } = this.#store;
    if (!selected) return;
    if (this.#subject?.key !== selected.key || this.#subject.atlas !== name) {
      this.#draft = {};
      this.#mode = selected.nineSlice ? "nine-slice" : "pivot";
    }
    this.#subject = { atlas: name, key: selected.key, animation: selectedAnimation?.name };
    this.#store.editing = true;
    this.#dialog.showModal();
    this.#render();
  }
  get #frame() {
    const subject = this.#subject;
    return subject && subject.atlas === this.#store.name ? this.#store.atlas.frame(subject.key) : void 0;
  }
  /** Rules count in pixels of the source art. This is the pixels on show for each of those. */
  get #enlargement() {
    const { scale, manifest } = this.#store.atlas;
    const mark = /@(\d+(?:\.\d+)?)x(?![\da-z])/.exec(this.#subject?.key ?? "");
    return scale / Number(mark?.[1] ?? manifest.density ?? 1);
  }
  #sizeOf({ source }) {
    const scale = this.#enlargement;
    return { width: Math.round(source.width / scale), height: Math.round(source.height / scale) };
  }
  #pivot(frame) {
    return this.#draft.pivot ?? frame.pivot ?? { x: 0, y: 0 };
  }
  #edges(frame) {
    const { width, height } = this.#sizeOf(frame);
    const edge = (side, length) => frame.nineSlice ? Math.round(frame.nineSlice[side] / this.#enlargement) : length >> 2;
    return this.#draft.nineSlice ?? { left: edge("left", width), top: edge("top", height), right: edge("right", width), bottom: edge("bottom", height) };
  }
  #picture(frame) {
    const page = this.#store.atlas.pages[frame.page];
    const picture = this.#pictures.get(frame.key) ?? (page && cutOut(page, frame));
    if (picture) this.#pictures.set(frame.key, picture);
    return picture;
  }
  #edit(change) {
    const frame = this.#frame;
    if (frame) this.#draft = { ...this.#draft, ...change(frame) };
    this.#render();
  }
  #listenToFields() {
    const onNumber = (name, change) => {
      const field = input(name);
      field.oninput = () => {
        if (Number.isFinite(field.valueAsNumber)) this.#edit((frame) => change(frame, field.valueAsNumber));
      };
      field.onblur = this.#render.bind(this);
    };
    for (const axis of axes) onNumber(axis, (frame, value) => ({ pivot: { ...this.#pivot(frame), [axis]: pivotFraction(value) } }));
    for (const side of sides) onNumber(side, (frame, value) => ({ nineSlice: withEdge(this.#edges(frame), side, value, this.#sizeOf(frame)) }));
    for (const name of ["wide", "tall", "all"]) input(name).oninput = this.#render.bind(this);
  }
  #listenToPointer() {
    const canvas = this.#canvas;
    let held;
    const follow = (event) => {
      const frame = this.#frame;
      if (!frame) return;
      const { x, y, zoom } = this.#placing;
      const point = { x: (event.offsetX * devicePixelRatio - x) / zoom, y: (event.offsetY * devicePixelRatio - y) / zoom };
      const [size2, edges] = [this.#sizeOf(frame), this.#edges(frame)];
      const dragging = canvas.hasPointerCapture(event.pointerId);
      const side = (dragging ? held : void 0) ?? nearestGuide(point, edges, size2);
      held = side;
      canvas.style.cursor = this.#mode === "pivot" ? "crosshair" : cursorFor(side);
      if (!dragging) return;
      this.#edit(() => this.#mode === "pivot" ? { pivot: pivotAt(point, size2) } : { nineSlice: withEdge(edges, side, depth(point, side, size2), size2) });
    };
    canvas.onpointermove = follow;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      held = void 0;
      follow(event);
    };
  }
  async #copy() {
    const rule = find("#rule");
    try {
      await navigator.clipboard.writeText(rule.textContent);
      find("#copy").textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(rule);
      find("#copy").textContent = "Selected: copy it now";
    }
  }
  #render() {
    if (!this.#dialog.open) return;
    const frame = this.#frame;
    const picture = frame && this.#picture(frame);
    if (!frame || !picture) return;
    this.#showFields(frame);
    this.#showRule(frame);
    const [size2, pivot, edges] = [this.#sizeOf(frame), this.#pivot(frame), this.#edges(frame)];
    const box = around(size2, void 0);
    const ctx = prepare(this.#canvas);
    const placing = placeBox(ctx, box, 20);
    this.#placing = placing;
    drawPlaced(ctx, picture, box, placing);
    this.#player.stop(this.#preview);
    if (this.#mode === "pivot") {
      drawPivot(ctx, { x: placing.x + pivot.x * size2.width * placing.zoom, y: placing.y + pivot.y * size2.height * placing.zoom }, 6);
      this.#previewPivot(frame);
    } else {
      drawGuides(ctx, edges, size2, placing);
      this.#previewPanel(picture, edges);
    }
  }
  #showFields(frame) {
    find("#editor h2 span").textContent = frame.key;
    for (const mode of modes) {
      find(`#mode-${mode}`).ariaPressed = String(mode === this.#mode);
      find(`#fields-${mode}`).hidden = mode !== this.#mode;
    }
    const values = { ...this.#pivot(frame), ...this.#edges(frame) };
    for (const name of [...axes, ...sides]) {
      if (input(name) !== document.activeElement) input(name).value = String(values[name]);
    }
    find("#edit-scope").hidden = this.#subject?.animation === void 0;
    find("#edit-scope span").textContent = `Every frame of ${this.#subject?.animation ?? ""}`;
  }
  /** The keys that the rule is for. */
  #scope(frame) {
    const animation = this.#store.atlas.animation(this.#subject?.animation ?? "");
    return animation && input("all").checked ? animation.frames : [frame.key];
  }
  #showRule(frame) {
    const { inspector, name = "" } = this.#store;
    const origins = inspector.origins(name);
    const files = this.#scope(frame).flatMap((key2) => origins?.sources.get(key2) ?? []);
    const shown2 = this.#mode === "pivot" ? { pivot: this.#pivot(frame) } : { nineSlice: this.#edges(frame) };
    const text = origins && files.length > 0 ? spriteRule(files, origins.root, { ...this.#draft, ...shown2 }) : "";
    find("#rule-help").textContent = `Paste this into packrat.toml, after the other rules of the [[atlas]] that builds ${name}.`;
    find("#copy", HTMLButtonElement).disabled = text === "";
    if (find("#rule").textContent === text) return;
    find("#rule").textContent = text;
    find("#copy").textContent = "Copy the rule";
  }
  /** Plays the animation about a point that stays put, as a game would. */
  #previewPivot(frame) {
    const { atlas } = this.#store;
    const animation = atlas.animation(this.#subject?.animation ?? "") ?? { name: "", frames: [frame.key] };
    const scope = new Set(this.#scope(frame));
    const boxOf = (one) => around(one.source, scope.has(one.key) ? this.#pivot(frame) : one.pivot);
    const reach = union(animation.frames.flatMap((key2) => atlas.frame(key2) ?? []).map(boxOf));
    const width = Math.max(-reach.x, reach.x + reach.width, frame.source.width);
    const height = Math.max(-reach.y, reach.y + reach.height, frame.source.height);
    this.#player.run(this.#preview, animation, (key2) => {
      const shown2 = atlas.frame(key2);
      const picture = shown2 && this.#picture(shown2);
      if (!picture) return;
      const ctx = prepare(this.#preview);
      const placing = placeBox(ctx, { x: -width, y: -height, width: 2 * width, height: 2 * height }, 4);
      drawPlaced(ctx, picture, boxOf(shown2), placing);
      drawPivot(ctx, placing, 3);
    });
  }
  #previewPanel(picture, edges) {
    const scaled = { ...edges };
    for (const side of sides) scaled[side] = Math.round(edges[side] * this.#enlargement);
    const size2 = { width: Math.round(picture.width * input("wide").valueAsNumber), height: Math.round(picture.height * input("tall").valueAsNumber) };
    const ctx = prepare(this.#preview);
    const largest = { x: 0, y: 0, width: mostStretch * picture.width, height: mostStretch * picture.height };
    const { zoom } = placeBox(ctx, largest, 8);
    const corner = { x: Math.round((ctx.canvas.width - size2.width * zoom) / 2), y: Math.round((ctx.canvas.height - size2.height * zoom) / 2) };
    drawStretched(ctx, picture, scaled, size2, { ...corner, zoom });
  }
};

// viewer/rows.ts
var keptLetters = 12;
var segmenter = new Intl.Segmenter();
function keepingEnd(className, text) {
  const letters = [...segmenter.segment(text)].map(({ segment }) => segment);
  const [start, end] = [letters.slice(0, -keptLetters).join(""), letters.slice(-keptLetters).join("")];
  return element("span", `squeezed ${className}`, element("span", "", start), element("span", "", end));
}

// viewer/frames.ts
var thumbnail = 32;
function row(store2, frame) {
  const canvas = element("canvas", "");
  drawFrame(prepare(canvas, thumbnail, thumbnail), store2.atlas, frame, extent([frame]), 0);
  const cut = frame.key.lastIndexOf("/") + 1;
  const key2 = element("span", "key", cut > 0 ? keepingEnd("folder", frame.key.slice(0, cut)) : "", keepingEnd("", frame.key.slice(cut)));
  const mark = store2.change()?.marks.get(frame.key);
  const note = mark ? element("span", `badge ${mark}`, mark) : element("small", "", size(frame.source));
  return Object.assign(element("div", cut > 0 ? "nested" : "", canvas, key2, note), { title: frame.key });
}
function elsewhere({ names, name: open, inspector, query }) {
  return names.map((name) => ({ name, hits: inspector.matches(name, query)?.length ?? 0 })).filter(({ name, hits }) => hits > 0 && name !== open);
}
function showFrames(store2) {
  const list = new Listbox(find("#frames"), {
    pitch: 38,
    render: (frame) => row(store2, frame),
    choose: ({ key: key2 }) => {
      store2.select(key2);
    }
  });
  const search = find("#search", HTMLInputElement);
  search.oninput = () => {
    list.scrollTo(0);
    store2.search(search.value);
  };
  search.onkeydown = (event) => {
    const down = event.key === "ArrowDown";
    if (event.isComposing || !(down || event.key === "ArrowUp" || event.key === "Enter")) return;
    event.preventDefault();
    const [lead] = store2.frames.length === 0 ? elsewhere(store2) : [];
    if (lead) store2.seek(lead.name);
    else if (event.key !== "Enter") store2.step(down ? 1 : -1);
    else if (!store2.frames.some(({ key: key2 }) => key2 === store2.key)) store2.step(1);
    if (event.key === "Enter") find("#frames").focus();
  };
  onChoice(find("#elsewhere"), (name) => {
    store2.seek(name);
  });
  const onlyChanged = find("#only-changed");
  onlyChanged.onclick = () => {
    store2.search(store2.query, !store2.onlyChanged);
  };
  store2.watch(["listing", "change"], () => {
    const all = store2.atlas.manifest.frames.length;
    if (!store2.loaded) list.scrollTo(0);
    list.show(store2.frames);
    list.select(store2.selected, false);
    if (search.value !== store2.query) search.value = store2.query;
    find("#frame-count").textContent = store2.filtered ? `${number(store2.frames.length)} of ${number(all)}` : number(all);
    const leads = elsewhere(store2).map(({ name, hits }) => {
      const link = element("button", "link", `${count(hits, "match", "matches")} in ${name}`);
      link.dataset.key = name;
      return link;
    });
    fill(find("#elsewhere"), leads);
    find("#frames").classList.toggle("no-match", all > 0 && store2.frames.length + leads.length === 0);
    onlyChanged.hidden = !store2.change()?.marks.size;
    onlyChanged.ariaPressed = String(store2.onlyChanged);
  });
  store2.watch(["selection"], () => {
    list.select(store2.selected, true);
  });
}

// viewer/search.ts
function matcher(query) {
  const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const words2 = fold(query.replaceAll("\\", "/")).split(/\s+/).filter(Boolean);
  if (words2.length === 0) return void 0;
  return (...texts) => {
    const all = fold(texts.join("\n"));
    return words2.every((word) => all.includes(word));
  };
}

// viewer/groups.ts
var players = [
  [/\.(png|jpe?g|gif|webp|svg|bmp|avif)$/i, "img"],
  [/\.(ogg|mp3|wav|m4a|opus|flac)$/i, "audio"],
  [/\.(mp4|webm)$/i, "video"]
];
var longestText = 16 << 10;
async function preview(url, path) {
  const size2 = Number((await request(url, { method: "HEAD" })).headers.get("Content-Length"));
  const tag = players.find(([pattern]) => pattern.test(path))?.[1];
  if (tag) return { size: size2, view: Object.assign(element(tag, ""), { src: url.href, controls: true, alt: path }) };
  const text = size2 === 0 ? "" : await (await request(url, { headers: { Range: `bytes=0-${String(longestText - 1)}` } })).text();
  if (text.includes("\0")) return { size: size2, view: element("p", "", "This kind of file has no preview.") };
  return { size: size2, view: element("pre", "", size2 > longestText ? `${text}\u2026` : text) };
}
function showGroups(store2) {
  const { daemon, inspector } = store2;
  const dialog = find("#group", HTMLDialogElement);
  const search = find("#file-search", HTMLInputElement);
  const [caption, pane] = [find("#file-caption"), find("#file-preview")];
  let group = "";
  let path;
  let listed = "";
  let previewed;
  const showFile = async (file) => {
    const stamp = file && JSON.stringify([file, inspector.overview.builds.find((build) => build.kind === "files" && build.name === group)?.time]);
    if (stamp === previewed) return;
    previewed = stamp;
    const url = file && daemon.resolve(file.url);
    url?.searchParams.set("at", String(Date.now()));
    const result = url && await preview(url, file.path).catch((error) => error.message);
    if (stamp !== previewed) return;
    caption.textContent = typeof result === "object" ? dotted(file?.path, bytes(result.size)) : result ?? "";
    pane.replaceChildren(typeof result === "object" ? result.view : "");
  };
  const list = new Listbox(find("#files"), {
    pitch: 28,
    render: (item) => Object.assign(element("div", "", keepingEnd("", item)), { title: item }),
    choose: (item) => {
      path = item;
      render();
    }
  });
  const render = () => {
    if (!dialog.open) return;
    const matches = matcher(search.value);
    const files = daemon.files.filter((file) => file.group === group && (matches?.(file.path) ?? true));
    const paths = files.map((file) => file.path).sort();
    const chosen = files.find((file) => file.path === path) ?? files.find((file) => file.path === paths[0]);
    find("#group h2 span").textContent = dotted(group, count(files.length, "file"));
    if (listed !== paths.join("\n")) list.show(paths);
    listed = paths.join("\n");
    list.select(chosen?.path, false);
    void showFile(chosen);
  };
  search.oninput = render;
  dialog.onclose = () => void showFile(void 0);
  onChoice(find("#groups"), (name) => {
    group = name;
    search.value = "";
    dialog.showModal();
    render();
  });
  store2.watch(["project"], () => {
    const cards = (inspector.overview.files ?? []).map(({ name, files = 0, bytes: size2 }) => {
      const errors = daemon.errors.filter((failure) => failure.group === name).length;
      const badge = errors > 0 ? element("span", "badge error", count(errors, "error")) : element("span", "badge", "files");
      const facts2 = element("small", "", dotted(count(files, "file"), bytes(size2)));
      const button = element("button", "group", element("span", "title", element("b", "", name), badge), facts2);
      button.dataset.key = name;
      return element("li", "", button);
    });
    fill(find("#groups"), cards);
    render();
  });
}

// viewer/settings.ts
var backdrops = ["checks", "black", "grey", "white"];
var key = "packrat-viewer";
var defaults = { backdrop: "checks", outlines: true, follow: true };
function loadSettings() {
  try {
    return { ...defaults, ...JSON.parse(localStorage.getItem(key) ?? "{}") };
  } catch {
    return defaults;
  }
}
function saveSettings(settings) {
  try {
    localStorage.setItem(key, JSON.stringify(settings));
  } catch {
  }
}

// viewer/header.ts
var exampleAtlases = ["hero", "world", "ui"];
function hasExampleArt({ inspector }) {
  return exampleAtlases.every((name) => inspector.sources(name)?.values().next().value?.startsWith("examples/art/"));
}
function showHeader(store2) {
  const { daemon, inspector } = store2;
  const connection = find("#connection");
  const example = find("#example", HTMLAnchorElement);
  example.href = daemon.resolve("/example/").href;
  store2.watch(["project"], () => {
    const { project, version } = inspector.overview;
    const failing = daemon.errors.length > 0;
    const [state, label] = !daemon.connected ? ["offline", project ? "Offline: waiting for packrat serve" : "Connecting"] : failing ? ["failing", "Build failed"] : ["live", "Live"];
    connection.className = state;
    if (connection.textContent !== label) connection.textContent = label;
    find("#project").textContent = project;
    find("h1").title = `packrat ${version}`;
    document.title = `${failing ? "\u26A0 " : ""}${project ? `${project} \xB7 ` : ""}packrat`;
    example.hidden = !hasExampleArt(store2);
  });
}
function showSettings(store2) {
  const systemLight = matchMedia("(prefers-color-scheme: light)");
  const theme = () => store2.settings.theme ?? (systemLight.matches ? "light" : "dark");
  systemLight.onchange = () => {
    store2.set({});
  };
  find("#theme").onclick = () => {
    store2.set({ theme: theme() === "dark" ? "light" : "dark" });
  };
  find("#backdrop").onclick = () => {
    store2.set({ backdrop: backdrops[backdrops.indexOf(store2.settings.backdrop) + 1] ?? "checks" });
  };
  const switches = ["outlines", "follow"];
  for (const name of switches) {
    find(`#${name}`).onclick = () => {
      store2.set({ [name]: !store2.settings[name] });
    };
  }
  store2.watch(["settings"], () => {
    Object.assign(document.documentElement.dataset, { theme: theme(), backdrop: store2.settings.backdrop });
    find("#theme").textContent = theme() === "dark" ? "Light" : "Dark";
    for (const name of switches) find(`#${name}`).ariaPressed = String(store2.settings[name]);
  });
}

// viewer/survey.ts
function textureBytes({ pages: [page], mipmaps }, area) {
  const file = Object.values(page?.images ?? {})[0] ?? page?.image ?? "";
  const layers = 1 + Object.keys(page?.maps ?? {}).length;
  return Math.round(area * layers * (/\.ktx2?$/.test(file) ? 1 : 4) * (mipmaps ? 4 / 3 : 1));
}
function pageArea({ pages }) {
  return pages.reduce((sum, { width, height }) => sum + width * height, 0);
}
function measure(pixels, stride, frame) {
  const { width, height } = uprightSize(frame);
  const { x, y } = frame.frame;
  const corner = y * stride + x + (frame.rotated ? height - 1 : 0);
  const [across, down] = frame.rotated ? [stride, -1] : [1, stride];
  let [first, second, previous, detail] = [0, 1, 0, 0];
  for (let row2 = 0; row2 < height; row2++) {
    for (let column = 0; column < width; column++) {
      const pixel = pixels[corner + row2 * down + column * across] ?? 0;
      first = Math.imul(first ^ pixel, 2654435761) + 1;
      first ^= first >>> 15;
      second = Math.imul(second + pixel, 2246822507) + 1;
      second ^= second >>> 13;
      if (pixel !== previous) detail++;
      previous = pixel;
    }
  }
  return { keys: [frame.key], width, height, detail, fingerprint: detail === 0 ? "" : [width, height, first, second].join() };
}
async function survey(daemon, revision) {
  const manifest = await fetchManifest(daemon.resolve(revision.manifest));
  const cells = /* @__PURE__ */ new Map();
  for (const [index, url] of revision.pages.entries()) {
    const page = toCanvas(await fetchPicture(daemon.resolve(url), decodingOf(manifest, {})));
    const { data, width } = readPixels(page);
    const pixels = new Uint32Array(data.buffer);
    free(page);
    for (const frame of manifest.frames) {
      if (frame.page !== index) continue;
      const place = [index, frame.frame.x, frame.frame.y].join();
      const shared = cells.get(place);
      if (shared) shared.keys.push(frame.key);
      else cells.set(place, measure(pixels, width, frame));
    }
  }
  return { manifest, cells: [...cells.values()] };
}

// viewer/notices.ts
var mostProblems = 50;
var mostNamed = 3;
function paragraphs(problems) {
  const shown2 = problems.slice(0, mostProblems).map(({ atlas = "", file = "", line, message }) => {
    const place = (file || atlas) + (line ? `:${String(line)}` : "");
    const words2 = message.split(/`([^`\n]+)`/).map((part, i) => i % 2 ? element("code", "", part) : part);
    return element("p", "", place && element("code", "place", place), ...words2);
  });
  const more = problems.length - shown2.length;
  return more > 0 ? [...shown2, element("p", "", `and ${number(more)} more`)] : shown2;
}
function fileNames(files) {
  return files.length > mostNamed ? count(files.length, "file") : files.map((file) => file.slice(file.lastIndexOf("/") + 1)).join(", ");
}
function describe({ marks, moved, renumbered, removedFiles, removedKeys }) {
  const marked = (kind) => [...marks].flatMap(([key2, mark]) => mark === kind ? key2 : []);
  const phrase = (keys, verb) => keys.length > 0 && `${keys.length === 1 ? keys.join() : count(keys.length, "frame")} ${verb}`;
  const said = dotted(
    phrase(marked("changed"), "changed"),
    phrase(marked("added"), "added"),
    removedFiles.length > 0 && `${fileNames(removedFiles)} removed`,
    phrase(removedKeys, "removed"),
    renumbered > 0 && `${number(renumbered)} renumbered`,
    moved > 0 && `${number(moved)} moved`
  );
  return said || "Rebuilt with the same frames";
}
function placeholder(store2) {
  const { daemon, name } = store2;
  if (store2.loaded) return store2.atlas.manifest.pages.length > 0 ? "" : "No sprites yet. Save an image in this atlas's folder.";
  if (!daemon.connected) return "Waiting for packrat serve\u2026";
  if (store2.art?.failure !== void 0) return "";
  if (name === void 0) return "No atlases yet. Add an [[atlas]] to packrat.toml.";
  return daemon.atlases.has(name) ? "Loading\u2026" : "This atlas appears as soon as it builds.";
}
function trouble({ art, daemon, unknownAtlas, name, loaded }) {
  if (art?.failure !== void 0 && !art.current && daemon.connected) {
    return `The pages did not load${loaded ? ", so these are older ones" : ""}. The viewer keeps trying. ${art.failure}`;
  }
  if (unknownAtlas === void 0) return "";
  return `This project has no atlas named \u201C${unknownAtlas}\u201D.${name === void 0 ? "" : ` This is ${name}.`}`;
}
function showNotices(store2) {
  const errors = find("#errors");
  const warnings = find("#warnings");
  store2.watch(["project"], () => {
    const failures = store2.daemon.errors;
    const title = element("h2", "", count(failures.length, "error"), element("span", "", "Games keep the last art that built."));
    errors.hidden = failures.length === 0;
    fill(errors, errors.hidden ? [] : [title, ...paragraphs(failures)]);
    const { warnings: doubts = [], notes = [] } = store2.report() ?? {};
    warnings.hidden = doubts.length + notes.length === 0;
    warnings.classList.toggle("mild", doubts.length === 0);
    find("#warnings summary").textContent = dotted(doubts.length > 0 && count(doubts.length, "warning"), notes.length > 0 && count(notes.length, "note"));
    fill(find("#warnings div"), paragraphs([...doubts, ...notes]));
    const said = trouble(store2);
    find("#trouble").hidden = said === "";
    fill(find("#trouble"), [element("p", "", said)]);
  });
  const empty = find("#placeholder");
  store2.watch(["project", "art"], () => {
    const memory = textureBytes(store2.atlas.manifest, pageArea(store2.atlas.manifest));
    find("#atlas-name").textContent = store2.name ?? "";
    find("#summary").textContent = memory > 0 ? `${bytes(memory)} as textures` : "";
    empty.textContent = placeholder(store2);
    empty.hidden = empty.textContent === "";
  });
  const line = find("#change");
  store2.watch(["change"], () => {
    const change = store2.change();
    line.hidden = !change;
    fill(line, change ? [element("span", "", describe(change)), element("time", "", timeOfDay(change.time))] : []);
  });
}

// viewer/shortcuts.ts
var aliases = { "=": "+", _: "-", " ": "P" };
function shortcuts(store2, stage) {
  const press = (selector) => () => {
    find(selector).click();
  };
  const search = find("#search", HTMLInputElement);
  const startSearch = () => {
    search.focus();
    search.select();
  };
  const turnAtlas = (way) => {
    const { names } = store2;
    store2.open(names.at((names.indexOf(store2.name ?? "") + way) % names.length));
  };
  const escape = () => {
    if (store2.filtered) store2.search("", false);
    else if (document.activeElement !== search) store2.select(void 0);
    if (document.activeElement === search) find("#pages").focus();
  };
  return [
    [["/"], "Search", startSearch],
    [["Escape"], "Clear the search, then the selection", escape],
    [["[", "]"], "Previous or next atlas", turnAtlas],
    [[",", "."], "Previous or next frame", store2.step.bind(store2)],
    [["Arrows"], "Select the neighbouring frame"],
    [["Shift + arrows"], "Pan"],
    [["-", "+"], "Zoom out or in", stage.zoom.bind(stage)],
    [["0"], "Actual size", press("#zoom")],
    [["F"], "Fit every page", press("#fit")],
    [["Z"], "Zoom to the selected frame", stage.zoomToSelection.bind(stage)],
    [["PageUp", "PageDown"], "Previous or next page", stage.turnPage.bind(stage)],
    [["C"], "List only what just changed", press("#only-changed")],
    [["E"], "Edit the pivot or nine-slice", press("#edit")],
    [["V"], "Compare versions of the frame", press("#compare")],
    [["U"], "What takes the space", press("#show-space")],
    [["S"], "Follow saves", press("#follow")],
    [["P"], "Pause or play animations", press("#pause")],
    [["O"], "Outlines", press("#outlines")],
    [["B"], "Backdrop", press("#backdrop")],
    [["T"], "Light or dark theme", press("#theme")],
    [["?"], "This list", press("#show-keys")]
  ];
}
function bindShortcuts(store2, stage) {
  const table = shortcuts(store2, stage);
  const dialog = find("#keys", HTMLDialogElement);
  for (const [keys, meaning] of table) {
    find("#keys dl").append(element("dt", "", ...keys.map((key2) => element("kbd", "", key2))), element("dd", "", meaning));
  }
  find("#show-keys").onclick = () => {
    dialog.showModal();
  };
  addEventListener("keydown", (event) => {
    const { target } = event;
    const symbol = /^[^\w\s]$/.test(event.key) && event.altKey;
    if (event.defaultPrevented || document.querySelector("dialog[open]") || event.metaKey || (event.ctrlKey || event.altKey) && !symbol) return;
    if ((target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && event.key !== "Escape") return;
    const onStage = target === document.body || target === find("#pages");
    if (event.key === " " && !onStage) return;
    if (/^(Arrow|Page)/.test(event.key) && !onStage && !(target instanceof HTMLButtonElement)) return;
    const key2 = aliases[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const [keys, , run] = table.find(([bound]) => bound.includes(key2)) ?? [];
    run?.(keys?.[0] === key2 ? -1 : 1);
    if (run !== void 0 || stage.arrow(event)) event.preventDefault();
  });
}

// viewer/usage.ts
var emptyFolder = (name) => ({ name, frames: 0, bytes: 0, memory: 0, children: /* @__PURE__ */ new Map() });
function byFolder(atlases) {
  const project = emptyFolder("");
  const charge = (path, frames, bytes2, memory) => {
    const chain = [project];
    for (const name of path) {
      const { children } = chain.at(-1) ?? project;
      const child = children.get(name) ?? emptyFolder(name);
      children.set(name, child);
      chain.push(child);
    }
    for (const folder of chain) {
      folder.frames += frames;
      folder.bytes += bytes2;
      folder.memory += memory;
    }
  };
  for (const { name, manifest, cells, sources, bytes: bytes2 } of atlases) {
    const weight = (cell) => cell.detail + 1;
    const total = cells.reduce((sum, cell) => sum + weight(cell), 0);
    let unused = pageArea(manifest);
    for (const cell of cells) {
      const { keys, width, height } = cell;
      unused -= width * height;
      for (const key2 of keys) {
        const path = sources?.get(key2)?.split("/").slice(0, -1) ?? [name];
        charge(path, 1, bytes2 * weight(cell) / total / keys.length, textureBytes(manifest, width * height) / keys.length);
      }
    }
    const glyphs = /* @__PURE__ */ new Map();
    for (const font of manifest.fonts ?? []) {
      const counted = glyphs.size;
      for (const { page, frame } of font.glyphs) if (frame.width > 0) glyphs.set([page, frame.x, frame.y].join(), frame.width * frame.height);
      const area = [...glyphs.values()].slice(counted).reduce((sum, one) => sum + one, 0);
      unused -= area;
      charge(["Fonts", `${name}: ${font.name}`], 0, 0, textureBytes(manifest, area));
    }
    if (unused > 0) charge(["Between sprites", name], 0, 0, textureBytes(manifest, unused));
  }
  return project;
}
function duplicates(atlases) {
  const found = /* @__PURE__ */ new Map();
  for (const { name, manifest, cells } of atlases) {
    for (const cell of cells) {
      if (cell.fingerprint === "") continue;
      const same = found.get(cell.fingerprint) ?? { cell, places: [], wasted: 0 };
      if (same.places.length > 0) same.wasted += textureBytes(manifest, cell.width * cell.height);
      same.places.push({ atlas: name, key: cell.keys[0] ?? "" });
      found.set(cell.fingerprint, same);
    }
  }
  const shared = [...found.values()].filter(({ places }) => places.some(({ atlas }) => atlas !== places[0]?.atlas));
  return shared.sort((a, b) => b.wasted - a.wasted);
}

// viewer/space.ts
var mostDuplicates = 200;
var openLevels = 1;
function figures(tag, name, folder, whole) {
  const meter = element("progress", "");
  meter.value = whole.memory > 0 ? folder.memory / whole.memory : 0;
  meter.ariaHidden = "true";
  const cells = [folder.frames > 0 ? number(folder.frames) : "", folder.bytes > 0 ? bytes(Math.round(folder.bytes)) : "", bytes(Math.round(folder.memory))];
  return element(tag, "figures", element("span", "name", name), meter, ...cells.map((text) => element("span", "", text)));
}
function branches(parent, whole, level) {
  const largestFirst = [...parent.children.values()].sort((a, b) => b.memory - a.memory);
  return largestFirst.map((top) => {
    const names = [top.name];
    let folder = top;
    while (folder.children.size === 1 && folder.frames > 0) {
      const [only] = folder.children.values();
      if (only?.frames !== folder.frames) break;
      folder = only;
      names.push(only.name);
    }
    if (folder.children.size === 0) return figures("div", names.join("/"), folder, whole);
    const branch = element("details", "", figures("summary", names.join("/"), folder, whole), ...branches(folder, whole, level + 1));
    branch.open = level < openLevels;
    return branch;
  });
}
function duplicateRow({ cell, places, wasted }) {
  const links = places.map(({ atlas, key: key2 }) => {
    const link = element("a", "", `${atlas}: ${key2}`);
    link.href = `#${new URLSearchParams({ atlas, frame: key2 }).toString()}`;
    return link;
  });
  return element("li", "", element("span", "", ...links), element("small", "", dotted(size(cell), `${bytes(wasted)} to spare`)));
}
function show(atlases) {
  const whole = byFolder(atlases);
  find("#folders").replaceChildren(figures("div", "All atlases", whole, whole), ...branches(whole, whole, 0));
  const twins2 = duplicates(atlases);
  const wasted = twins2.reduce((sum, one) => sum + one.wasted, 0);
  const rows = twins2.slice(0, mostDuplicates).map(duplicateRow);
  if (twins2.length > rows.length) rows.push(element("li", "", `and ${number(twins2.length - rows.length)} smaller ones`));
  find("#duplicate-count").textContent = twins2.length === 0 ? "none" : dotted(count(twins2.length, "picture"), `${bytes(wasted)} of textures to spare`);
  fill(find("#duplicates"), rows);
}
function showSpace(store2) {
  const { daemon, inspector } = store2;
  const dialog = find("#space", HTMLDialogElement);
  const status = find("#space-status");
  const surveys = /* @__PURE__ */ new Map();
  let shown2 = "";
  let busy = false;
  const bytesOf = (name) => store2.report(name)?.bytes ?? 0;
  const state = () => JSON.stringify([...daemon.atlases].map(([name, { revision }]) => [name, revision, bytesOf(name), inspector.origins(name)?.stamp]));
  const measure2 = async () => {
    const atlases = [];
    const failures = [];
    for (const [name, newest] of [...daemon.atlases]) {
      if (!dialog.open) return;
      status.textContent = `Reading ${name}\u2026`;
      try {
        const known = surveys.get(name);
        const result = known?.revision === newest.revision ? known.result : await survey(daemon, newest);
        surveys.set(name, { revision: newest.revision, result });
        atlases.push({ ...result, name, sources: inspector.sources(name), bytes: bytesOf(name) });
      } catch (error) {
        failures.push(`${name} is left out: ${error.message}`);
      }
    }
    status.textContent = failures.join("\n");
    show(atlases);
  };
  const refresh = async () => {
    if (busy) return;
    busy = true;
    while (dialog.open && shown2 !== state()) {
      shown2 = state();
      await measure2();
    }
    busy = false;
  };
  find("#show-space").onclick = () => {
    shown2 = "";
    dialog.showModal();
    void refresh();
  };
  find("#duplicates").onclick = ({ target }) => {
    if (target instanceof HTMLAnchorElement) dialog.close();
  };
  store2.watch(["project"], () => void refresh());
}

// viewer/stage.ts
var arrows = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 }
};
var margin = 32;
var panStep = 80;
var rippleTime = 900;
var Stage = class {
  #store;
  #canvas = find("#pages", HTMLCanvasElement);
  #camera = new Camera();
  #painter;
  #board;
  /** Until the user moves the view, it keeps fitting the pages as they and the window change. */
  #fitting = true;
  #pointer;
  #hovered;
  #rippled;
  #rippleStart = -Infinity;
  #drawDue = false;
  constructor(store2) {
    this.#store = store2;
    this.#painter = new Painter(store2);
    this.#board = new Board(store2.atlas.manifest);
    let shown2 = store2.atlas;
    store2.watch(["art"], () => {
      this.#board = new Board(store2.atlas.manifest);
      if (store2.atlas !== shown2) this.#fitting = true;
      shown2 = store2.atlas;
      if (store2.loaded && store2.change() !== this.#rippled) this.#rippleStart = performance.now();
      if (store2.loaded) this.#rippled = store2.change();
      this.#measure();
    });
    store2.watch(["reveal"], () => {
      if (store2.selected) this.#camera.reveal(this.#board.rect(store2.selected));
    });
    store2.watch(["settings"], () => {
      this.#painter.restyle();
    });
    store2.watch(["art", "listing", "selection", "reveal", "change", "settings"], () => {
      this.#invalidate();
    });
    new ResizeObserver(() => {
      this.#painter.restyle();
      this.#measure();
      this.#draw();
    }).observe(this.#canvas);
    this.#listen();
  }
  fit() {
    this.#fitting = true;
    this.#measure();
    this.#invalidate();
  }
  /** Zooms in or out by one step, about the selection if it is in sight. */
  zoom(way) {
    const { selected } = this.#store;
    const { view } = this.#camera;
    const at = selected && centre(this.#camera.toCanvas(this.#board.rect(selected)));
    this.#move((camera) => {
      camera.step(way, at && at.x > 0 && at.y > 0 && at.x < view.width && at.y < view.height ? at : void 0);
    });
  }
  actualSize() {
    this.#move((camera) => {
      camera.zoomTo(Math.max(devicePixelRatio, 1));
    });
  }
  zoomToSelection() {
    const { selected } = this.#store;
    const { width, height } = this.#camera.view;
    if (selected) this.#frame(this.#board.rect(selected), Math.min(width, height) / 5);
  }
  /** Fits the page after or before the one in the middle of the view. */
  turnPage(by) {
    const { pages } = this.#board;
    const middle = this.#camera.toBoard(centre({ x: 0, y: 0, ...this.#camera.view }));
    const at = this.#fitting ? void 0 : this.#board.locate(middle)?.page;
    const page = pages.at(at === void 0 ? Math.min(by, 0) : (at + by) % pages.length);
    if (page) this.#frame(page, margin * devicePixelRatio);
  }
  /** Handles an arrow key, and reports whether it was one. */
  arrow({ key: key2, shiftKey }) {
    const way = arrows[key2];
    if (!way) return false;
    const { selected, frames } = this.#store;
    if (shiftKey) {
      this.#move((camera) => {
        camera.pan(-way.x * panStep * devicePixelRatio, -way.y * panStep * devicePixelRatio);
      });
    } else {
      const next = selected ? this.#board.neighbour(frames, selected, way) : frames[0];
      if (next) this.#store.select(next.key);
    }
    return true;
  }
  #listen() {
    listen(this.#canvas, {
      pan: (dx, dy) => {
        this.#move((camera) => {
          camera.pan(dx, dy);
        });
      },
      pinch: (factor, at) => {
        this.#move((camera) => {
          camera.zoomBy(factor, at);
        });
      },
      notch: (way, at) => {
        this.#move((camera) => {
          camera.step(way, at);
        });
      },
      tap: (at) => {
        const frames = this.#framesAt(at);
        const next = frames.findIndex(({ key: key2 }) => key2 === this.#store.key) + 1;
        this.#store.select(frames[next % frames.length]?.key, { reveal: false });
      },
      doubleTap: (at) => {
        if (this.#framesAt(at).length > 0) this.zoomToSelection();
        else this.fit();
      },
      hover: (at) => {
        this.#pointer = at;
        if (this.#describePointer() !== this.#hovered) this.#invalidate();
      }
    });
    find("#fit").onclick = this.fit.bind(this);
    find("#zoom").onclick = this.actualSize.bind(this);
    find("#zoom-in").onclick = this.zoom.bind(this, 1);
    find("#zoom-out").onclick = this.zoom.bind(this, -1);
  }
  #framesAt(point) {
    return this.#board.framesAt(this.#store.atlas.manifest.frames, this.#camera.toBoard(point));
  }
  #frame(rect, around2) {
    this.#move((camera) => {
      camera.fit(rect, around2);
    });
  }
  #move(change) {
    change(this.#camera);
    this.#camera.confine(this.#board.bounds);
    this.#fitting = false;
    this.#invalidate();
  }
  #measure() {
    const { clientWidth, clientHeight } = this.#canvas;
    const camera = this.#camera;
    camera.view = { width: Math.round(clientWidth * devicePixelRatio), height: Math.round(clientHeight * devicePixelRatio) };
    if (this.#board.pages.length === 0) return;
    if (this.#fitting) camera.fit(this.#board.bounds, margin * devicePixelRatio);
    camera.confine(this.#board.bounds);
  }
  #invalidate() {
    if (this.#drawDue) return;
    this.#drawDue = true;
    requestAnimationFrame(() => {
      this.#drawDue = false;
      this.#draw();
    });
  }
  /** Says what is under the pointer, and returns the frame there. */
  #describePointer() {
    const at = this.#pointer && this.#board.locate(this.#camera.toBoard(this.#pointer));
    const frame = this.#pointer && this.#framesAt(this.#pointer)[0];
    const label = find("#pointer");
    label.hidden = !at;
    if (at) label.textContent = dotted(frame?.key, `${String(at.x)}, ${String(at.y)}`);
    return frame;
  }
  #draw() {
    const camera = this.#camera;
    const ripple = calmMotion.matches ? 1 : (performance.now() - this.#rippleStart) / rippleTime;
    this.#hovered = this.#describePointer();
    this.#painter.paint(prepare(this.#canvas), { board: this.#board, camera, hovered: this.#hovered, ripple });
    find("#zoom").textContent = `${number(100 * camera.zoom / devicePixelRatio)}%`;
    if (ripple < 1) this.#invalidate();
  }
};

// viewer/store.ts
import { Atlas as Atlas2 } from "../client/packrat.js";

// src/clock.ts
function pageTime() {
  return new Event("").timeStamp;
}
function pageAge() {
  return Math.max(Date.now() - performance.timeOrigin, pageTime());
}

// src/live/address.ts
var loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
var firstPort = 7225;
var fromVite = globalThis;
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
    const bytes2 = new Uint8Array(message);
    const end = bytes2.indexOf(lineFeed);
    const path = new TextDecoder().decode(bytes2.subarray(0, end));
    if (end < 0 || this.#blobs.has(path)) return;
    const blob = new Blob([bytes2.subarray(end + 1)], { type: "image/png" });
    this.#blobs.set(path, blob);
    this.#bytes += blob.size;
    for (const [oldest, { size: size2 }] of this.#blobs) {
      if (this.#bytes <= keptBytes) break;
      this.#blobs.delete(oldest);
      this.#bytes -= size2;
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

// viewer/change.ts
var longestPause = 3e3;
var stem = (key2) => key2.replace(/\d+$/, "");
function sortOut({ added, changed, sources, repointed = [] }) {
  const marks = /* @__PURE__ */ new Map();
  for (const key2 of changed) marks.set(key2, "changed");
  for (const key2 of added) marks.set(key2, "added");
  const all = marks.size;
  const [fresh, edited, gone] = [new Set(sources?.added), new Set(sources?.changed), new Set(sources?.removed)];
  const placed = new Set(repointed.map(({ now }) => now));
  for (const { key: key2, was, now } of repointed) {
    if (fresh.has(now)) marks.set(key2, "added");
    else if (!edited.has(now)) marks.delete(key2);
    if (placed.has(was) || gone.has(was)) continue;
    const last = added.find((other) => marks.has(other) && stem(other) === stem(key2));
    if (last !== void 0) marks.delete(last);
  }
  return { marks, renumbered: all - marks.size };
}
function carryOver(marks, { removed, repointed = [] }) {
  const keyOf = new Map(repointed.map(({ key: key2, now }) => [now, key2]));
  const carried = new Map(marks);
  for (const key2 of [...removed, ...repointed.map((one) => one.key)]) carried.delete(key2);
  for (const { key: key2, was } of repointed) {
    const [mark, newKey] = [marks.get(key2), keyOf.get(was)];
    if (mark && newKey !== void 0) carried.set(newKey, mark);
  }
  return carried;
}
function changeOf(update, before, last) {
  const time = new Date(Date.now());
  const earlier = last?.after === update.previous && time.getTime() - last.time.getTime() < longestPause ? last : void 0;
  const { marks, renumbered } = sortOut(update);
  const { added: addedFiles = [], removed: removedFiles = [] } = update.sources ?? {};
  const rewritten = addedFiles.length > 0 && addedFiles.every((file) => earlier?.removedFiles.includes(file));
  if (rewritten) for (const key2 of marks.keys()) marks.set(key2, "changed");
  for (const [key2, mark] of earlier ? carryOver(earlier.marks, update) : []) {
    if (mark === "added" || !marks.has(key2)) marks.set(key2, mark);
  }
  return {
    time,
    before: earlier ? earlier.before : before,
    after: update.revision,
    marks,
    moved: Math.max(update.moved.length, earlier?.moved ?? 0),
    renumbered: rewritten ? 0 : Math.max(renumbered, earlier?.renumbered ?? 0),
    removedFiles: [...(earlier?.removedFiles ?? []).filter((file) => !addedFiles.includes(file)), ...removedFiles],
    removedKeys: [...(earlier?.removedKeys ?? []).filter((key2) => !marks.has(key2)), ...removedFiles.length > 0 ? [] : update.removed]
  };
}

// viewer/inspect.ts
async function get(daemon, path) {
  return (await request(daemon.resolve(path), { cache: "no-store" })).json();
}
var Inspector = class {
  overview = { project: "", version: "", atlases: [], builds: [] };
  #daemon;
  #onNews;
  #origins = /* @__PURE__ */ new Map();
  #searches = /* @__PURE__ */ new WeakMap();
  #busy = false;
  #due = false;
  constructor(daemon, onNews) {
    this.#daemon = daemon;
    this.#onNews = onNews;
  }
  origins(atlas) {
    return atlas === void 0 ? void 0 : this.#origins.get(atlas);
  }
  sources(atlas) {
    return this.origins(atlas)?.sources;
  }
  /** Returns the keys of any atlas that pass a search, or undefined for an empty search. */
  matches(atlas, query) {
    const passes = matcher(query);
    const sources = this.sources(atlas);
    if (!passes || !sources) return void 0;
    const known = this.#searches.get(sources);
    const keys = known?.query === query ? known.keys : [...sources].flatMap(([key2, file]) => passes(key2, file) ? key2 : []);
    this.#searches.set(sources, { query, keys });
    return keys;
  }
  /** Asks again. One round runs at a time, so an old answer never replaces a newer one. */
  async refresh() {
    this.#due = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#due && this.#daemon.connected) {
      this.#due = false;
      await this.#ask().catch(() => void 0);
    }
    this.#busy = false;
  }
  async #ask() {
    this.overview = await get(this.#daemon, "/inspect");
    this.#onNews("overview");
    const { atlases } = this.#daemon;
    for (const name of this.#origins.keys()) if (!atlases.has(name)) this.#origins.delete(name);
    const asked = [...atlases].flatMap(([name, { revision }]) => {
      const built = this.overview.builds.find((build) => build.name === name && !build.kind)?.time;
      const stamp = JSON.stringify([revision, built, this.overview.atlases.find((report) => report.name === name)?.encodings]);
      return this.#origins.get(name)?.stamp === stamp ? [] : this.#askSources(name, stamp);
    });
    await Promise.allSettled(asked);
    if (asked.length > 0) this.#onNews("sources");
  }
  async #askSources(name, stamp) {
    const origins = await get(this.#daemon, `/inspect/${encodeURIComponent(name)}`);
    this.#origins.set(name, { ...origins, stamp, sources: new Map(Object.entries(origins.sources)) });
  }
};

// viewer/store.ts
var nothing = new Atlas2();
var pollInterval = 5e3;
var Store = class {
  daemon;
  inspector;
  settings = loadSettings();
  /** The open atlas. While the daemon is there, only its pages are held in memory. */
  name;
  variant = {};
  art;
  /** An atlas that the address asked for, and that the project does not have. */
  unknownAtlas;
  /** The selected key. It outlasts its frame, since some editors save by deleting and writing anew. */
  key;
  /** While a frame is edited, saves lead nowhere else. */
  editing = false;
  query = "";
  onlyChanged = false;
  /** The frames and animations that pass the search. */
  frames = [];
  animations = [];
  #held = /* @__PURE__ */ new Map();
  #published = /* @__PURE__ */ new Map();
  #changes = /* @__PURE__ */ new Map();
  #watchers = [];
  #news = /* @__PURE__ */ new Set();
  /** The revisions before the message in hand. */
  #revisions = /* @__PURE__ */ new Map();
  #revealDue = false;
  #preferredAnimation;
  constructor(url) {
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
  watch(topics, render) {
    this.#watchers.push({ topics, render });
    render();
  }
  /** Every atlas, including those that have never built. */
  get names() {
    const failing = this.daemon.errors.flatMap(({ atlas }) => atlas || []);
    return [.../* @__PURE__ */ new Set([...this.daemon.atlases.keys(), ...failing])].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  }
  get atlas() {
    return this.art?.atlas ?? nothing;
  }
  /** Whether `atlas` has taken a revision. */
  get loaded() {
    return this.art?.revision !== void 0;
  }
  /** Whether the files on disk are those of the revision on show. */
  get published() {
    const newest = this.daemon.atlases.get(this.name ?? "");
    if (!newest || !this.art?.current) return false;
    return newest.published !== false || this.#published.get(newest.atlas) === newest.revision;
  }
  get selected() {
    return this.key === void 0 ? void 0 : this.atlas.frame(this.key);
  }
  /** An animation that shows the selected frame. */
  get selectedAnimation() {
    const frame = this.selected;
    if (!frame) return void 0;
    const shows = (animation) => animation && !isStill(animation) && animation.frames.includes(frame.key);
    const likely = [this.#preferredAnimation ?? frame.name, frame.name].map((name) => this.atlas.animation(name));
    return likely.find(shows) ?? this.atlas.manifest.animations.find(shows);
  }
  get filtered() {
    return this.onlyChanged || this.query.trim() !== "";
  }
  report(name = this.name) {
    return this.inspector.overview.atlases.find((report) => report.name === name);
  }
  change(name = this.name) {
    return name === void 0 ? void 0 : this.#changes.get(name);
  }
  open(name) {
    if (name === this.name) return;
    this.name = name;
    this.onlyChanged = false;
    this.key = this.unknownAtlas = void 0;
    this.#load({});
  }
  /** Shows another scale or map of the open atlas. */
  show(variant) {
    if (variant.scale !== this.variant.scale || variant.map !== this.variant.map) this.#load(variant);
  }
  /** Selects a frame, which may still be on its way from the daemon. */
  select(key2, { animation = this.#preferredAnimation, reveal = true } = {}) {
    this.key = key2;
    this.#preferredAnimation = animation;
    this.#revealDue = reveal;
    this.#tell("selection");
    if (reveal && this.selected) this.#tell("reveal");
    this.#revealIfCurrent();
  }
  /** Moves the selection along the listed frames, around the ends. */
  step(by) {
    const at = this.frames.findIndex(({ key: key2 }) => key2 === this.key);
    const next = this.frames.at(at < 0 ? Math.min(by, 0) : (at + by) % this.frames.length);
    if (next) this.select(next.key);
  }
  /** Opens an atlas at the first frame that passes the search. */
  seek(name) {
    const [first] = this.inspector.matches(name, this.query) ?? [];
    this.open(name);
    this.select(first);
  }
  search(query, onlyChanged = this.onlyChanged) {
    this.query = query;
    this.onlyChanged = onlyChanged && Boolean(this.change()?.marks.size);
    this.#list();
  }
  set(settings) {
    this.settings = { ...this.settings, ...settings };
    saveSettings(this.settings);
    this.#tell("settings");
  }
  /** Leaves an atlas, a scale or a map that the project does not have. */
  keepOneOpen() {
    const { names, name, loaded } = this;
    if (!this.daemon.connected) return;
    if (name === void 0 || !names.includes(name)) {
      this.open(names[0]);
      if (name !== void 0 && !loaded) this.unknownAtlas = name;
      return;
    }
    const revision = this.daemon.atlases.get(name);
    if (!revision) return;
    const { variants = [] } = revision;
    const { scale, map } = this.variant;
    this.show({
      scale: variants.some((other) => !other.map && other.scale === scale) ? scale : void 0,
      map: variants.some((other) => other.map === map) ? map : void 0
    });
  }
  #load(variant) {
    const { name } = this;
    const id = JSON.stringify([name, variant.scale, variant.map]);
    this.variant = variant;
    this.art = name === void 0 ? void 0 : this.#held.get(id) ?? new Art(this.daemon, name, variant, this.#took.bind(this));
    if (this.art) this.#held.set(id, this.art);
    this.#release();
    this.#took();
    this.#tell("change");
  }
  /** Frees the art that is not on show, unless it could not be fetched again. */
  #release() {
    for (const [id, art] of this.#held) {
      if (art === this.art || !this.daemon.connected && art.revision) continue;
      art.dispose();
      this.#held.delete(id);
    }
  }
  #hear(event) {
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
  #note(update) {
    this.#published.delete(update.atlas);
    if (update.previous === "") return;
    const { atlas, added, changed, removed } = update;
    const change = changeOf(update, this.#revisions.get(atlas), this.#changes.get(atlas));
    this.#changes.set(atlas, change);
    if (!this.settings.follow || this.editing || added.length + changed.length + removed.length === 0) return;
    this.open(atlas);
    const saved = [...added, ...changed].filter((key3) => change.marks.has(key3));
    const key2 = saved.find((one) => one === this.key) ?? saved[0];
    if (key2 === void 0) return;
    if (matcher(this.query)?.(key2, this.inspector.sources(atlas)?.get(key2)) === false) this.query = "";
    this.select(key2);
  }
  #took() {
    this.#list();
    this.#tell("project", "art", "selection");
    this.#revealIfCurrent();
  }
  #revealIfCurrent() {
    if (!this.#revealDue || !this.art?.current) return;
    this.#revealDue = false;
    this.#tell("reveal");
  }
  #list() {
    const { frames, animations } = this.atlas.manifest;
    const matches = matcher(this.query);
    const sources = this.inspector.sources(this.name);
    const marks = this.onlyChanged ? this.change()?.marks : void 0;
    const passes = (key2, name) => (marks?.has(key2) ?? true) && (matches?.(key2, name, sources?.get(key2)) ?? true);
    this.frames = this.filtered ? frames.filter(({ key: key2 }) => passes(key2)) : frames;
    this.animations = animations.filter((a) => !isStill(a) && a.frames.some((key2) => passes(key2, a.name)));
    this.#tell("listing");
  }
  #tell(...topics) {
    if (this.#news.size === 0) {
      queueMicrotask(() => {
        const news = new Set(this.#news);
        this.#news.clear();
        for (const watcher of this.#watchers) if (watcher.topics.some((topic) => news.has(topic))) watcher.render();
      });
    }
    for (const topic of topics) this.#news.add(topic);
  }
};

// viewer/token.ts
var askInterval = 2e3;
function addressOf(text) {
  const pasted = /https?:\/\/\S+/.exec(text)?.[0];
  const url = new URL(pasted !== void 0 && URL.canParse(pasted) ? pasted : `?token=${encodeURIComponent(text.trim())}`, location.href);
  url.hash = location.hash;
  return url;
}
function askForToken({ daemon }) {
  const form = find("#token", HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(addressOf(find("#token input", HTMLInputElement).value));
  };
  const check = async () => {
    const answer = daemon.connected ? void 0 : await fetch(daemon.resolve("/status"), { method: "HEAD" }).catch(() => void 0);
    form.hidden = answer?.status !== 401;
    setTimeout(() => void check(), askInterval);
  };
  setTimeout(() => void check(), askInterval);
}

// viewer/variants.ts
function offer(select, choices, chosen) {
  select.hidden = choices.length < 2;
  fill(select, choices.map(([value, label]) => Object.assign(element("option", "", label), { value })));
  select.value = chosen;
}
function showVariants(store2) {
  const scales = find("#scale", HTMLSelectElement);
  const maps = find("#map", HTMLSelectElement);
  scales.onchange = maps.onchange = () => {
    store2.show({ scale: scales.value === "" ? void 0 : Number(scales.value), map: maps.value || void 0 });
  };
  const firstScales = /* @__PURE__ */ new Map();
  store2.watch(["project", "art"], () => {
    const { name, variant } = store2;
    if (store2.loaded && variant.scale === void 0) firstScales.set(name, store2.atlas.scale);
    const variants = store2.daemon.atlases.get(name ?? "")?.variants ?? [];
    const first = firstScales.get(name);
    const others = variants.flatMap(({ scale, map }) => map ? [] : scale);
    const suffixes = new Set(variants.flatMap(({ map }) => map ?? []));
    const firstLabel = first === void 0 ? "First scale" : `${String(first)}\xD7`;
    offer(scales, [["", firstLabel], ...others.map((scale) => [String(scale), `${String(scale)}\xD7`])], String(variant.scale ?? ""));
    offer(maps, [["", "Colour"], ...[...suffixes].map((suffix) => [suffix, `Map ${suffix}`])], variant.map ?? "");
  });
}

// viewer/main.ts
var store = new Store(new URL(".", location.href));
var player = new Player();
showSettings(store);
showHeader(store);
showAtlases(store);
showGroups(store);
showVariants(store);
showBuilds(store);
showNotices(store);
showAnimations(store, player);
showDetails(store, player);
showFrames(store);
bindShortcuts(store, new Stage(store));
new Editor(store, player);
new Comparison(store);
showSpace(store);
askForToken(store);
keepBookmark(store);
