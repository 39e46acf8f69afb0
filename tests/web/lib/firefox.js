// Playwright asks for more than Firefox ESR has, so Puppeteer drives it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";
import { findProgram } from "./programs.js";

const extraPrefsFirefox = {
  // Each game is a tab, and only one of them can be in front.
  "dom.min_background_timeout_value": 4,
  "dom.timeout.enable_budget_timer_throttling": false,
  // A process for each tab, and one to spare, take longer to start than the tests take to run.
  "dom.ipc.processCount": 1,
  "dom.ipc.processPrelaunch.enabled": false,
  // Firefox does not trust a driver that draws in software.
  "webgl.force-enabled": true,
};

/** Starts Firefox. It has no WebGL when it is headless, so with `webGL` it gets a display of its own. */
export async function launchFirefox({ webGL = false } = {}) {
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  const options = { browser: "firefox", executablePath, extraPrefsFirefox, timeout: 0 };
  if (!webGL) return puppeteer.launch(options);

  const flags = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"];
  const display = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => display.kill());
  const [number] = await once(createInterface({ input: display.stdout }), "line");
  display.stdout.destroy();
  display.unref();
  return puppeteer.launch({ ...options, headless: false, env: { ...process.env, DISPLAY: `:${number}`, WAYLAND_DISPLAY: "" } });
}
