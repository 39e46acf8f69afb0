// src/encodings.ts
var gpuEncodings = /* @__PURE__ */ new Map([
  ["bc7", { webGL: "EXT_texture_compression_bptc", webGPU: "texture-compression-bc" }],
  ["astc", { webGL: "WEBGL_compressed_texture_astc", webGPU: "texture-compression-astc" }]
]);
function isGPUTexture(file) {
  return /\.ktx2?$/.test(file);
}
async function loadBest({ image, images = {} }, device, where, load) {
  const preferred = Object.entries(images).filter(([, file]) => file !== image);
  const fallbackEncoding = /\.(\w+)\.ktx2?$/.exec(image)?.[1] ?? "";
  const files = [...preferred, [fallbackEncoding, image]].flatMap(
    ([encoding, file]) => canDraw(device, encoding, file) ? file : []
  );
  const last = files.pop();
  if (last === void 0) {
    throw new Error(`${where}: ${image} cannot be drawn here; end the atlas's image list with "png8" or "png" to fall back on`);
  }
  for (const file of files) {
    try {
      return await load(file);
    } catch {
      continue;
    }
  }
  return load(last);
}
function canDraw({ gl, features }, encoding, file) {
  if (!isGPUTexture(file)) return true;
  const needs = gpuEncodings.get(encoding);
  if (!needs || file.endsWith(".ktx2")) return false;
  return Boolean(gl?.getExtension(needs.webGL) ?? features?.has(needs.webGPU));
}

// src/pixi/sampling.ts
function samplingOptions({ filter, wrap, mipmaps }) {
  const mode = (axis) => wrap?.includes(axis) ? "repeat" : "clamp-to-edge";
  return {
    ...filter && { scaleMode: filter },
    ...wrap && { addressModeU: mode("x"), addressModeV: mode("y") },
    ...mipmaps && { autoGenerateMipmaps: true }
  };
}

// src/pixi/loader.ts
var id = "packrat";
function configureAssets(app, assets) {
  const { parsers } = assets.loader;
  if (parsers.some((parser2) => parser2.id === id)) return;
  const parser = {
    id,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- earlier versions of PixiJS 8 know a parser only by its name
    name: id,
    // A high priority keeps it before the parser of sheets, which then finds the page loaded.
    extension: { type: "load-parser", priority: 2, name: id },
    testParse: (file, asset) => {
      const hasOwnPage = asset?.data?.texture !== void 0 || asset?.data?.imageFilename !== void 0;
      return Promise.resolve(file?.meta?.app === "packrat" && !hasOwnPage);
    },
    parse: async (file, asset) => {
      const { meta } = file;
      const [path = "", query] = (asset?.src ?? "").split("?");
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      const readsKTX = parsers.some((other) => other.test?.("page.ktx", { src: "page.ktx" }, assets.loader));
      const options = {
        ...samplingOptions(meta),
        ...meta.premultiplied && { alphaMode: "premultiplied-alpha" },
        ...asset?.data?.textureOptions
      };
      const image = await loadBest(meta, readsKTX ? deviceOf(app.renderer) : {}, path, async (name) => {
        const load = isGPUTexture(name) ? loadCompressed : loadImage;
        await load(assets.loader, folder + name + (query ? `?${query}` : ""), options);
        return name;
      });
      return { ...file, meta: { ...meta, image } };
    }
  };
  parsers.unshift(parser);
}
function deviceOf(renderer) {
  if ("gl" in renderer) return { gl: renderer.gl };
  return "gpu" in renderer ? { features: renderer.gpu.device.features } : {};
}
async function loadImage(loader, src, data) {
  return loader.load({ src, data }, { strategy: "throw" });
}
async function loadCompressed(loader, src, options) {
  const texture = await loadImage(loader, src, { resolution: 1 });
  const { source } = texture;
  const { alphaMode, scaleMode, addressMode, addressModeU = addressMode, addressModeV = addressMode } = options;
  if (alphaMode === "premultiplied-alpha") source.alphaMode = alphaMode;
  if (scaleMode) source.style.scaleMode = scaleMode;
  if (addressModeU) source.style.addressModeU = addressModeU;
  if (addressModeV) source.style.addressModeV = addressModeV;
  source.style.update();
  return texture;
}

// src/release/adapter.ts
function hotReload() {
  return { stop: () => void 0 };
}
export {
  configureAssets,
  hotReload
};
