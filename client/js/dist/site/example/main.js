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

// ../../examples/shared/level.ts
var screen = { width: 320, height: 180 };
var tile = 16;
var map = [
  "                    ",
  "                    ",
  "                  C ",
  "         o o o   ===",
  "         =====      ",
  "     o              ",
  "    ===          oo ",
  "          o         ",
  "         o o   #####",
  "#########   ########",
  "#########   ########"
];
var top = screen.height - map.length * tile;
var props = [
  ["tree", 30, 148],
  ["bush", 8, 148],
  ["flowers", 52, 148],
  ["fence", 92, 148],
  ["rock", 114, 148],
  ["sign", 132, 148],
  ["mushroom", 204, 148],
  ["flowers", 226, 148],
  ["bush", 278, 132],
  ["crate", 308, 132]
];
function cellAt(x, y) {
  if (x < 0 || x >= screen.width) return "#";
  return map[Math.floor((y - top) / tile)]?.[Math.floor(x / tile)] ?? " ";
}
function rowTop(y) {
  return top + Math.floor((y - top) / tile) * tile;
}
function cells(letter) {
  return map.flatMap((row, r) => Array.from(row).flatMap((cell, c) => cell === letter ? { x: c * tile, y: top + r * tile } : []));
}
function earth(x, y) {
  const kind = cellAt(x, y - tile) === "#" ? "dirt" : "grass";
  const edge = cellAt(x - tile, y) !== "#" ? "_left" : cellAt(x + tile, y) !== "#" ? "_right" : "";
  return `tiles/${kind}${edge}`;
}
var scenery = [
  { name: "backdrop", x: 0, y: 0 },
  ...props.map(([name, x, y]) => ({ name: `props/${name}`, x, y })),
  { name: "props/lantern", x: 253, y: 132, since: 0 },
  ...cells("#").map(({ x, y }) => ({ name: earth(x, y), x, y })),
  ...cells("=").map((place) => ({ name: "tiles/plank", ...place }))
].map((thing) => ({ atlas: "world", ...thing }));
function treasure(since) {
  const scatter = (letter, name) => cells(letter).map((place) => ({ atlas: "world", name, since, ...place }));
  return [...scatter("o", "coin"), ...scatter("C", "cheese")];
}

// ../../examples/shared/hero.ts
var [speed, leap, gravity] = [90, 290, 760];
var [halfWidth, height] = [5, 22];
var grace = 0.08;
var start = { x: 68, y: 148 };
var Hero = class {
  thing = { atlas: "hero", name: "idle", since: 0, ...start };
  #x = start.x;
  #y = start.y;
  #fall = 0;
  #airborne = 0;
  respawn() {
    [this.#x, this.#y, this.#fall] = [start.x, start.y - height, 0];
  }
  /** Moves on by `dt` seconds, which must be too few to cross a tile in. */
  step(dt, now, { left, right, jump }) {
    const way = Number(right) - Number(left);
    const x = this.#x + way * speed * dt;
    if (![1, height / 2, height].some((up) => cellAt(x + way * halfWidth, this.#y - up) === "#")) this.#x = x;
    if (jump && this.#airborne < grace && this.#fall >= 0) this.#fall = -leap;
    this.#fall += gravity * dt * (this.#fall < 0 && !jump ? 2.5 : 1);
    this.#descend(dt);
    const name = this.#airborne > 0 ? this.#fall < 0 ? "jump" : "fall" : way === 0 ? "idle" : "run";
    if (name !== this.thing.name) Object.assign(this.thing, { name, since: now });
    if (way !== 0) this.thing.flipped = way < 0;
    Object.assign(this.thing, { x: Math.round(this.#x), y: Math.round(this.#y) });
  }
  /** Lands only on a top edge, and only from above, so that planks let a jump through. */
  #descend(dt) {
    const y = this.#y + this.#fall * dt;
    const edge = rowTop(y);
    const floor = [-1, 1].some((side) => "#=".includes(cellAt(this.#x + side * (halfWidth - 1), y)));
    if (floor && this.#fall >= 0 && this.#y <= edge) [this.#y, this.#fall, this.#airborne] = [edge, 0, 0];
    else [this.#y, this.#airborne] = [y, this.#airborne + dt];
  }
};

// ../../examples/shared/game.ts
var panel = { x: 4, y: 4, width: 89, height: 24 };
var [longestStep, longestFrame, sparkleTime] = [8, 100, 320];
var Game = class {
  /** Milliseconds played. */
  now = 0;
  #controls;
  #hero = new Hero();
  #hearts = [50, 62, 74].map((x) => ({ atlas: "ui", name: "heart", x, y: 11 }));
  #digits = [0, 1, 2, 3].map((i) => ({ atlas: "ui", name: "digit_0", x: 12 + 8 * i, y: 11 }));
  #treasure = treasure(0);
  #sparkles = [];
  #lives = this.#hearts.length;
  #score = 0;
  constructor(controls) {
    this.#controls = controls;
  }
  /** What to draw, from back to front. A thing stays the same object for as long as it is listed. */
  get things() {
    return [...scenery, ...this.#treasure, this.#hero.thing, ...this.#sparkles, ...this.#digits, ...this.#hearts.slice(0, this.#lives)];
  }
  advance(ms) {
    for (let left = Math.min(ms, longestFrame); left > 0; left -= longestStep) {
      const step = Math.min(left, longestStep);
      this.now += step;
      this.#hero.step(step / 1e3, this.now, this.#controls);
      this.#collect();
      if (this.#hero.thing.y > screen.height + 2 * tile) this.#loseLife();
    }
    this.#sparkles = this.#sparkles.filter(({ since }) => this.now - since < sparkleTime);
    if (this.#treasure.length + this.#sparkles.length === 0) this.#treasure = treasure(this.now);
    for (const [i, digit] of this.#digits.toReversed().entries()) {
      digit.name = `digit_${String(Math.floor(this.#score / 10 ** i) % 10)}`;
    }
  }
  #collect() {
    const { x, y } = this.#hero.thing;
    const found = this.#treasure.find((thing) => Math.abs(thing.x + tile / 2 - x) < 11 && Math.abs(thing.y + tile / 2 - (y - 12)) < 16);
    if (!found) return;
    this.#treasure = this.#treasure.filter((thing) => thing !== found);
    this.#sparkles.push({ ...found, name: "sparkle", since: this.now });
    this.#score += found.name === "cheese" ? 50 : 10;
  }
  #loseLife() {
    this.#hero.respawn();
    if (--this.#lives === 0) [this.#lives, this.#score, this.#treasure] = [this.#hearts.length, 0, treasure(this.now)];
  }
};

// ../../examples/canvas/main.ts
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
  const { left, top: top2, right, bottom } = frame.nineSlice;
  const cut = (start2, length, before, after, i) => [[start2, before], [start2 + before, length - before - after], [start2 + length - after, after]][i];
  for (const column of [0, 1, 2]) {
    for (const row of [0, 1, 2]) {
      const piece = ({ x, y, width, height: height2 }) => {
        const [across, down] = [cut(x, width, left, right, column), cut(y, height2, top2, bottom, row)];
        return [across[0], down[0], across[1], down[1]];
      };
      ctx2.drawImage(page, ...piece(rect), ...piece(panel));
    }
  }
}
function play(ctx2, atlases2) {
  const game = new Game(listen());
  let before = performance.now();
  ctx2.imageSmoothingEnabled = false;
  requestAnimationFrame(function draw(now) {
    game.advance(now - before);
    before = now;
    ctx2.clearRect(0, 0, ctx2.canvas.width, ctx2.canvas.height);
    for (const [depth, { atlas, name, x, y, since, flipped }] of game.things.entries()) {
      const frame = since === void 0 ? name : atlases2[atlas].frameAt(name, game.now - since);
      atlases2[atlas].draw(ctx2, frame, x, y, { flipX: flipped });
      if (depth === 0) drawPanel(ctx2, atlases2.ui);
    }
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
hotReload(atlases, { onUpdate: playIfPossible });
playIfPossible();
