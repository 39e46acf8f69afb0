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

// src/live/requests.ts
function plainPath(url) {
  const path = url.replace(/[?#].*/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

// src/pixi/frame.ts
function pageRect({ x, y, width, height }, { resolution: k }) {
  return { x: x / k, y: y / k, width: width / k, height: height / k };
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
  const chosen = /* @__PURE__ */ new Map();
  const parser = {
    ...named(id),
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
      chosen.set(plainPath(folderOf(path) + meta.image), image);
      return { ...file, meta: { ...meta, image } };
    }
  };
  parsers.unshift(parser, fontParser(assets.loader, chosen));
}
function named(name) {
  return { id: name, name, extension: { type: "load-parser", priority: 2, name } };
}
function fontParser(loader, chosen) {
  const stock = () => loader.parsers.find((other) => other.test?.("font.fnt", { src: "font.fnt" }, loader));
  return {
    ...named(`${id}-font`),
    testParse: (text) => Promise.resolve(typeof text === "string" && /(^|<)info face=/.test(text) && stock() !== void 0),
    parse: async (text, asset) => {
      const folder = folderOf(asset?.src);
      const sheets = Object.entries(loader.promiseCache).filter(([url]) => folderOf(url) === folder && /\.json(\?|$)/.test(url));
      await Promise.allSettled(sheets.map(([, { promise }]) => promise));
      const shared = text.replace(/(?<= file=")[^"]+/g, (file) => chosen.get(plainPath(folder + file.replace(/^\.\//, ""))) ?? file);
      const font = await stock()?.parse?.(shared, asset, loader);
      const widest = Math.max(...font.pages.map(({ texture }) => texture.source.pixelWidth));
      if (widest !== Number(/ scaleW="?(\d+)/.exec(text)?.[1])) return font;
      for (const texture of Object.values(font.chars).flatMap((char) => char.texture ?? [])) {
        Object.assign(texture.frame, pageRect(texture.frame, texture.source));
        texture.updateUvs();
      }
      return font;
    }
  };
}
function folderOf(url = "") {
  return new URL(".", new URL(url, globalThis.location.href)).href;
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
