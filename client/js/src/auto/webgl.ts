// Follows pixels into WebGL's textures, and from those to whatever is drawn while they are bound.
import type { Rect, Size } from "../manifest.js";
import { contains } from "./boxes.js";
import { sizeOf } from "./canvas.js";
import { after, around, prototypeOf } from "./hooks.js";
import { sourceOf } from "./sources.js";
import { escaped, surfaceOf, unmarked, type Surface } from "./surface.js";
import { Texture, type Repeat } from "./texture.js";
import { ensure } from "./weak.js";

type GL = WebGL2RenderingContext;

const TEXTURE_2D = 0x0de1;
const TEXTURE_CUBE_MAP = 0x8513;
const TEXTURE0 = 0x84c0;
const COLOR_ATTACHMENT0 = 0x8ce0;
const READ_FRAMEBUFFER = 0x8ca8;
const DRAW_FRAMEBUFFER = 0x8ca9;

/** The bindings of a context. Asking WebGL for them at each draw would be too slow. */
class State {
  unit = TEXTURE0;
  /** By unit and target. */
  readonly bound = new Map<number, WebGLTexture>();
  drawing: WebGLFramebuffer | null = null;
  reading: WebGLFramebuffer | null = null;
  /** Whether the game is in the middle of a frame. */
  inFrame = false;

  slot(target: number): number {
    const isFace = target > TEXTURE_CUBE_MAP && target <= TEXTURE_CUBE_MAP + 7;
    return this.unit * 0x10000 + (isFace ? TEXTURE_CUBE_MAP : target);
  }
}

const states = new WeakMap<GL, State>();
const extensions = new WeakMap<object, GL>();
/** Those of renderbuffers too. */
const textures = new WeakMap<object, Texture>();
const attachments = new WeakMap<WebGLFramebuffer, Map<number, Texture>>();
const mipmapped = new WeakSet<WebGLTexture>();
/** The size of each plain texture and renderbuffer. A clear or a blit need not reach all of one that is not here. */
const sizes = new WeakMap<Surface, Size>();
const watchedExtensions = new WeakSet<object>();
let repeating = false;

const stateOf = (gl: GL) => ensure(states, gl, () => new State());
const textureOf = (handle: object) => ensure(textures, handle, () => new Texture());

function boundTo(gl: GL, target: unknown): WebGLTexture | undefined {
  const state = stateOf(gl);
  return state.bound.get(state.slot(target as number));
}

export function watchWebGL(): void {
  for (const name of ["WebGLRenderingContext", "WebGL2RenderingContext"]) {
    const prototype = prototypeOf(name);
    watchBindings(prototype);
    watchUploads(prototype);
    watchDraws(prototype);
    watchCopies(prototype);
  }
}

function watchBindings(prototype: object | undefined): void {
  after<GL>(prototype, ["activeTexture"], (gl, [unit]) => (stateOf(gl).unit = unit as number));
  after<GL>(prototype, ["bindTexture"], (gl, [target, handle]) => {
    const state = stateOf(gl);
    if (handle) state.bound.set(state.slot(target as number), handle);
    else state.bound.delete(state.slot(target as number));
  });
  after<GL>(prototype, ["deleteTexture"], (_, [handle]) => textures.get(handle as object)?.clear());
  after<GL>(prototype, ["generateMipmap"], (gl, [target]) => {
    const handle = boundTo(gl, target);
    if (handle) mipmapped.add(handle);
  });
  after<GL>(prototype, ["bindFramebuffer"], (gl, [target, given]) => {
    const framebuffer = given ?? null;
    if (target !== READ_FRAMEBUFFER) stateOf(gl).drawing = framebuffer;
    if (target !== DRAW_FRAMEBUFFER) stateOf(gl).reading = framebuffer;
  });
  after<GL>(prototype, ["deleteFramebuffer"], (gl, [framebuffer]) => {
    const state = stateOf(gl);
    for (const use of ["drawing", "reading"] as const) if (state[use] === framebuffer) state[use] = null;
  });
  after<GL>(prototype, ["framebufferTexture2D", "framebufferRenderbuffer"], (gl, [target, point, , handle, level]) => {
    attach(gl, target, point as number, handle);
    // Clearing a smaller level leaves the others.
    if (handle && level) sizes.delete(textureOf(handle));
  });
  after<GL>(prototype, ["framebufferTextureLayer"], (gl, [target, point, handle]) => {
    attach(gl, target, point as number, handle);
  });
}

function attach(gl: GL, target: unknown, point: number, handle: unknown): void {
  const framebuffer = stateOf(gl)[target === READ_FRAMEBUFFER ? "reading" : "drawing"];
  if (!framebuffer) return;
  const attached = ensure(attachments, framebuffer, () => new Map<number, Texture>());
  if (handle) attached.set(point, textureOf(handle));
  else attached.delete(point);
}

/** Returns the colour buffers of a framebuffer, or the canvas. */
function buffersOf(gl: GL, framebuffer: WebGLFramebuffer | null): Surface[] {
  if (!framebuffer) return [surfaceOf(gl.canvas)];
  const attached = [...(attachments.get(framebuffer) ?? [])];
  return attached.flatMap(([point, texture]) => (point >= COLOR_ATTACHMENT0 && point < COLOR_ATTACHMENT0 + 16 ? texture : []));
}

/** Returns what is drawn into. Unless the game asked otherwise, a canvas is blank at the start of each frame. */
function targetsOf(gl: GL): Surface[] {
  const state = stateOf(gl);
  if (!state.drawing && !state.inFrame) {
    state.inFrame = true;
    // Nothing is cleared before the browser has shown it.
    requestAnimationFrame(() => setTimeout(() => (state.inFrame = false)));
    const isShown = "isConnected" in gl.canvas && gl.canvas.isConnected;
    if (isShown && gl.getContextAttributes()?.preserveDrawingBuffer === false) surfaceOf(gl.canvas).clear();
  }
  return buffersOf(gl, state.drawing);
}

function noteDraw(gl: GL): void {
  const targets = targetsOf(gl);
  for (const target of targets) target.absorb(unmarked);
  for (const handle of stateOf(gl).bound.values()) {
    const texture = textures.get(handle);
    if (!texture?.marks.size) continue;
    for (const target of targets) if (target !== texture) target.absorb(texture.marks);
  }
}

function watchDraws(prototype: object | undefined): void {
  after(prototype, ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "drawRangeElements"], noteDraw);
  after<GL>(prototype, ["getExtension"], (gl, _, extension) => {
    if (typeof extension !== "object" || extension === null) return;
    extensions.set(extension, gl);
    watchExtension(Object.getPrototypeOf(extension) as object);
  });
  after<GL>(prototype, ["clear"], (gl, [mask]) => {
    if ((mask as number) & gl.COLOR_BUFFER_BIT) noteClear(gl);
  });
  after<GL>(prototype, ["clearBufferfv", "clearBufferiv", "clearBufferuiv"], (gl, [buffer]) => {
    if (buffer === gl.COLOR) noteClear(gl);
  });
}

/** Instanced and multiple draws are methods of extensions, whose classes have no global names. */
function watchExtension(prototype: object): void {
  if (watchedExtensions.has(prototype)) return;
  watchedExtensions.add(prototype);
  const draws = Object.getOwnPropertyNames(prototype).filter((name) => /^(draw|multiDraw)(Arrays|Elements)/.test(name));
  after<object>(prototype, draws, (extension) => {
    const gl = extensions.get(extension);
    if (gl) noteDraw(gl);
  });
}

function noteClear(gl: GL): void {
  const [target, ...others] = targetsOf(gl);
  if (!target?.marks.size) return;
  const isWhole = others.length === 0 && (gl.getParameter(gl.COLOR_WRITEMASK) as boolean[]).slice(0, 3).every(Boolean);
  if (isWhole && reachesAll(gl, target)) target.clear();
  else target.absorb(unmarked);
}

/** Reports whether the scissor, and `box` if there is one, take in all of what is drawn into. */
function reachesAll(gl: GL, target: Surface, box?: Rect): boolean {
  const size = stateOf(gl).drawing ? sizes.get(target) : { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight };
  if (!size) return false;
  const whole = { x: 0, y: 0, ...size };
  if (box && !contains(box, whole)) return false;
  if (!gl.isEnabled(gl.SCISSOR_TEST)) return true;
  const [x = 0, y = 0, width = 0, height = 0] = gl.getParameter(gl.SCISSOR_BOX) as Int32Array;
  return contains({ x, y, width, height }, whole);
}

function watchCopies(prototype: object | undefined): void {
  const copy = (gl: GL, targets: Surface[]) => {
    for (const source of buffersOf(gl, stateOf(gl).reading)) for (const target of targets) target.absorb(source.marks);
  };
  after<GL>(prototype, ["readPixels"], (gl) => {
    copy(gl, [escaped]);
  });
  after<GL>(prototype, ["copyTexImage2D", "copyTexSubImage2D", "copyTexSubImage3D"], (gl, [target]) => {
    const handle = boundTo(gl, target);
    if (handle) copy(gl, [textureOf(handle)]);
  });
  after<GL>(prototype, ["blitFramebuffer"], (gl, args) => {
    const [x = 0, y = 0, right = 0, top = 0, mask = 0] = args.slice(4) as number[];
    if (!(mask & gl.COLOR_BUFFER_BIT)) return;
    const targets = targetsOf(gl);
    const box = { x, y, width: right - x, height: top - y };
    if (targets[0] && targets.length === 1 && reachesAll(gl, targets[0], box)) targets[0].clear();
    copy(gl, targets);
  });
  after<GL>(prototype, ["renderbufferStorage", "renderbufferStorageMultisample"], (gl, args) => {
    const handle = gl.getParameter(gl.RENDERBUFFER_BINDING) as WebGLRenderbuffer | null;
    const [width = 0, height = 0] = args.slice(-2) as number[];
    if (handle) allocate(handle, { width, height });
  });
}

function allocate(handle: object, size: Size): void {
  textureOf(handle).clear();
  sizes.set(textureOf(handle), size);
}

function isPicture(value: unknown): boolean {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
}

function watchUploads(prototype: object | undefined): void {
  for (const method of ["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"]) {
    around<GL>(prototype, [method], (gl, args, call) => {
      if (repeating) return call(...args);
      const source = isPicture(args.at(-1)) ? sourceOf(args.at(-1)) : undefined;
      call(...(source ? args.with(-1, source.picture) : args));
      const [target, level] = args;
      const handle = boundTo(gl, target);
      if (!handle) return undefined;
      const texture = textureOf(handle);
      if (target !== TEXTURE_2D || level !== 0) {
        texture.absorb(source?.marks ?? unmarked);
        return undefined;
      }
      const call2D = parseUpload(method, args as number[], sizeOf(source?.picture ?? {}));
      if (method === "texImage2D") allocate(handle, { width: call2D.box.width, height: call2D.box.height });
      texture.upload(call2D.box, source, () => repeatOf(gl, handle, call2D));
      return undefined;
    });
  }
  after<GL>(prototype, ["texStorage2D"], (gl, [target, , , width, height]) => {
    const handle = target === TEXTURE_2D && boundTo(gl, target);
    if (handle) allocate(handle, { width, height } as Size);
  });
  after<GL>(prototype, ["compressedTexImage2D", "compressedTexSubImage2D"], (gl, [target]) => {
    const handle = boundTo(gl, target);
    if (handle) textureOf(handle).absorb(unmarked);
  });
}

/** The arguments of `texImage2D` or `texSubImage2D`, whichever of their forms was used. */
interface Upload {
  box: Rect;
  format: number;
  type: number;
  /** That of the picture. */
  size: Size;
  /** Whether the call gave a size, as only WebGL 2 allows for a picture. */
  isSized: boolean;
}

function parseUpload(method: string, args: number[], size: Size): Upload {
  const isSized = args.length >= 9;
  const isPart = method === "texSubImage2D";
  const [x = 0, y = 0] = isPart ? args.slice(2) : [];
  const [width = 0, height = 0] = isSized ? args.slice(isPart ? 4 : 3) : [size.width, size.height];
  const [format = 0, type = 0] = args.slice(isSized ? 6 : -3);
  return { box: { x, y, width, height }, format, type, size, isSized };
}

/** Returns the settings that decide how a picture is uploaded. */
function unpacking(gl: GL): Map<number, number> {
  const names: (number | undefined)[] = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_COLORSPACE_CONVERSION_WEBGL];
  names.push(gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS);
  return new Map(names.flatMap((name) => (name === undefined ? [] : [[name, Number(gl.getParameter(name))] as const])));
}

function repeatOf(gl: GL, handle: WebGLTexture, { box, format, type, size, isSized }: Upload): Repeat {
  const settings = unpacking(gl);
  const send = (upload: () => void) => {
    withTexture(gl, handle, settings, upload);
  };
  const part: Repeat["part"] = (picture, at) => {
    const y = settings.get(gl.UNPACK_FLIP_Y_WEBGL) ? size.height - at.y - at.height : at.y;
    send(() => {
      gl.texSubImage2D(TEXTURE_2D, 0, box.x + at.x, box.y + y, format, type, picture);
    });
  };
  return {
    size,
    whole(picture) {
      send(() => {
        if (isSized) gl.texSubImage2D(TEXTURE_2D, 0, box.x, box.y, box.width, box.height, format, type, picture);
        else gl.texSubImage2D(TEXTURE_2D, 0, box.x, box.y, format, type, picture);
      });
    },
    part: box.width === size.width && box.height === size.height ? part : undefined,
  };
}

/** Runs an upload into a texture. Engines cache WebGL's state, so all of it is put back. */
function withTexture(gl: GL, handle: WebGLTexture, settings: Map<number, number>, upload: () => void): void {
  // The texture of a lost context is gone. The game uploads its pictures again, and so their stand-ins.
  if (!gl.isTexture(handle)) return;
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null;
  const buffer = "PIXEL_UNPACK_BUFFER" in gl && (gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING) as WebGLBuffer | null);
  const before = unpacking(gl);
  const store = (values: Map<number, number>) => {
    for (const [name, value] of values) gl.pixelStorei(name, value);
  };
  repeating = true;
  try {
    if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    gl.bindTexture(TEXTURE_2D, handle);
    store(settings);
    upload();
    if (mipmapped.has(handle)) gl.generateMipmap(TEXTURE_2D);
  } finally {
    store(before);
    gl.bindTexture(TEXTURE_2D, bound);
    if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    repeating = false;
  }
}
