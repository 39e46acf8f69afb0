import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { difference } from "./art.js";
import { findProgram } from "./programs.js";

/** How long any one event is waited for, in milliseconds. */
const patience = Number(process.env.PATIENCE ?? 120_000);

// The shell draws as the whole browser does, and spends no time on the toolbars of each window.
export const findChromium = () => findProgram("CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");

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
export function launch({ drawing = "software", flags = [], executablePath = findChromium() } = {}) {
  const quiet = ["quic", "background-networking", "component-update", "sync"].map((what) => `--disable-${what}`);
  return chromium.launch({
    executablePath,
    timeout: patience,
    args: [...quiet, ...drawingFlags[drawing], ...flags, "--no-first-run", "--force-color-profile=srgb"],
  });
}

function logUncaughtErrors() {
  addEventListener("error", ({ message }) => console.error(message));
  addEventListener("unhandledrejection", ({ reason }) => console.error(String(reason)));
}

/** Opens a page that records its requests, and in `complaints` whatever a developer would see in red or yellow. */
export async function openPage(browser, viewport = { width: 320, height: 320 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(patience);
  page.complaints = [];
  page.requested = [];
  page.on("request", (request) => page.requested.push(request.url()));
  page.on("websocket", (socket) => page.requested.push(socket.url()));
  // Firefox reports its own notes as a page's errors, so there the page tells of what it throws.
  if (page.evaluateOnNewDocument) await page.evaluateOnNewDocument(logUncaughtErrors);
  else page.on("pageerror", (error) => page.complaints.push(error.stack));
  page.on("console", (message) => {
    // The browser's own notes on refused requests and software drawing are beyond a script's control.
    const own = /^Failed to load resource|^WebSocket connection to|GL Driver Message|willReadFrequently|^No available adapters/;
    if (["warn", "warning", "error"].includes(message.type()) && !own.test(message.text()))
      page.complaints.push(message.text());
  });
  return page;
}

/** Keeps a page from getting the answers to some requests, as they were when it `asked`, until `release` is called. */
export async function holdAnswers(page, pattern) {
  const hold = {};
  const released = new Promise((resolve) => (hold.release = resolve));
  let onAsked;
  hold.asked = new Promise((resolve) => (onAsked = resolve));
  await page.route(pattern, async (route) => {
    const response = await route.fetch();
    onAsked();
    await released;
    await route.fulfill({ response });
  });
  return hold;
}

/** Runs `check` until it no longer throws. */
export async function eventually(check) {
  const began = Date.now();
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > began + patience) throw error;
    }
    // Looking costs time that the awaited work needs, so a long wait looks less often.
    await sleep(Math.min(25 + (Date.now() - began) / 8, 250));
  }
}

/** Waits until the top left of the screen looks like the picture `want`. */
export function shows(page, want) {
  return eventually(async () => {
    const clip = { x: 0, y: 0, width: want.width, height: want.height };
    // A screenshot that meets a reload may never come, and must leave time for another.
    const shot = await page.screenshot({ clip, caret: "initial", timeout: patience / 24 });
    const wrong = difference(PNG.sync.read(shot), want);
    if (wrong) throw new Error([wrong, ...page.complaints].join("\n"));
  });
}
