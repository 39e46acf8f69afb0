import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { difference } from "./art.js";

/** How long any one event is waited for, in milliseconds. */
const patience = Number(process.env.PATIENCE ?? 120_000);

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const path = process.env.CHROMIUM ?? names.flatMap((name) => folders.map((dir) => join(dir, name))).find(existsSync);
  if (!path) throw new Error("no chromium is on the PATH; install it, or set CHROMIUM to its path");
  return path;
}

const drawingFlags = {
  software: ["--disable-gpu", "--enable-unsafe-swiftshader"],
  softwareWebGPU: [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    ...["angle", "vulkan", "webgpu-adapter"].map((what) => `--use-${what}=swiftshader`),
  ],
  gpu: ["--enable-gpu"],
};

/** Starts headless Chromium, which draws in one of the ways above. */
export function launch(drawing = "software", ...flags) {
  const quiet = ["quic", "background-networking", "component-update", "sync"].map((what) => `--disable-${what}`);
  return chromium.launch({
    executablePath: findChromium(),
    timeout: patience,
    args: [...quiet, ...drawingFlags[drawing], ...flags, "--no-first-run", "--force-color-profile=srgb"],
  });
}

/** Opens a page that records its requests, and in `complaints` whatever a developer would see in red or yellow. */
export async function openPage(browser, viewport = { width: 320, height: 320 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(patience);
  page.complaints = [];
  page.requested = [];
  page.on("request", (request) => page.requested.push(request.url()));
  page.on("websocket", (socket) => page.requested.push(socket.url()));
  page.on("pageerror", (error) => page.complaints.push(error.stack));
  page.on("console", (message) => {
    // The browser's own notes on refused requests and software drawing are beyond a script's control.
    const own = /^Failed to load resource|^WebSocket connection to|GL Driver Message|willReadFrequently|^No available adapters/;
    if (["warning", "error"].includes(message.type()) && !own.test(message.text()))
      page.complaints.push(message.text());
  });
  return page;
}

/** Runs `check` until it no longer throws. */
export async function eventually(check) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}

/** Waits until the top left of the screen looks like the picture `want`. `draw` runs before each look. */
export function shows(page, want, draw, tolerance) {
  return eventually(async () => {
    await draw?.();
    const clip = { x: 0, y: 0, width: want.width, height: want.height };
    const wrong = difference(PNG.sync.read(await page.screenshot({ clip, caret: "initial" })), want, tolerance);
    if (wrong) throw new Error([wrong, ...page.complaints].join("\n"));
  });
}
