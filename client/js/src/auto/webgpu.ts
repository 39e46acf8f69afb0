// Follows pixels into WebGPU's textures, and from those through render passes.
import type { Size } from "../manifest.js";
import { sizeOf } from "./canvas.js";
import { after, around, prototypeOf } from "./hooks.js";
import { sourceOf } from "./sources.js";
import { escaped, surfaceOf, unmarked, type Surface } from "./surface.js";
import { Texture, type Repeat } from "./texture.js";
import { ensure } from "./weak.js";

/** By texture, and by each view of one. The texture of a canvas has the canvas's surface. */
const surfaces = new WeakMap<object, Surface>();
/** What a bind group, or a bundle of commands, reads. */
const inputs = new WeakMap<object, Set<Surface>>();
/** What a pass writes. */
const outputs = new WeakMap<object, Surface[]>();
/** The views that are only a part of their texture. */
const partial = new WeakSet<object>();

const surfaceIn = (holder: object) => ensure(surfaces, holder, () => new Texture());
const inputsOf = (holder: object) => ensure(inputs, holder, () => new Set<Surface>());

export function watchWebGPU(): void {
  watchUploads();
  watchPasses();
  after<GPUCanvasContext>(prototypeOf("GPUCanvasContext"), ["getCurrentTexture"], ({ canvas }, _, texture) => {
    if (surfaces.has(texture as GPUTexture)) return;
    surfaces.set(texture as GPUTexture, surfaceOf(canvas));
    surfaceOf(canvas).clear();
  });
  after<GPUTexture>(prototypeOf("GPUTexture"), ["createView"], (texture, _, view) => {
    surfaces.set(view as GPUTextureView, surfaceIn(texture));
    if (texture.mipLevelCount > 1 || texture.depthOrArrayLayers > 1) partial.add(view as GPUTextureView);
  });
  after<GPUTexture>(prototypeOf("GPUTexture"), ["destroy"], (texture) => {
    const surface = surfaces.get(texture);
    if (surface instanceof Texture) surface.clear();
  });
  const encoder = prototypeOf("GPUCommandEncoder");
  after(encoder, ["copyTextureToTexture"], (_, args) => {
    const [from, to] = args as [GPUTexelCopyTextureInfo, GPUTexelCopyTextureInfo];
    surfaceIn(to.texture).absorb(surfaceIn(from.texture).marks);
  });
  after(encoder, ["copyTextureToBuffer"], (_, [from]) => {
    escaped.absorb(surfaceIn((from as GPUTexelCopyTextureInfo).texture).marks);
  });
  const noteWrite = (to: unknown) => {
    surfaceIn((to as GPUTexelCopyTextureInfo).texture).absorb(unmarked);
  };
  after(encoder, ["copyBufferToTexture"], (_, [, to]) => {
    noteWrite(to);
  });
  after(prototypeOf("GPUQueue"), ["writeTexture"], (_, [to]) => {
    noteWrite(to);
  });
}

function watchPasses(): void {
  after(prototypeOf("GPUDevice"), ["createBindGroup"], (_, [descriptor], group) => {
    const { entries } = descriptor as GPUBindGroupDescriptor;
    inputs.set(group as GPUBindGroup, new Set([...entries].map(({ resource }) => surfaceIn(resource))));
  });
  after(prototypeOf("GPUCommandEncoder"), ["beginRenderPass"], (_, [descriptor], pass) => {
    const attachments = [...(descriptor as GPURenderPassDescriptor).colorAttachments];
    outputs.set(pass as GPURenderPassEncoder, attachments.flatMap((attachment) => (attachment ? begin(attachment) : [])));
  });
  const read = (pass: object, groups: Iterable<unknown>) => {
    // A compute pass may write its pixels to any buffer.
    const targets = outputs.get(pass) ?? [escaped];
    for (const group of groups) {
      for (const input of inputs.get(group as object) ?? []) for (const target of targets) target.absorb(input.marks);
    }
  };
  for (const name of ["GPURenderPassEncoder", "GPUComputePassEncoder"]) {
    after<object>(prototypeOf(name), ["setBindGroup"], (pass, [, group]) => {
      read(pass, [group]);
    });
  }
  after<object>(prototypeOf("GPURenderPassEncoder"), ["executeBundles"], (pass, [bundles]) => {
    read(pass, bundles as Iterable<unknown>);
  });
  const bundler = prototypeOf("GPURenderBundleEncoder");
  after<object>(bundler, ["setBindGroup"], (encoder, [, group]) => {
    for (const input of inputs.get(group as object) ?? []) inputsOf(encoder).add(input);
  });
  after<object>(bundler, ["finish"], (encoder, _, bundle) => inputs.set(bundle as object, inputsOf(encoder)));
}

/** Returns what a pass draws into by one attachment. */
function begin({ view, resolveTarget, loadOp }: GPURenderPassColorAttachment): Surface[] {
  const isWhole = (target: object) => !partial.has(target) && !(target instanceof GPUTexture && target.depthOrArrayLayers > 1);
  const drawn = surfaceIn(view);
  if (loadOp === "clear" && isWhole(view)) drawn.clear();
  drawn.absorb(unmarked);
  if (!resolveTarget) return [drawn];
  const resolved = surfaceIn(resolveTarget);
  if (isWhole(resolveTarget)) resolved.clear();
  resolved.absorb(drawn.marks);
  return [drawn, resolved];
}

/** WebGPU takes a point or an extent as a list or as an object. */
function numbers(value: unknown, names: string[]): (number | undefined)[] {
  const given = (value ?? {}) as Record<string, number | undefined> | Iterable<number>;
  return Symbol.iterator in given ? [...given] : names.map((name) => given[name]);
}

function watchUploads(): void {
  around<GPUQueue>(prototypeOf("GPUQueue"), ["copyExternalImageToTexture"], (_, args, call) => {
    const [from, to, extent] = args as [GPUCopyExternalImageSourceInfo, GPUCopyExternalImageDestInfo, unknown];
    const source = sourceOf(from.source);
    call(source.picture === from.source ? from : { source: source.picture, origin: from.origin, flipY: from.flipY }, to, extent);

    const [x = 0, y = 0, z = 0] = numbers(to.origin, ["x", "y", "z"]);
    const [width = 0, height = 1] = numbers(extent, ["width", "height"]);
    const texture = surfaceIn(to.texture);
    // Smaller levels are made from this one by the game, which will not do that again.
    if (!(texture instanceof Texture) || to.texture.mipLevelCount > 1 || z > 0) {
      texture.absorb(source.marks);
      return undefined;
    }
    // Engines reuse their descriptors.
    const { flipY } = from;
    const [left = 0, top = 0] = numbers(from.origin, ["x", "y"]);
    const target = { ...to, origin: [x, y] };
    const size: Size = sizeOf(source.picture);
    const part: Repeat["part"] = (picture, at) => {
      const origin = [x + at.x, y + (flipY ? height - at.y - at.height : at.y)];
      call({ source: picture, flipY }, { ...target, origin }, [at.width, at.height]);
    };
    texture.upload({ x, y, width, height }, source, () => ({
      size,
      whole: (picture) => call({ source: picture, origin: [left, top], flipY }, target, [width, height]),
      part: width === size.width && height === size.height ? part : undefined,
    }));
    return undefined;
  });
}
