// Shows one frame, and reports when its middle is drawn in a new colour.
const size = 128;

const games = {
  async canvas(manifest, key, options, onFrame) {
    const { hotReload, loadAtlas } = await import("/packrat/packrat.js");
    const canvas = document.body.appendChild(
      Object.assign(document.createElement("canvas"), { width: size, height: size }),
    );
    const ctx = canvas.getContext("2d");
    const atlas = await loadAtlas(manifest);
    hotReload({ [options.atlas]: atlas }, options);
    requestAnimationFrame(function draw() {
      const { source, pivot = { x: 0, y: 0 } } = atlas.frame(key);
      ctx.clearRect(0, 0, size, size);
      atlas.draw(ctx, key, size / 2 + (pivot.x - 0.5) * source.width, size / 2 + (pivot.y - 0.5) * source.height);
      onFrame(canvas);
      requestAnimationFrame(draw);
    });
    return "2D canvas";
  },

  async PixiJS(sheetURL, key, options, onFrame) {
    const PIXI = await import("/engines/pixi.js/dist/pixi.min.mjs");
    const { hotReload } = await import("/packrat/pixi.js");
    const app = new PIXI.Application();
    await app.init({ width: size, height: size, preference: "webgl" });
    document.body.append(app.canvas);
    const sheet = await PIXI.Assets.load(sheetURL);
    app.stage.addChild(new PIXI.Sprite({ texture: PIXI.Texture.from(key), anchor: 0.5, x: size / 2, y: size / 2 }));
    app.ticker.add(() => onFrame(app.canvas), undefined, PIXI.UPDATE_PRIORITY.UTILITY);
    hotReload(app, PIXI.Assets, { ...options, sheets: { [options.atlas]: sheet } });
    const { gl } = app.renderer;
    return `WebGL, ${gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL)}`;
  },
};

/** Resolves with the renderer's name once the game follows the daemon. */
export async function start({ game, file, key, atlas, url }) {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  let waiting;
  const onFrame = (canvas) => {
    if (!waiting) return;
    pixel.drawImage(canvas, size / 2, size / 2, 1, 1, 0, 0, 1, 1);
    if (pixel.getImageData(0, 0, 1, 1).data[0] !== waiting.red) return;
    waiting.resolve(Date.now());
    waiting = undefined;
  };
  window.expectRed = (red) => {
    window.drawn = new Promise((resolve, reject) => {
      waiting = { red, resolve };
      setTimeout(() => reject(new Error("the saved colour did not appear")), 30_000);
    });
  };

  let onUpdate;
  const following = new Promise((resolve) => (onUpdate = resolve));
  const renderer = await games[game](file, key, { url, atlas, onUpdate }, onFrame);
  await following;
  return renderer;
}
