// Decodes GPU textures on the graphics card, so that they show as a game would draw them.
import { context, createCanvas, request, type Canvas } from "../src/picture.js";

const formats: Partial<Record<string, { extension: string; internalFormat: number }>> = {
  bc7: { extension: "EXT_texture_compression_bptc", internalFormat: 0x8e8c },
  astc: { extension: "WEBGL_compressed_texture_astc", internalFormat: 0x93b0 },
};

const vertexShader = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
const fragmentShader = `#version 300 es
precision highp float;
uniform highp sampler2D page;
uniform bool premultiplied;
out vec4 colour;
void main() {
  colour = texelFetch(page, ivec2(gl_FragCoord.xy), 0);
  if (premultiplied && colour.a > 0.0) colour.rgb /= colour.a;
}`;

const ktx2 = { width: 20, height: 24, firstLevelOffset: 80, firstLevelLength: 88 };

function largestLevel(buffer: ArrayBuffer): { width: number; height: number; data: Uint8Array } {
  const number = (at: number) => new DataView(buffer).getUint32(at, true);
  const data = new Uint8Array(buffer, number(ktx2.firstLevelOffset), number(ktx2.firstLevelLength));
  return { width: number(ktx2.width), height: number(ktx2.height), data };
}

function useShaders(gl: WebGL2RenderingContext, premultiplied: boolean): void {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]] as const) {
    const shader = gl.createShader(kind);
    if (!shader) throw new Error("the browser has lost its graphics card; try again");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "premultiplied"), Number(premultiplied));
}

/** Returns the pixels of a page in a KTX 1 or KTX 2 file. */
export async function fetchTexture(url: URL, encoding: string, premultiplied: boolean): Promise<Canvas> {
  // With ?plain, the daemon sends any container as KTX 2 without supercompression.
  const plain = new URL(url);
  plain.searchParams.set("plain", "");
  const { width, height, data } = largestLevel(await (await request(plain)).arrayBuffer());
  const format = formats[encoding];
  const gl = Object.assign(document.createElement("canvas"), { width, height }).getContext("webgl2", { antialias: false });
  try {
    if (!format || !gl?.getExtension(format.extension)) {
      throw new Error(`this device cannot draw ${encoding}; phones and Apple's chips draw astc, and desktops bc7`);
    }
    useShaders(gl, premultiplied);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format.internalFormat, width, height, 0, data);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const image = new ImageData(width, height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
    if (gl.getError() !== gl.NO_ERROR || gl.drawingBufferWidth !== width || gl.drawingBufferHeight !== height) {
      throw new Error("this device cannot draw so large a texture; lower the atlas's max_size");
    }
    const canvas = createCanvas(image);
    context(canvas).putImageData(image, 0, 0);
    return canvas;
  } finally {
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
