import { Atlas, hotReload, loadAtlas } from "@packrat/client";
import { listen } from "../shared/controls.js";
import { DataFiles } from "../shared/data.js";
import { Game, panel, scoreLine } from "../shared/game.js";
import type { Thing } from "../shared/level.js";
import { Sound } from "../shared/sound.js";

type Atlases = Record<Thing["atlas"], Atlas>;

const coin = new Sound();
const game = new Game(listen(), () => {
  coin.play();
});
const data = new DataFiles({
  "coin.wav": (file) => coin.read(file),
  "level.txt": (file) => game.readLevel(file),
  "score.txt": (file) => game.readLabel(file),
});

/** An atlas that has never built starts empty, and hot reload fills it once it has. */
function load(name: string): Promise<Atlas> {
  return loadAtlas(`../atlas/${name}/atlas.json`).catch(() => new Atlas());
}

/** The daemon serves this page in every project, and most have other art. */
function isExampleArt({ hero, world, ui }: Atlases): boolean {
  const signs = [hero.animation("idle"), hero.animation("fall"), world.frame("backdrop"), world.animation("cheese"), ui.frame("heart")];
  return signs.filter(Boolean).length > 1;
}

/** Stretches the middle of the panel, and keeps its corners. */
function drawPanel(ctx: CanvasRenderingContext2D, ui: Atlas): void {
  const rect = ui.rect("panel");
  const frame = ui.frame("panel");
  const page = frame && ui.pages[frame.page];
  if (!rect || !frame?.nineSlice || !page) return;
  const { left, top, right, bottom } = frame.nineSlice;
  const cut = (start: number, length: number, before: number, after: number, i: 0 | 1 | 2) =>
    ([[start, before], [start + before, length - before - after], [start + length - after, after]] as const)[i];
  for (const column of [0, 1, 2] as const) {
    for (const row of [0, 1, 2] as const) {
      const piece = ({ x, y, width, height }: typeof panel) => {
        const [across, down] = [cut(x, width, left, right, column), cut(y, height, top, bottom, row)];
        return [across[0], down[0], across[1], down[1]] as const;
      };
      ctx.drawImage(page, ...piece(rect), ...piece(panel));
    }
  }
}

function play(ctx: CanvasRenderingContext2D, atlases: Atlases): void {
  data.load("../files/data");
  let before = performance.now();
  ctx.imageSmoothingEnabled = false;
  requestAnimationFrame(function draw(now) {
    game.advance(now - before);
    before = now;
    ctx.clearRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    for (const [depth, thing] of game.things.entries()) {
      const { atlas, name, y, since, flipped } = thing;
      const frame = since === undefined ? name : atlases[atlas].frameAt(name, game.now - since);
      atlases[atlas].draw(ctx, frame, game.screenX(thing), y, { flipX: flipped });
      if (depth === 0) drawPanel(ctx, atlases.ui);
    }
    atlases.ui.drawText(ctx, scoreLine.font, game.scoreText, scoreLine.x, scoreLine.y);
    requestAnimationFrame(draw);
  });
}

const ctx = document.querySelector("canvas")?.getContext("2d");
const [hero, world, ui] = await Promise.all([load("hero"), load("world"), load("ui")]);
const atlases = { hero, world, ui };
let playing = false;

function playIfPossible(): void {
  if (playing || !ctx) return;
  playing = isExampleArt(atlases);
  for (const part of document.querySelectorAll<HTMLElement>("#game, #help")) part.hidden = !playing;
  document.querySelector("#no-art")?.toggleAttribute("hidden", playing);
  if (playing) play(ctx, atlases);
}

hotReload(atlases, { onUpdate: playIfPossible, onFile: data.onFile }); // all that hot reload takes
playIfPossible();
