// ../../examples/canvas/main.ts
import { Atlas, hotReload, loadAtlas } from "../client/packrat.js";

// ../../examples/shared/controls.ts
var keys = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "jump",
  KeyW: "jump",
  Space: "jump"
};
function listen() {
  const controls = { left: false, right: false, jump: false };
  const held = /* @__PURE__ */ new Map();
  const set = (source, action) => {
    if (action) held.set(source, action);
    else held.delete(source);
    for (const name of ["left", "right", "jump"]) controls[name] = [...held.values()].includes(name);
  };
  addEventListener("keydown", (event) => {
    if (!keys[event.code] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    set(event.code, keys[event.code]);
  });
  addEventListener("keyup", ({ code }) => {
    set(code);
  });
  addEventListener("pointerdown", ({ pointerType, pointerId, clientX }) => {
    if (pointerType === "touch") set(pointerId, ["left", "jump", "right"][Math.floor(3 * clientX / innerWidth)]);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => {
      set(pointerId);
    });
  }
  addEventListener("blur", () => {
    for (const source of held.keys()) set(source);
  });
  return controls;
}

// ../../examples/shared/data.ts
var DataFiles = class {
  #readers;
  // Files are read one at a time, so that an older version never lands after a newer one.
  #queue = Promise.resolve();
  constructor(readers) {
    this.#readers = readers;
  }
  /** Reads the files in the order of their readers. */
  load(folder) {
    for (const path of Object.keys(this.#readers)) this.#read(path, `${folder}/${path}`, { saved: false });
  }
  /** For the option of that name in `hotReload`. The game keeps what it has of a file that was removed. */
  onFile = ({ group, path, url }) => {
    if (group === "data" && url !== void 0) this.#read(path, url, { saved: true });
  };
  #read(path, url, { saved }) {
    const reader = this.#readers[path];
    if (!reader) return;
    const read = async () => {
      const response = await fetch(url);
      if (saved && response.status === 404) return;
      if (!response.ok) throw new Error(`HTTP ${String(response.status)}`);
      await reader(response);
    };
    this.#queue = this.#queue.then(read).catch((error) => {
      console.warn(`cannot read ${path}:`, error);
    });
  }
};

// ../../examples/shared/hero.ts
var [speed, leap, gravity] = [90, 290, 760];
var [halfWidth, height] = [5, 22];
var sole = 1e-3;
var grace = 0.08;
var Hero = class {
  thing = { atlas: "hero", name: "idle", since: 0, x: 0, y: 0 };
  #x = 0;
  #y = 0;
  #fall = 0;
  #airborne = 0;
  respawn(start) {
    [this.#x, this.#y, this.#fall] = [start.x, start.y - height, 0];
  }
  /** Finds a place in a level that has changed: on top of whatever covers the hero, or else at the start. */
  settle(level) {
    if (this.#x + halfWidth > level.width) this.respawn(level.start);
    while (this.#touchesWall(level, this.#x - halfWidth + 1) || this.#touchesWall(level, this.#x + halfWidth - 1)) {
      [this.#y, this.#fall] = [level.rowTop(this.#y - sole), 0];
    }
  }
  /** Moves on by `dt` seconds, which must be too few to cross a tile in. */
  step(level, dt, now, { left, right, jump }) {
    const way = Number(right) - Number(left);
    const x = this.#x + way * speed * dt;
    if (!this.#touchesWall(level, x + way * halfWidth)) this.#x = x;
    if (jump && this.#airborne < grace && this.#fall >= 0) this.#fall = -leap;
    this.#fall += gravity * dt * (this.#fall < 0 && !jump ? 2.5 : 1);
    this.#descend(level, dt);
    const name = this.#airborne > 0 ? this.#fall < 0 ? "jump" : "fall" : way === 0 ? "idle" : "run";
    if (name !== this.thing.name) Object.assign(this.thing, { name, since: now });
    if (way !== 0) this.thing.flipped = way < 0;
    Object.assign(this.thing, { x: Math.round(this.#x), y: Math.round(this.#y) });
  }
  #touchesWall(level, x) {
    return [sole, height / 2, height].some((up) => "#x".includes(level.cellAt(x, this.#y - up)));
  }
  /** Lands only on a top edge, and only from above, so that planks let a jump through. */
  #descend(level, dt) {
    const y = this.#y + this.#fall * dt;
    const edge = level.rowTop(y);
    const floor = [-1, 1].some((side) => "#x=".includes(level.cellAt(this.#x + side * (halfWidth - 1), y)));
    if (floor && this.#fall >= 0 && this.#y <= edge) [this.#y, this.#fall, this.#airborne] = [edge, 0, 0];
    else [this.#y, this.#airborne] = [y, this.#airborne + dt];
  }
};

// ../../examples/shared/level.ts
var screen = { width: 320, height: 180 };
var tile = 16;
var props = { t: "tree", b: "bush", s: "sign", f: "flowers", m: "mushroom", n: "fence", r: "rock", x: "crate" };
var Level = class {
  width;
  /** Where the hero's feet start. */
  start;
  /** Everything that stays where it is, from back to front. */
  scenery;
  #rows;
  #top;
  constructor(text) {
    this.#rows = text.split(/\r?\n/).filter((row) => row !== "");
    this.#top = screen.height - this.#rows.length * tile;
    this.width = tile * Math.max(0, ...this.#rows.map((row) => row.length));
    this.start = this.#feet("@")[0] ?? { x: tile / 2, y: 0 };
    this.scenery = [
      ...Object.entries(props).flatMap(([letter, name]) => this.#feet(letter).map((place) => ({ name: `props/${name}`, ...place }))),
      ...this.#feet("l").map((place) => ({ name: "props/lantern", since: 0, ...place })),
      ...this.#corners("#").map((place) => ({ name: this.#earth(place), ...place })),
      ...this.#corners("=").map((place) => ({ name: "tiles/plank", ...place }))
    ].map((thing) => ({ atlas: "world", ...thing }));
  }
  /** Returns the letter at a point. There is earth beside the level, and air above and below it. */
  cellAt(x, y) {
    if (x < 0 || x >= this.width) return "#";
    return this.#rows[Math.floor((y - this.#top) / tile)]?.[Math.floor(x / tile)] ?? ".";
  }
  /** Returns the top edge of the row that holds `y`. */
  rowTop(y) {
    return this.#top + Math.floor((y - this.#top) / tile) * tile;
  }
  /** Returns a fresh set of things to collect. */
  treasure(since) {
    const scatter = (letter, name) => this.#corners(letter).map((place) => ({ atlas: "world", name, since, ...place }));
    return [...scatter("o", "coin"), ...scatter("C", "cheese")];
  }
  /** Returns the top left corner of each cell that has a letter. */
  #corners(letter) {
    return this.#rows.flatMap(
      (row, r) => Array.from(row).flatMap((cell, c) => cell === letter ? { x: c * tile, y: this.#top + r * tile } : [])
    );
  }
  /** Returns the middle of the bottom edge of each cell that has a letter. */
  #feet(letter) {
    return this.#corners(letter).map(({ x, y }) => ({ x: x + tile / 2, y: y + tile }));
  }
  #earth({ x, y }) {
    const name = this.cellAt(x, y - tile) === "#" ? "tiles/dirt" : "tiles/grass";
    if (this.cellAt(x - tile, y) !== "#") return `${name}_left`;
    return this.cellAt(x + tile, y) === "#" ? name : `${name}_right`;
  }
};

// ../../examples/shared/game.ts
var panel = { x: 4, y: 4, width: 112, height: 36 };
var scoreLine = { font: "score", size: 8, x: 12, y: 21 };
var backdrop = { atlas: "world", name: "backdrop", x: 0, y: 0, fixed: true };
var [longestStep, longestFrame, sparkleTime] = [8, 100, 320];
var Game = class {
  /** Milliseconds played. */
  now = 0;
  #controls;
  #onCollect;
  #hero = new Hero();
  #hearts = [12, 24, 36].map((x) => ({ atlas: "ui", name: "heart", x, y: 11, fixed: true }));
  #level;
  #treasure = [];
  #sparkles = [];
  #lives = this.#hearts.length;
  #score = 0;
  #label = "";
  constructor(controls, onCollect) {
    this.#controls = controls;
    this.#onCollect = onCollect;
  }
  /** Takes a version of level.txt. The game begins with the first, and later the hero keeps its score, and its place if that is free. */
  async readLevel(content) {
    const level = new Level(await content.text());
    if (level.width === 0) return;
    if (!this.#level) this.#hero.respawn(level.start);
    this.#hero.settle(level);
    this.#level = level;
    this.#treasure = level.treasure(this.now);
  }
  /** Takes a version of score.txt. */
  async readLabel(content) {
    this.#label = (await content.text()).trim();
  }
  get scoreText() {
    return `${this.#label} ${String(this.#score).padStart(4, "0")}`;
  }
  /** What to draw, from back to front. A thing stays the same object for as long as it is listed. */
  get things() {
    const world2 = this.#level ? [...this.#level.scenery, ...this.#treasure, this.#hero.thing, ...this.#sparkles] : [];
    return [backdrop, ...world2, ...this.#hearts.slice(0, this.#lives)];
  }
  /** Returns where a thing is on the screen, which follows the hero. */
  screenX({ x, fixed }) {
    if (fixed || !this.#level) return x;
    const scrolled = Math.min(this.#hero.thing.x - screen.width / 2, this.#level.width - screen.width);
    return x - Math.max(scrolled, 0);
  }
  advance(ms) {
    const level = this.#level;
    if (!level) return;
    for (let left = Math.min(ms, longestFrame); left > 0; left -= longestStep) {
      const step = Math.min(left, longestStep);
      this.now += step;
      this.#hero.step(level, step / 1e3, this.now, this.#controls);
      this.#collect();
      if (this.#hero.thing.y > screen.height + 2 * tile) this.#loseLife(level);
    }
    this.#sparkles = this.#sparkles.filter(({ since }) => this.now - since < sparkleTime);
    if (this.#treasure.length + this.#sparkles.length === 0) this.#treasure = level.treasure(this.now);
  }
  #collect() {
    const { x, y } = this.#hero.thing;
    const found = this.#treasure.find((thing) => Math.abs(thing.x + tile / 2 - x) < 11 && Math.abs(thing.y + tile / 2 - (y - 12)) < 16);
    if (!found) return;
    this.#treasure = this.#treasure.filter((thing) => thing !== found);
    this.#sparkles.push({ ...found, name: "sparkle", since: this.now });
    this.#score += found.name === "cheese" ? 50 : 10;
    this.#onCollect();
  }
  #loseLife(level) {
    this.#hero.respawn(level.start);
    this.#lives--;
    if (this.#lives > 0) return;
    this.#lives = this.#hearts.length;
    this.#score = 0;
    this.#treasure = level.treasure(this.now);
  }
};

// ../../examples/shared/sound.ts
var Sound = class {
  #samples;
  #output;
  async read(content) {
    const decoder = new OfflineAudioContext({ length: 1, sampleRate: 44100 });
    this.#samples = await decoder.decodeAudioData(await content.arrayBuffer());
  }
  play() {
    if (!this.#samples || !navigator.userActivation.hasBeenActive) return;
    this.#output ??= new AudioContext();
    const source = new AudioBufferSourceNode(this.#output, { buffer: this.#samples });
    source.connect(this.#output.destination);
    source.start();
  }
};

// ../../examples/canvas/main.ts
var coin = new Sound();
var game = new Game(listen(), () => {
  coin.play();
});
var data = new DataFiles({
  "coin.wav": (file) => coin.read(file),
  "level.txt": (file) => game.readLevel(file),
  "score.txt": (file) => game.readLabel(file)
});
function load(name) {
  return loadAtlas(`../atlas/${name}/atlas.json`).catch(() => new Atlas());
}
function isExampleArt({ hero: hero2, world: world2, ui: ui2 }) {
  const signs = [hero2.animation("idle"), hero2.animation("fall"), world2.frame("backdrop"), world2.animation("cheese"), ui2.frame("heart")];
  return signs.filter(Boolean).length > 1;
}
function drawPanel(ctx2, ui2) {
  const rect = ui2.rect("panel");
  const frame = ui2.frame("panel");
  const page = frame && ui2.pages[frame.page];
  if (!rect || !frame?.nineSlice || !page) return;
  const { left, top, right, bottom } = frame.nineSlice;
  const cut = (start, length, before, after, i) => [[start, before], [start + before, length - before - after], [start + length - after, after]][i];
  for (const column of [0, 1, 2]) {
    for (const row of [0, 1, 2]) {
      const piece = ({ x, y, width, height: height2 }) => {
        const [across, down] = [cut(x, width, left, right, column), cut(y, height2, top, bottom, row)];
        return [across[0], down[0], across[1], down[1]];
      };
      ctx2.drawImage(page, ...piece(rect), ...piece(panel));
    }
  }
}
function play(ctx2, atlases2) {
  data.load("../files/data");
  let before = performance.now();
  ctx2.imageSmoothingEnabled = false;
  requestAnimationFrame(function draw(now) {
    game.advance(now - before);
    before = now;
    ctx2.clearRect(0, 0, ctx2.canvas.width, ctx2.canvas.height);
    for (const [depth, thing] of game.things.entries()) {
      const { atlas, name, y, since, flipped } = thing;
      const frame = since === void 0 ? name : atlases2[atlas].frameAt(name, game.now - since);
      atlases2[atlas].draw(ctx2, frame, game.screenX(thing), y, { flipX: flipped });
      if (depth === 0) drawPanel(ctx2, atlases2.ui);
    }
    atlases2.ui.drawText(ctx2, scoreLine.font, game.scoreText, scoreLine.x, scoreLine.y);
    requestAnimationFrame(draw);
  });
}
var ctx = document.querySelector("canvas")?.getContext("2d");
var [hero, world, ui] = await Promise.all([load("hero"), load("world"), load("ui")]);
var atlases = { hero, world, ui };
var playing = false;
function playIfPossible() {
  if (playing || !ctx) return;
  playing = isExampleArt(atlases);
  for (const part of document.querySelectorAll("#game, #help")) part.hidden = !playing;
  document.querySelector("#no-art")?.toggleAttribute("hidden", playing);
  if (playing) play(ctx, atlases);
}
hotReload(atlases, { onUpdate: playIfPossible, onFile: data.onFile });
playIfPossible();
