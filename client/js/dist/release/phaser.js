// src/live/requests.ts
function fileName(url) {
  return plainPath(url).replace(/.*\//, "");
}
function plainPath(url) {
  const path = url.replace(/[?#].*/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

// src/live/fonts.ts
function pageStem(page) {
  return plainPath(page).replace(/(@[\d.]+x(?:_\d+)?)?(\.[a-z0-9]+)+$/, "$1");
}
function pageFamily(page) {
  return pageStem(fileName(page)).replace(/_\d+$/, "");
}

// src/text.ts
var indexes = /* @__PURE__ */ new WeakMap();
function glyphsOf(font) {
  let glyphs = indexes.get(font);
  if (glyphs) return glyphs;
  glyphs = new Map(font.glyphs.map((glyph) => [glyph.id, { ...glyph, kerning: {} }]));
  for (const [first, second, amount] of font.kerning) {
    const glyph = glyphs.get(second);
    if (glyph) glyph.kerning[first] = amount;
  }
  indexes.set(font, glyphs);
  return glyphs;
}

// src/phaser/font.ts
function addFont(scene, key, atlas) {
  const { cache, textures } = scene.sys.game;
  const old = cache.bitmapFont.get(key);
  if (old?.texture === atlas) return;
  const xml = cache.xml.get(key) ?? cache.xml.get(`${key}.xml`);
  if (!xml) throw new Error(`the font "${key}" is not loaded; call load.xml with its key and its .xml file in preload`);
  const texture = textures.list[atlas];
  const file = xml.querySelector("page")?.getAttribute("file") ?? "";
  const page = texture?.source.length === 1 ? 0 : Number(/_(\d+)$/.exec(pageStem(file))?.[1] ?? 1) - 1;
  if (!texture?.source[page] || pageFamily(pageData(texture).image ?? "") !== pageFamily(file)) {
    throw new Error(`the font "${key}" lies on ${file}, which is no page of a loaded atlas "${atlas}"`);
  }
  const font = parse(xml);
  const entry = { data: { font: font.name, size: 0, lineHeight: 0, chars: {} }, texture: atlas, frame: null };
  fill(entry, font, texture, page);
  if (old?.texture === key) textures.remove(key);
  cache.bitmapFont.add(key, entry);
}
function pageData({ customData }) {
  return customData.image === void 0 ? customData.textures?.[0] ?? customData.meta ?? {} : customData;
}
function fill(entry, font, texture, page) {
  const frame = pageFrame(texture, page);
  const { width, height } = frame.source;
  const v = (y) => frame.v0 + (frame.v1 - frame.v0) * y / height;
  const chars = {};
  for (const { id, frame: r, offset, advance, kerning } of glyphsOf(font).values()) {
    const centre = { centerX: Math.floor(r.width / 2), centerY: Math.floor(r.height / 2) };
    const uvs = { u0: r.x / width, v0: v(r.y), u1: (r.x + r.width) / width, v1: v(r.y + r.height) };
    chars[id] = { ...r, ...centre, ...uvs, xOffset: offset.x, yOffset: offset.y, xAdvance: advance, kerning, data: {} };
  }
  Object.assign(entry.data, { size: font.size, lineHeight: font.lineHeight, chars });
  Object.assign(entry, { frame: frame.name, fromAtlas: true });
  return frame;
}
function pageFrame(texture, page) {
  const name = `__PAGE ${String(page)}`;
  const { width = 1, height = 1 } = texture.source[page] ?? {};
  const Frame = texture.frames.__BASE?.constructor;
  const frame = new Frame(texture, name, page, 0, 0, width, height);
  Object.defineProperty(texture.frames, name, { value: frame, configurable: true });
  return frame;
}
function parse(xml) {
  const each = (tag) => [...xml.querySelectorAll(tag)].map((element) => (name) => Number(element.getAttribute(name)));
  return {
    name: xml.querySelector("info")?.getAttribute("face") ?? "",
    size: each("info")[0]?.("size") ?? 0,
    lineHeight: each("common")[0]?.("lineHeight") ?? 0,
    glyphs: each("char").map((n) => ({
      id: n("id"),
      page: n("page"),
      frame: { x: n("x"), y: n("y"), width: n("width"), height: n("height") },
      offset: { x: n("xoffset"), y: n("yoffset") },
      advance: n("xadvance")
    })),
    kerning: each("kerning").map((n) => [n("first"), n("second"), n("amount")])
  };
}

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

// src/picture.ts
function shown(url) {
  return url.href.replace(/[?#].*/, "");
}
async function request(url, init) {
  const response = await fetch(url, init).catch((cause) => {
    throw new Error(`${shown(url)}: no answer; check that its server runs and allows this origin`, { cause });
  });
  if (!response.ok) throw new Error(`${shown(url)}: HTTP ${String(response.status)}; check the address`);
  return response;
}
async function fetchPicture(url, decoding, init) {
  return decodePicture(await (await request(url, init)).blob(), url, decoding);
}
async function decodePicture(blob, url, decoding) {
  const premultiplyAlpha = decoding === "raw" ? "none" : "premultiply";
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha }).catch((cause) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return decoding === "restore" ? restore(bitmap) : bitmap;
}
function restore(bitmap) {
  const canvas = toCanvas(bitmap);
  const image = context(canvas).getImageData(0, 0, canvas.width, canvas.height);
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    const alpha = data[i + 3] ?? 0;
    if (alpha === 0 || alpha === 255) continue;
    for (let c = i; c < i + 3; c++) data[c] = (data[c] ?? 0) * 255 / alpha;
  }
  context(canvas).putImageData(image, 0, 0);
  return canvas;
}
function createCanvas({ width, height }) {
  if (typeof document === "undefined") return new OffscreenCanvas(width, height);
  return Object.assign(document.createElement("canvas"), { width, height });
}
function context(canvas) {
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("the browser has no memory for another canvas; lower the atlas's max_size");
  return ctx;
}
function toCanvas(picture) {
  if ("getContext" in picture) return picture;
  const canvas = createCanvas(picture);
  context(canvas).drawImage(picture, 0, 0);
  picture.close();
  return canvas;
}

// src/phaser/ktx.ts
var signature = "\xABKTX 11\xBB\r\n\n";
var offsets = { internalFormat: 28, width: 36, height: 40, levels: 56, keysLength: 60, keys: 64 };
function parseKTX(buffer, file) {
  const damaged = () => new Error(`${file}: not a whole KTX 1 texture; run packrat build again`);
  const view = new DataView(buffer);
  const number = (at2) => {
    if (at2 + 4 > buffer.byteLength) throw damaged();
    return view.getUint32(at2, true);
  };
  const width = number(offsets.width);
  const height = number(offsets.height);
  if (String.fromCharCode(...new Uint8Array(buffer, 0, signature.length)) !== signature) throw damaged();
  const mipmaps = [];
  let at = offsets.keys + number(offsets.keysLength);
  for (let level = 0; level < Math.max(number(offsets.levels), 1); level++) {
    const size = { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
    const length = 16 * Math.ceil(size.width / 4) * Math.ceil(size.height / 4);
    if (number(at) !== length || at + 4 + length > buffer.byteLength) throw damaged();
    mipmaps.push({ ...size, data: new Uint8Array(buffer, at + 4, length) });
    at += 4 + length;
  }
  const internalFormat = number(offsets.internalFormat);
  return { compressed: true, format: "KTX", internalFormat, generateMipmap: false, width, height, mipmaps, topDown: true };
}

// src/phaser/gl.ts
function glTextureOf(game, { glTexture, image }) {
  const gl = game.renderer?.gl;
  if (!gl || !glTexture) return void 0;
  if ("webGLTexture" in glTexture) return glTexture;
  const whileBound = (action) => {
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
    gl.bindTexture(gl.TEXTURE_2D, glTexture);
    const result = action();
    gl.bindTexture(gl.TEXTURE_2D, bound);
    return result;
  };
  const parameters = [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER];
  const values = whileBound(() => parameters.map((name) => gl.getTexParameter(gl.TEXTURE_2D, name)));
  const [wrapS = 0, wrapT = 0, minFilter = 0, magFilter = 0] = values;
  return {
    webGLTexture: glTexture,
    pixels: image,
    flipY: false,
    pma: true,
    format: gl.RGBA,
    ...{ wrapS, wrapT, minFilter, magFilter },
    update(pixels, width, height, flipY, ...sampling) {
      whileBound(() => {
        parameters.forEach((name, i) => {
          gl.texParameteri(gl.TEXTURE_2D, name, sampling[i] ?? 0);
        });
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        if (usesMipmaps(gl, sampling[2])) gl.generateMipmap(gl.TEXTURE_2D);
      });
      Object.assign(glTexture, { width, height });
    }
  };
}
function usesMipmaps(gl, minFilter) {
  return minFilter !== gl.NEAREST && minFilter !== gl.LINEAR;
}

// src/phaser/sampling.ts
var filterModes = { linear: 0, nearest: 1 };
function applySampling(game, source, { filter, wrap, mipmaps }) {
  if (filter) source.setFilter(filterModes[filter]);
  if (!source.isPowerOf2 || !(wrap ?? mipmaps)) return;
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  if (!gl || !glTexture) return;
  const { width, height } = source;
  const { pixels, flipY, magFilter, format } = glTexture;
  const mode = (axis) => wrap?.includes(axis) ? gl.REPEAT : gl.CLAMP_TO_EDGE;
  const wraps = wrap ? [mode("x"), mode("y")] : [glTexture.wrapS, glTexture.wrapT];
  const mipmapFilter = magFilter === gl.NEAREST ? gl.NEAREST_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
  glTexture.update(pixels, width, height, flipY, ...wraps, mipmaps ? mipmapFilter : glTexture.minFilter, magFilter, format);
}

// src/intercept.ts
function intercept(owner, name, wrap) {
  const original = owner[name];
  let current = wrap(original);
  const forward = function(...args) {
    return current.apply(this, args);
  };
  owner[name] = forward;
  return () => {
    current = original;
    if (owner[name] === forward) owner[name] = original;
  };
}

// src/phaser/upright.ts
var mended = /* @__PURE__ */ new WeakSet();
function sampleFrame(game) {
  return game.textures.list.__DEFAULT?.get();
}
function isBottomUp(game) {
  return sampleFrame(game)?.v0 === 1;
}
function drawTopDownPagesUpright(game) {
  const shared = Object.getPrototypeOf(sampleFrame(game));
  if (!isBottomUp(game) || mended.has(shared)) return;
  mended.add(shared);
  intercept(shared, "updateUVs", (update) => {
    return function() {
      return turned(this, update.call(this));
    };
  });
  intercept(shared, "setCropUVs", (set) => {
    return function(...args) {
      return turned(this, set.apply(this, args));
    };
  });
}
function turned(frame, uvs) {
  const { topDown = false } = frame.source.source ?? {};
  return topDown ? Object.assign(uvs, { v0: 1 - uvs.v0, v1: 1 - uvs.v1 }) : uvs;
}

// src/phaser/loader.ts
function loadAtlas(scene, key, url) {
  const { load, sys } = scene;
  if (Object.hasOwn(sys.game.textures.list, key)) return;
  const takeOver = (_key, _type, _loader, file) => {
    file.onProcess = () => {
      addAtlas(sys.game, key, new URL(file.src, document.baseURI), file.xhrLoader.responseText).then(
        () => {
          file.onProcessComplete();
        },
        (error) => {
          console.error(error);
          file.onProcessError();
        }
      );
    };
  };
  load.on("addfile", takeOver);
  load.text(key, url);
  load.off("addfile", takeOver);
}
async function addAtlas(game, key, url, text) {
  const entries = parseEntries(text, shown(url));
  const beside = (file) => Object.assign(new URL(file, url), { search: url.search });
  const loadPage = (entry) => {
    const compressible = entry.premultiplied && !(entry.normalMap && isBottomUp(game));
    return loadBest(entry, compressible ? { gl: game.renderer?.gl } : {}, shown(url), async (file) => {
      if (isGPUTexture(file)) return parseKTX(await (await request(beside(file))).arrayBuffer(), shown(beside(file)));
      return entry.premultiplied ? fetchPicture(beside(file), "restore") : fetchImage(beside(file));
    });
  };
  const [pages, normalMaps] = await Promise.all([
    Promise.all(entries.map(loadPage)),
    Promise.all(entries.flatMap(({ normalMap }) => normalMap ? fetchImage(beside(normalMap)) : []))
  ]);
  if (pages.some((page) => "compressed" in page)) drawTopDownPagesUpright(game);
  const texture = game.textures.addAtlasJSONArray(key, pages, entries, normalMaps.length > 0 ? normalMaps : void 0);
  for (const source of [...texture?.source ?? [], ...texture?.dataSource ?? []]) applySampling(game, source, entries[0] ?? {});
}
function parseEntries(text, file) {
  const wrong = `${file}: not a Phaser atlas; list "phaser" in the atlas's formats and load its atlas.phaser.json`;
  let json;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(wrong, { cause });
  }
  if (!Array.isArray(json?.textures)) throw new Error(wrong);
  return json.textures;
}
async function fetchImage(url) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url.href });
  await image.decode().catch((cause) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return image;
}

// src/release/adapter.ts
function hotReload() {
  return { stop: () => void 0 };
}
export {
  addFont,
  hotReload,
  loadAtlas
};
