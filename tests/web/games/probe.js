// Starts a game and watches it from outside: what it draws in every frame, and what it allocates.
import { step, takeClock } from "./clock.js";

const bitmaps = [];
const canvases = [];
const textures = new Set();

export const probe = {
  /** The size, in pixels, of each picture sent to the GPU. */
  uploads: [],
  updates: 0,
  /** Each changed file that the game was told of. */
  files: [],
  frames: 0,
  /** How many frames drew the steady rectangle differently from the first. */
  torn: 0,
  /** For each watched point, its red values in the order they appeared. */
  reds: [],
  step,
  /** Milliseconds for which each blob is held back. */
  blobDelay: 0,
  /** Whether each picture that is asked of the daemon gets a 404. Asking for its status ends that. */
  losesPictures: false,

  /** Draws a frame, and returns its top left as RGBA in base 64. A screenshot would cost many times more. */
  look({ width, height }) {
    step();
    const ctx = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    ctx.drawImage(document.querySelector("canvas"), 0, 0);
    return btoa(Array.from(ctx.getImageData(0, 0, width, height).data, (byte) => String.fromCharCode(byte)).join(""));
  },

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

function spoilNetwork() {
  const { fetch } = window;
  window.fetch = async (url, init) => {
    if (probe.blobDelay > 0 && /\/blob\//.test(url)) await new Promise((resolve) => setTimeout(resolve, probe.blobDelay));
    if (/\/status/.test(url)) probe.losesPictures = false;
    const lost = probe.losesPictures && /\/blob\/.*\.png/.test(url);
    return fetch(lost ? new URL("/blob/lost.png", url) : url, init);
  };
  // A patch that comes with its message is neither late nor lost, so then it has to be fetched.
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", (event) => {
        const troubled = probe.losesPictures || probe.blobDelay > 0;
        if (troubled && typeof event.data !== "string") event.stopImmediatePropagation();
      });
    }
  };
}

/** As a tab is hidden, Firefox may wipe a WebGL canvas between two calls of one frame, unless it has to preserve it. */
function preserveCanvases() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, options) {
    return getContext.call(this, type, { ...options, preserveDrawingBuffer: true });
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

  const slowDown = takeClock();
  spoilNetwork();
  if (navigator.userAgent.includes("Firefox")) preserveCanvases();
  instrument();
  const options = { url, onUpdate: () => probe.updates++, onFile: (change) => probe.files.push(change) };
  window.probe = probe;
  window.game = await (await import(`./${game}.js`)).start({ ...setup, options, onFrame });
  slowDown();
  // A frame is drawn at each point where a reload waits, which is where half of one would show.
  for (const method of ["fetch", "createImageBitmap"]) spy(window, method, () => step());
}
