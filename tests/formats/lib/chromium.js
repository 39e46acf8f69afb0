// Headless Chromium, and a server for it on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { scratch } from "./project.js";

const types = {
  ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".json": "application/json", ".xml": "text/xml",
  ".png": "image/png", ".webp": "image/webp",
};
const folders = { projects: scratch, suite: path.dirname(import.meta.dirname) };

const server = http.createServer((request, response) => {
  if (request.url === "/") {
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" });
    response.end(`<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">`);
    return;
  }
  try {
    const [, folder, ...rest] = path.posix.normalize(decodeURIComponent(request.url.split("?")[0])).split("/");
    const data = fs.readFileSync(path.join(folders[folder], ...rest));
    response.writeHead(200, { "Content-Type": types[path.extname(rest.at(-1))] ?? "application/octet-stream" }).end(data);
  } catch {
    response.writeHead(404).end();
  }
});

let browser, page;

before(async () => {
  const searched = process.env.PATH.split(path.delimiter);
  const candidates = ["chromium-headless-shell", "chromium"].flatMap((name) => searched.map((dir) => path.join(dir, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(fs.existsSync);
  assert.ok(executablePath, "chromium is not on PATH; install it, or set CHROMIUM to its path");
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({
    executablePath,
    args: [
      "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
      "--disable-background-networking", "--disable-component-update", "--disable-sync",
    ],
  });
  page = await browser.newPage();
});

after(async () => {
  await browser?.close();
  server.close();
});

// Runs in the page.
function hideExtensions(pattern) {
  for (const { prototype } of [globalThis.WebGLRenderingContext, globalThis.WebGL2RenderingContext]) {
    const { getExtension } = prototype;
    prototype.getExtension = function (name) {
      return new RegExp(pattern).test(name) ? null : getExtension.call(this, name);
    };
  }
}

/**
 * Calls the default export of browser/`module` in a new document, and returns its result with a screenshot
 * and the names of the project's files that it fetched. With `hidden`, WebGL lacks the extensions that match it.
 * An exception, a failed request or a warning from the engine fails the test.
 */
export async function inPage(module, input) {
  const { width, height } = input.board;
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.setViewportSize({ width, height: Math.max(height, 1) });
  try {
    const complaints = [];
    const fetched = new Set();
    page.on("request", (request) => {
      if (request.url().includes("/projects/")) fetched.add(decodeURIComponent(path.posix.basename(request.url())));
    });
    if (input.hidden) await page.evaluate(hideExtensions, input.hidden);
    const crash = new Promise((_, reject) => page.on("pageerror", reject));
    page.on("console", (message) => {
      const fromDriver = /GL Driver Message|software WebGL|No available adapters/.test(message.text());
      if (["error", "warning"].includes(message.type()) && !fromDriver) complaints.push(`${message.text()} ${message.location().url}`);
    });
    const call = page.evaluate(async ([url, input]) => (await import(url)).default(input), [`/suite/browser/${module}`, input]);
    const result = await Promise.race([call, crash]);
    assert.deepEqual(complaints, []);
    return { ...result, fetched: [...fetched].sort(), png: input.board.cells.length > 0 ? await page.screenshot() : undefined };
  } finally {
    page.removeAllListeners("pageerror").removeAllListeners("console").removeAllListeners("request");
  }
}
