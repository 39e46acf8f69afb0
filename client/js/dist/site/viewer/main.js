// src/timing.ts
var defaultFPS = 12;
function frameDurations(animation) {
  const usual = 1e3 / (animation.fps ?? defaultFPS);
  return animation.frames.map((_, i) => animation.durations?.[i] ?? usual);
}
function isStill({ name, frames, fps, loop, next, durations }) {
  const stem = (path) => path.replace(/\.[^./]*$/, "");
  const [key2 = ""] = frames;
  const untimed = [fps, loop, next, durations].every((value) => value === void 0);
  return frames.length === 1 && untimed && (key2 === name || stem(key2) === name || key2 === stem(name));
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
    const label = [`${page.image}   ${size(page)}`, page.image].find((text) => ctx.measureText(text).width <= room);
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

// viewer/preview.ts
function sourceRect({ source, pivot }) {
  return { x: -(pivot?.x ?? 0) * source.width, y: -(pivot?.y ?? 0) * source.height, ...source };
}
function trimmedRect(frame) {
  const { x, y } = sourceRect(frame);
  return { x: x + frame.offset.x, y: y + frame.offset.y, ...uprightSize(frame) };
}
function extent(frames) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of frames.map(trimmedRect)) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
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
  /** Plays until the canvas leaves the document or is stopped. `size` is in CSS pixels. */
  play(canvas, size2, atlas, animation) {
    const { ends } = timeline(animation);
    const period = (ends.at(-1) ?? 0) + (animation.loop === false ? rest : 0);
    const box = extent(animation.frames.flatMap((key2) => atlas.frame(key2) ?? []));
    let shown2;
    const draw = (ms) => {
      const key2 = animation.frames.at(ends.findIndex((end) => ms % period < end));
      const frame = key2 === shown2 || key2 === void 0 ? void 0 : atlas.frame(key2);
      if (frame) drawFrame(prepare(canvas, size2.width, size2.height), atlas, frame, box, 4);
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

// viewer/search.ts
function matcher(query) {
  const fold = (text) => text.normalize().toLowerCase();
  const words = fold(query.replaceAll("\\", "/")).split(/\s+/).filter(Boolean);
  if (words.length === 0) return void 0;
  return (...texts) => {
    const all = fold(texts.join("\n"));
    return words.every((word) => all.includes(word));
  };
}

// viewer/atlases.ts
function showAtlases(store2) {
  const list = find("#atlases");
  onChoice(list, (name) => {
    store2.open(name);
  });
  const counted = /* @__PURE__ */ new WeakMap();
  const hitsIn = (name) => {
    const { query } = store2;
    const matches = matcher(query);
    const sources = store2.inspector.sources(name);
    if (!matches || !sources) return void 0;
    const known = counted.get(sources);
    const hits = known?.query === query ? known.hits : [...sources].filter((texts) => matches(...texts)).length;
    counted.set(sources, { query, hits });
    return hits;
  };
  const badge = (name) => {
    const errors = store2.daemon.errors.filter(({ atlas }) => atlas === name).length;
    const hits = hitsIn(name);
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
    if (report?.frames) {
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
  const restore = () => {
    const place = new URLSearchParams(location.hash.slice(1));
    store2.open(place.get("atlas") ?? store2.name);
    store2.select(place.get("frame") ?? void 0);
  };
  restore();
  addEventListener("hashchange", restore);
  let timer;
  store2.watch(["selection"], () => {
    const place = new URLSearchParams();
    if (store2.name !== void 0) place.set("atlas", store2.name);
    if (store2.key !== void 0) place.set("frame", store2.key);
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
function entry(build) {
  const { name, status, ms, time, reasons = [], errors = [] } = build;
  const all = status === "failed" ? errors.map(({ file, message }) => file ? `Failed on ${file}` : message) : reasons;
  const lines = all.length === 0 ? [outcomes[status]] : all.slice(0, mostReasons);
  if (all.length > mostReasons) lines.push(`and ${number(all.length - mostReasons)} more`);
  const moment = element("time", "", timeOfDay(new Date(time)));
  moment.dateTime = time;
  const head = element("span", "title", element("b", "", name), element("span", "took", duration(ms)), moment);
  const item = element("li", status, head, ...lines.map((line) => element("small", "", line)));
  item.title = [outcomes[status], ...all.slice(0, 20)].join("\n");
  return item;
}
function showBuilds(store2) {
  const list = find("#builds");
  store2.watch(["project"], () => {
    fill(list, store2.inspector.overview.builds.slice(0, mostBuilds).map(entry));
  });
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
  const { key: key2, source, offset, pivot, nineSlice: slice } = frame;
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
  if (slice) list.push(["Nine-slice", [slice.left, slice.top, slice.right, slice.bottom].join(", ")]);
  list.push(["Page", dotted(`${page ?? ""} at ${pair(frame.frame.x, frame.frame.y)}`, frame.rotated && "rotated")]);
  return [...list, ...animation ? timing(animation, key2) : [], ...twins(store2, frame)];
}
function showDetails(store2, player2) {
  const still = find("#still", HTMLCanvasElement);
  const moving = find("#moving", HTMLCanvasElement);
  const list = find("#facts");
  onChoice(list, (key2) => {
    store2.select(key2);
  });
  const render = () => {
    const { selected: frame, selectedAnimation: animation, atlas } = store2;
    find("#no-selection").hidden = Boolean(frame);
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

// viewer/frames.ts
var thumbnail = 32;
function row(store2, frame) {
  const canvas = element("canvas", "");
  drawFrame(prepare(canvas, thumbnail, thumbnail), store2.atlas, frame, extent([frame]), 0);
  const cut = frame.key.lastIndexOf("/") + 1;
  const key2 = element("span", "key", element("span", "folder", frame.key.slice(0, cut)), element("span", "", frame.key.slice(cut)));
  const mark = store2.change()?.marks.get(frame.key);
  const note = mark ? element("span", `badge ${mark}`, mark) : element("small", "", size(frame.source));
  return Object.assign(element("div", "", canvas, key2, note), { title: frame.key });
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
    if (event.key !== "Enter") store2.step(down ? 1 : -1);
    else if (!store2.frames.some(({ key: key2 }) => key2 === store2.key)) store2.step(1);
    if (event.key === "Enter") find("#frames").focus();
  };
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
    find("#frames").classList.toggle("no-match", all > 0 && store2.frames.length === 0);
    onlyChanged.hidden = !store2.change()?.marks.size;
    onlyChanged.ariaPressed = String(store2.onlyChanged);
  });
  store2.watch(["selection"], () => {
    list.select(store2.selected, true);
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

// viewer/notices.ts
var mostProblems = 50;
function paragraphs(problems) {
  const shown2 = problems.slice(0, mostProblems).map(({ atlas = "", file = "", line, message }) => {
    const place = (file || atlas) + (line ? `:${String(line)}` : "");
    const words = message.split(/`([^`\n]+)`/).map((part, i) => i % 2 ? element("code", "", part) : part);
    return element("p", "", place && element("code", "place", place), ...words);
  });
  const more = problems.length - shown2.length;
  return more > 0 ? [...shown2, element("p", "", `and ${number(more)} more`)] : shown2;
}
function describe({ marks, moved, removed }) {
  const marked = (kind) => [...marks].flatMap(([key2, mark]) => mark === kind ? key2 : []);
  const phrase = (keys, verb) => keys.length > 0 && `${keys.length === 1 ? keys.join() : count(keys.length, "frame")} ${verb}`;
  const said = dotted(
    phrase(marked("changed"), "changed"),
    phrase(marked("added"), "added"),
    phrase(removed, "removed"),
    moved > 0 && `${number(moved)} moved`
  );
  return said || "Rebuilt with the same frames";
}
function placeholder(store2) {
  const { daemon, name } = store2;
  if (store2.loaded) return store2.atlas.manifest.frames.length > 0 ? "" : "No sprites yet. Save an image in this atlas's folder.";
  if (!daemon.connected) return "Waiting for packrat serve\u2026";
  if (name === void 0) return "No atlases yet. Add an [[atlas]] to packrat.toml.";
  return daemon.atlases.has(name) ? "Loading\u2026" : "This atlas appears as soon as it builds.";
}
function showNotices(store2) {
  const errors = find("#errors");
  const warnings = find("#warnings");
  store2.watch(["project"], () => {
    const failures = store2.daemon.errors;
    const title = element("h2", "", count(failures.length, "error"), element("span", "", "Games keep the last art that built."));
    errors.hidden = failures.length === 0;
    fill(errors, errors.hidden ? [] : [title, ...paragraphs(failures)]);
    const doubts = store2.report()?.warnings ?? [];
    warnings.hidden = doubts.length === 0;
    find("#warnings summary").textContent = count(doubts.length, "warning");
    fill(find("#warnings div"), paragraphs(doubts));
  });
  const empty = find("#placeholder");
  store2.watch(["project", "art"], () => {
    const area = store2.atlas.manifest.pages.reduce((sum, { width, height }) => sum + width * height, 0);
    find("#atlas-name").textContent = store2.name ?? "";
    find("#summary").textContent = dotted(area > 0 && `${bytes(4 * area)} as textures`, store2.report()?.live && "live layout");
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
    if (event.defaultPrevented || dialog.open || event.metaKey || (event.ctrlKey || event.altKey) && !symbol) return;
    if (target instanceof HTMLInputElement && event.key !== "Escape") return;
    const onStage = target === document.body || target === find("#pages");
    if (event.key === " " && !onStage) return;
    if (/^(Arrow|Page)/.test(event.key) && !onStage && !(target instanceof HTMLButtonElement)) return;
    const key2 = aliases[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const [keys, , run] = table.find(([bound]) => bound.includes(key2)) ?? [];
    run?.(keys?.[0] === key2 ? -1 : 1);
    if (run !== void 0 || stage.arrow(event)) event.preventDefault();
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
      gestures.hover(to);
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
    if (!dragging && event.detail < 2) gestures.tap(pointOf(event));
  };
  target.ondblclick = (event) => {
    gestures.doubleTap(pointOf(event));
  };
  target.onpointerleave = () => {
    gestures.hover(void 0);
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
    store2.watch(["art"], () => {
      this.#board = new Board(store2.atlas.manifest);
      if (!store2.loaded) this.#fitting = true;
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
  #frame(rect, around) {
    this.#move((camera) => {
      camera.fit(rect, around);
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
import { Atlas, hotReload } from "../client/packrat.js";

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
  #files = /* @__PURE__ */ new Map();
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

// viewer/inspect.ts
async function get(daemon, path) {
  return (await request(daemon.resolve(path), { cache: "no-store" })).json();
}
var Inspector = class {
  overview = { project: "", version: "", atlases: [], builds: [] };
  #daemon;
  #onNews;
  #origins = /* @__PURE__ */ new Map();
  #busy = false;
  #due = false;
  constructor(daemon, onNews) {
    this.#daemon = daemon;
    this.#onNews = onNews;
  }
  sources(atlas) {
    return atlas === void 0 ? void 0 : this.#origins.get(atlas)?.sources;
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
      const stamp = revision + (this.overview.builds.find((build) => build.name === name)?.time ?? "");
      return this.#origins.get(name)?.stamp === stamp ? [] : this.#askSources(name, stamp);
    });
    await Promise.allSettled(asked);
    if (asked.length > 0) this.#onNews("sources");
  }
  async #askSources(name, stamp) {
    const origins = await get(this.#daemon, `/inspect/${encodeURIComponent(name)}`);
    this.#origins.set(name, { stamp, sources: new Map(Object.entries(origins.sources)) });
  }
};

// viewer/store.ts
var pollInterval = 5e3;
var Store = class {
  daemon;
  inspector;
  settings = loadSettings();
  /** The open atlas. Only its pages are held in memory. */
  name;
  atlas = new Atlas();
  /** Whether `atlas` has taken a revision. */
  loaded = false;
  /** The selected key. It outlasts its frame, since some editors save by deleting and writing anew. */
  key;
  query = "";
  onlyChanged = false;
  /** The frames and animations that pass the search. */
  frames = [];
  animations = [];
  #url;
  #changes = /* @__PURE__ */ new Map();
  #watchers = [];
  #news = /* @__PURE__ */ new Set();
  #reload;
  #revision;
  #revealDue = false;
  #preferredAnimation;
  constructor(url) {
    this.#url = url;
    this.daemon = new Daemon(url);
    this.inspector = new Inspector(this.daemon, (what) => {
      if (what === "sources") this.#list();
      this.#keepOneOpen();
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
    const [oldAtlas, oldReload] = [this.atlas, this.#reload];
    this.name = name;
    this.atlas = new Atlas();
    this.loaded = this.onlyChanged = false;
    this.key = this.#revision = this.#reload = void 0;
    if (name !== void 0) {
      const onUpdate = ({ revision }) => {
        this.#took(revision);
      };
      this.#reload = hotReload({ [name]: this.atlas }, { url: this.#url, overlay: false, onUpdate });
    }
    oldReload?.stop();
    oldAtlas.dispose();
    this.#list();
    this.#tell("project", "art", "selection", "change");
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
  #hear(event) {
    if (event.type === "atlas" && event.previous !== event.revision) this.#note(event);
    if (event.type === "removed") this.#changes.delete(event.atlas);
    if (event.type === "offline") this.#changes.clear();
    this.#keepOneOpen();
    this.search(this.query);
    this.#tell("project", "change");
    void this.inspector.refresh();
  }
  #note({ atlas, previous, added, changed, moved, removed }) {
    if (previous === "") return;
    const marks = /* @__PURE__ */ new Map();
    for (const key2 of changed) marks.set(key2, "changed");
    for (const key2 of added) marks.set(key2, "added");
    this.#changes.set(atlas, { time: /* @__PURE__ */ new Date(), marks, moved: moved.length, removed });
    if (!this.settings.follow || marks.size + removed.length === 0) return;
    this.open(atlas);
    if (marks.size > 0) this.select(this.key !== void 0 && marks.has(this.key) ? this.key : added[0] ?? changed[0]);
  }
  #keepOneOpen() {
    const { names } = this;
    if (this.daemon.connected && (this.name === void 0 || !names.includes(this.name))) this.open(names[0]);
  }
  #took(revision) {
    this.#revision = revision;
    this.loaded = true;
    this.#list();
    this.#tell("art", "selection");
    this.#revealIfCurrent();
  }
  #revealIfCurrent() {
    const newest = this.daemon.atlases.get(this.name ?? "")?.revision;
    if (!this.#revealDue || !this.loaded || this.#revision !== newest) return;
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

// viewer/main.ts
var store = new Store(new URL(".", location.href));
var player = new Player();
showSettings(store);
showHeader(store);
showAtlases(store);
showBuilds(store);
showNotices(store);
showAnimations(store, player);
showDetails(store, player);
showFrames(store);
bindShortcuts(store, new Stage(store));
keepBookmark(store);
