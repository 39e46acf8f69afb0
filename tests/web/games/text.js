// A sprite and some text, in each engine. `shared` says whether the font is given the sheet's texture.
import { importPhaser } from "./engines.js";

const folder = "/project/dist/ui";
const margin = 4;

async function canvas({ width, height, suffix, options }) {
  const { hotReload, loadAtlas } = await import("/packrat/packrat.js");
  const ui = await loadAtlas(`${folder}/atlas${suffix}.json`);
  const ctx = document.body.appendChild(Object.assign(document.createElement("canvas"), { width, height })).getContext("2d");
  let text = "";
  requestAnimationFrame(function draw() {
    ctx.fillStyle = "#202020";
    ctx.fillRect(0, 0, width, height);
    ui.draw(ctx, "dot", width - 8, 0);
    ui.drawText(ctx, "body", text, margin, margin, { scale: ui.scale });
    requestAnimationFrame(draw);
  });
  hotReload({ ui }, options);
  return { say: (words) => void (text = words) };
}

async function pixi({ width, height, suffix, options, shared, file = `body${suffix}.xml`, configured, indexed, renderer, size }) {
  const PIXI = await import("/engines/pixi.js/dist/pixi.min.mjs");
  const { configureAssets, hotReload } = await import("/packrat/pixi.js");
  const app = new PIXI.Application();
  await app.init({ width, height, background: 0x202020, preference: renderer });
  document.body.append(app.canvas);
  if (configured) configureAssets(app, PIXI.Assets);
  hotReload(app, PIXI.Assets, options);
  if (indexed) {
    await PIXI.Assets.init({ manifest: "/project/dist/pixi.json", basePath: "/project/dist" });
    await PIXI.Assets.loadBundle("default");
  } else {
    if (shared) await PIXI.Assets.load(`${folder}/atlas${suffix}.pixi.json`);
    await PIXI.Assets.load(`${folder}/${file}`);
  }
  const font = PIXI.Assets.get("body-bitmap");
  const dot = new PIXI.Sprite({ texture: shared && PIXI.Texture.from("dot"), x: width - 8 });
  const label = new PIXI.BitmapText({ style: { fontFamily: "body", fontSize: size }, x: margin, y: margin });
  app.stage.addChild(label, dot);
  return {
    say: (words) => void (label.text = words),
    resize: (fontSize) => void (label.style.fontSize = fontSize),
    sharesTexture: () => font.chars.A.texture.source === dot.texture.source,
    width: () => label.width,
  };
}

async function phaser({ width, height, suffix, options, shared, indexed, version, renderer }) {
  const Phaser = await importPhaser(version);
  const { addFont, hotReload } = await import("/packrat/phaser.js");
  const scene = await new Promise((resolve) => {
    const config = { type: Phaser[renderer], width, height, backgroundColor: 0x202020, roundPixels: false, banner: false, audio: { noAudio: true } };
    const game = new Phaser.Game({
      ...config,
      scene: {
        preload() {
          if (indexed) return void this.load.setBaseURL("/project/dist").pack("index", "phaser.json");
          if (!shared) return void this.load.bitmapFont("body", `${folder}/atlas${suffix}.png`, `${folder}/body${suffix}.xml`);
          this.load.multiatlas("ui", `${folder}/atlas${suffix}.phaser.json`, folder);
          this.load.xml("body", `${folder}/body${suffix}.xml`);
        },
        create() {
          resolve(this);
        },
      },
    });
    hotReload(game, options);
  });
  if (shared) addFont(scene, "body", "ui");
  const label = scene.add.bitmapText(margin, margin, "body");
  const dot = shared && scene.add.image(width - 8, 0, "ui", "dot").setOrigin(0).setDisplaySize(8, 8);
  return {
    say: (words) => void label.setText(words),
    sharesTexture: () => label.frame.source === dot.frame.source,
    width: () => label.width,
  };
}

export async function start({ engine, suffix = "", ...setup }) {
  let calls = 0;
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const method of ["drawArrays", "drawElements"]) {
      const draw = prototype[method];
      prototype[method] = function (...args) {
        calls++;
        draw.apply(this, args);
      };
    }
  }
  const countDrawCalls = () => {
    calls = 0;
    window.probe.step();
    return calls;
  };
  return { ...(await { canvas, pixi, phaser }[engine]({ suffix, ...setup })), countDrawCalls };
}
