// Starts a game and watches it from outside: what it draws in every frame, and what it allocates.
import { step, takeClock } from "./clock.js";

const bitmaps = [];
const canvases = [];
const textures = new Set();

export const probe = {
  /** The size, in pixels, of each picture sent to the GPU. */
  uploads: [],
  updates: 0,
  frames: 0,
  /** How many frames drew the steady rectangle differently from the first. */
  torn: 0,
  /** For each watched point, its red values in the order they appeared. */
  reds: [],
  step,

  /** Counts what still holds memory. Engines keep small canvases for themselves. */
  held: () => ({
    bitmaps: bitmaps.filter(({ width }) => width > 0).length,
    canvases: canvases.filter(({ width, height }) => width * height > 64 * 64).length,
    textures: textures.size,
  }),
};

function spy(owner, method, after) {
  const original = owner[method];
  owner[method] = function (...args) {
    const result = original.apply(this, args);
    after(result, args);
    return result;
  };
}

function instrument() {
  spy(window, "createImageBitmap", (promise) =>
    promise.then(
      (bitmap) => bitmaps.push(bitmap),
      () => {},
    ),
  );
  spy(document, "createElement", (element) => element instanceof HTMLCanvasElement && canvases.push(element));
  const uploaded = (source) => source?.width && probe.uploads.push(source.width * source.height);
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    spy(prototype, "createTexture", (texture) => textures.add(texture));
    spy(prototype, "deleteTexture", (_, [texture]) => textures.delete(texture));
    for (const method of ["texImage2D", "texSubImage2D"]) spy(prototype, method, (_, args) => uploaded(args.at(-1)));
  }
  if (window.GPUQueue)
    spy(window.GPUQueue.prototype, "copyExternalImageToTexture", (_, [{ source }]) => uploaded(source));
}

export async function start({ game, url, steady, points = [], ...setup }) {
  const copy = new OffscreenCanvas(setup.width, setup.height).getContext("2d", { willReadFrequently: true });
  let first;
  probe.reds = points.map(() => []);
  const onFrame = (canvas) => {
    probe.frames++;
    if (!steady) return;
    copy.drawImage(canvas, 0, 0);
    const pixels = copy.getImageData(...steady).data;
    first ??= pixels;
    if (pixels.some((value, i) => Math.abs(value - first[i]) > 2)) probe.torn++;
    points.forEach(({ x, y }, i) => {
      const [red] = copy.getImageData(x, y, 1, 1).data;
      if (probe.reds[i].at(-1) !== red) probe.reds[i].push(red);
    });
  };

  takeClock();
  instrument();
  const options = { url, onUpdate: () => probe.updates++ };
  window.probe = probe;
  window.game = await (await import(`./${game}.js`)).start({ ...setup, options, onFrame });
  // A frame is drawn at each point where a reload waits, which is where half of one would show.
  for (const method of ["fetch", "createImageBitmap"]) spy(window, method, () => step());
}
