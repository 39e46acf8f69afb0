// Small games, one for each way in which a page's pixels can reach the screen. Each shows the first frame of `run` at 16, 16.
/* global addEventListener, createImageBitmap, document, Image, OffscreenCanvas, Path2D, requestAnimationFrame, Worker */
const atlas = await (await fetch("dist/hero/atlas.json")).json();
const page = `dist/hero/${atlas.pages[0].image}`;
const [{ frame, offset }] = atlas.frames;
const { x, y, width, height } = frame;
const [left, top] = [16 + offset.x, 16 + offset.y];

const blank = (w = 64, h = 64) => Object.assign(document.createElement("canvas"), { width: w, height: h });
const screen = (kind = "2d", options) => document.body.appendChild(blank()).getContext(kind, options);
const blob = async () => (await fetch(page)).blob();

async function image(src = page) {
  const picture = Object.assign(new Image(), { src });
  await picture.decode();
  return picture;
}

function loop(draw) {
  draw();
  requestAnimationFrame(() => loop(draw));
}

/** Shows a picture in each frame. It is the whole page, unless it is cut out already. */
function show(picture, from = frame, ctx = screen()) {
  loop(() => {
    ctx.clearRect(0, 0, 64, 64);
    ctx.drawImage(picture, from.x, from.y, width, height, left, top, width, height);
  });
}

const corner = { x: 0, y: 0 };

function cutOut(picture, canvas = blank(width, height)) {
  canvas.getContext("2d").drawImage(picture, x, y, width, height, 0, 0, width, height);
  return canvas;
}

function drawOver(ctx, picture) {
  ctx.fillStyle = "#202020";
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.drawImage(picture, x, y, width, height, left, top, width, height);
}

/** Shows the sprite in each frame, on what `paint` makes of the last one. It gets a picture of the background's colour. */
async function showOn(paint, ctx = screen(), afterwards = undefined) {
  const ground = blank(8, 8);
  Object.assign(ground.getContext("2d"), { fillStyle: "#202020" }).fillRect(0, 0, 8, 8);
  const [picture, background] = [await image(), await image(ground.toDataURL())];
  ctx.fillStyle = "#202020";
  loop(() => {
    ctx.save();
    paint(ctx, background);
    ctx.restore();
    ctx.drawImage(picture, x, y, width, height, left, top, width, height);
    afterwards?.();
  });
}

function fillGradient(ctx, lastColour) {
  ctx.fillStyle = ctx.createLinearGradient(0, 56, 0, 60);
  ctx.fillStyle.addColorStop(0, "#202020");
  ctx.fillStyle.addColorStop(1, lastColour);
  ctx.fillRect(0, 0, 64, 64);
}

function fillPath(ctx, ...rectangles) {
  ctx.beginPath();
  for (const rectangle of rectangles) ctx.rect(...rectangle);
  ctx.fill("evenodd");
}

/** Returns a function that draws a part of the bound texture at the sprite's place. */
function painter(gl) {
  const program = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, `attribute vec2 p; uniform vec4 from, to; varying vec2 uv;
      void main() { uv = from.xy + p * from.zw; gl_Position = vec4(((to.xy + p * to.zw) / 32. - 1.) * vec2(1, -1), 0, 1); }`],
    [gl.FRAGMENT_SHADER, `precision highp float; uniform sampler2D t; uniform float straight; varying vec2 uv;
      void main() { vec4 c = texture2D(t, uv); gl_FragColor = vec4(c.rgb * mix(1., c.a, straight), c.a); }`],
  ];
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 1, 0, 0, 1, 1, 1]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  return ({ size = atlas.pages[0], at = frame, flipped = false, straight = true, whole = false } = {}) => {
    const [v, dv] = [at.y / size.height, height / size.height];
    const from = [at.x / size.width, flipped ? 1 - v : v, width / size.width, flipped ? -dv : dv];
    gl.uniform4fv(gl.getUniformLocation(program, "from"), whole ? [0, 1, 1, -1] : from);
    gl.uniform4fv(gl.getUniformLocation(program, "to"), whole ? [0, 0, 64, 64] : [left, top, width, height]);
    gl.uniform1f(gl.getUniformLocation(program, "straight"), Number(straight));
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
}

function bindNew(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  return texture;
}

function upload(gl, picture) {
  const texture = bindNew(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  return texture;
}

/** Shows a texture in each frame. It is bound only once, so a binding that is not put back shows. */
function showTexture(gl, options) {
  const paint = painter(gl);
  loop(() => paint(options));
}

async function throughTarget(repeat) {
  const gl = screen("webgl");
  const paint = painter(gl);
  const [sheet, target, framebuffer] = [upload(gl, await image()), bindNew(gl), gl.createFramebuffer()];
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  repeat(() => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bindTexture(gl.TEXTURE_2D, sheet);
    paint();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindTexture(gl.TEXTURE_2D, target);
  });
  loop(() => paint({ whole: true, straight: false }));
}

export const inPlace = {
  "a background picture": () => showOn((ctx, background) => ctx.drawImage(background, 0, 0, 64, 64)),
  "a background of tiles": () => showOn((ctx, tile) => {
    for (let i = 0; i < 64; i++) ctx.drawImage(tile, 8 * (i % 8), 8 * Math.floor(i / 8));
  }),
  "a background pattern": () => showOn((ctx, tile) => Object.assign(ctx, { fillStyle: ctx.createPattern(tile, "repeat") }).fillRect(0, 0, 64, 64)),
  "a background gradient": () => showOn((ctx) => fillGradient(ctx, "navy")),
  "a background path": () => showOn((ctx) => fillPath(ctx, [0, 0, 64, 64])),
  "a background Path2D": () => showOn((ctx) => ctx.fill(new Path2D("M0 0H64V64H0Z"))),
  "a background in a back buffer": () => {
    const [back, front] = [blank().getContext("2d"), screen()];
    return showOn((ctx) => fillGradient(ctx, "navy"), back, () => front.drawImage(back.canvas, 0, 0));
  },
  "an object URL that is revoked": async () => {
    const url = URL.createObjectURL(await blob());
    show(await image(url));
    URL.revokeObjectURL(url);
  },
  "a bitmap that is cut out of a blob": async () => show(await createImageBitmap(await blob(), x, y, width, height), corner),
  "a hidden image in the document": async () => show(document.body.appendChild(Object.assign(await image(), { hidden: true }))),
  "a frame that is cut out once, offscreen": async () => show(cutOut(await image(), new OffscreenCanvas(width, height)), corner),
  "a screen that is drawn once, on nothing": async () => {
    screen().drawImage(await image(), x, y, width, height, left, top, width, height);
  },
  "a screen that is drawn on packrat:update": async () => {
    const [picture, ctx] = [await image(), screen()];
    drawOver(ctx, picture);
    addEventListener("packrat:update", () => drawOver(ctx, picture));
  },
  "a closed bitmap, flipped and straight, in WebGL": async () => {
    const gl = screen("webgl");
    const bitmap = await createImageBitmap(await blob(), { imageOrientation: "flipY", premultiplyAlpha: "none" });
    upload(gl, bitmap);
    bitmap.close();
    showTexture(gl, { flipped: true });
  },
  "a premultiplied part of a larger texture in WebGL 2": async () => {
    const [gl, picture] = [screen("webgl2"), await image()];
    bindNew(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 64, 64);
    const settings = [[gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 1], [gl.UNPACK_SKIP_PIXELS, x], [gl.UNPACK_SKIP_ROWS, y]];
    for (const [name, value] of settings) gl.pixelStorei(name, value);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 9, 5, width, height, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    for (const [name] of settings) gl.pixelStorei(name, 0);
    showTexture(gl, { size: { width: 64, height: 64 }, at: { x: 9, y: 5 }, straight: false });
  },
  "a mip level of a flipped canvas that is reused": async () => {
    const [gl, canvas] = [screen("webgl2"), blank(128, 128)];
    const ctx = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
    ctx.drawImage(await image(), x, y, width, height, 6, 10, 2 * width, 2 * height);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    upload(gl, canvas);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    ctx.fillRect(0, 0, 128, 128);
    showTexture(gl, { size: { width: 64, height: 64 }, at: { x: 3, y: 5 }, flipped: true });
  },
  "a context that is lost and restored after the save": async () => {
    const [gl, picture] = [screen("webgl"), await image()];
    const extension = gl.getExtension("WEBGL_lose_context");
    let paint;
    const prepare = () => (paint = upload(gl, picture) && painter(gl));
    prepare();
    addEventListener("packrat:update", () => extension.loseContext());
    gl.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      setTimeout(() => extension.restoreContext());
    });
    gl.canvas.addEventListener("webglcontextrestored", prepare);
    loop(() => gl.isContextLost() || paint());
  },
  "a render target that is drawn in each frame": () => throughTarget(loop),
};

export const byReload = {
  "a background picture that leaves a gap": () => showOn((ctx, background) => ctx.drawImage(background, 0, 0, 64, 63)),
  "a background gradient that fades out": () => showOn((ctx) => fillGradient(ctx, "transparent")),
  "a background path with a hole": () => showOn((ctx) => fillPath(ctx, [0, 0, 64, 64], [60, 60, 1, 1])),
  "a background that is clipped": () => showOn((ctx) => {
    ctx.clip(new Path2D("M0 0H64V60H0Z"));
    fillGradient(ctx, "navy");
  }),
  "a background that is baked with the sprite": async () => {
    const [layer, ctx] = [blank(), screen()];
    drawOver(layer.getContext("2d"), await image());
    loop(() => ctx.drawImage(layer, 0, 0));
  },
  "a screen that is drawn once, on a background": async () => drawOver(screen(), await image()),
  "a screen that is never cleared": async () => {
    const [picture, ctx] = [await image(), screen()];
    ctx.fillStyle = "#202020";
    ctx.fillRect(0, 0, 64, 64);
    ctx.drawImage(picture, x, y, width, height, left, top, width, height);
    loop(() => ctx.clearRect(60, 60, 4, 4));
  },
  "a layer that is baked on a background": async () => {
    const layer = blank();
    drawOver(layer.getContext("2d"), await image());
    show(layer, { x: left, y: top });
  },
  "a pattern": async () => {
    const ctx = screen();
    ctx.translate(left - x, top - y);
    ctx.fillStyle = ctx.createPattern(await image(), "no-repeat");
    loop(() => {
      ctx.clearRect(-64, -64, 192, 192);
      ctx.fillRect(x, y, width, height);
    });
  },
  "pixels that are read": async () => {
    const pixels = cutOut(await image()).getContext("2d").getImageData(0, 0, width, height);
    show(await createImageBitmap(pixels), corner);
  },
  "bytes that are read": async () => show(await createImageBitmap(new Blob([await (await fetch(page)).arrayBuffer()]))),
  "a data URL": async () => show(await image(cutOut(await image()).toDataURL()), corner),
  "a bitmap that is cloned": async () => show(structuredClone(await createImageBitmap(await blob()))),
  "a bitmap that is presented": async () => {
    const bitmap = await createImageBitmap(await blob(), x, y, width, height);
    const ctx = screen("bitmaprenderer");
    Object.assign(ctx.canvas, { width, height, style: `position: absolute; left: ${left}px; top: ${top}px` });
    ctx.transferFromImageBitmap(bitmap);
  },
  "a CSS background of an image that is loaded already": async () => {
    await image();
    const box = `position: absolute; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    document.body.appendChild(document.createElement("div")).style = `${box}; background: url(${page}) ${-x}px ${-y}px`;
  },
  "an image in the document": async () => {
    const box = `position: absolute; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    document.body.appendChild(await image()).style = `${box}; object-fit: none; object-position: ${-x}px ${-y}px`;
  },
  "a worker that loads the page": async () => {
    const code = `fetch("${new URL(page, document.URL)}").then((r) => r.blob()).then(createImageBitmap).then(postMessage)`;
    new Worker(URL.createObjectURL(new Blob([code]))).onmessage = ({ data }) => show(data);
  },
  "WebGL that is drawn once": async () => {
    const gl = screen("webgl");
    upload(gl, await image());
    painter(gl)();
  },
  "a render target that is drawn once": () => throughTarget((draw) => draw()),
};
