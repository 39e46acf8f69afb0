// A project with a hero, a server for its folder, and a tab that is known to have reloaded or not.
/* global addEventListener */
import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compose, picture } from "../../web/lib/art.js";
import { eventually, openPage, shows } from "../../web/lib/browser.js";
import { Project } from "../../web/lib/project.js";
import { webPage } from "./recipes.js";

export const viewport = { width: 160, height: 160 };
export const modules = fileURLToPath(new URL("../node_modules", import.meta.url));

/** Returns a frame of the hero. A wider margin is a smaller outline. */
export const sprite = (shade, options) => picture(20, 16, [shade, 255 - shade, 40], { margin: 4, ...options });

/** Returns the screen of a recipe that shows one frame. */
export const screenOf = (art) => compose(56, 48, [{ art, left: 16, top: 16 }]);

export function configure(project, settings = "") {
  project.replace("packrat.toml", `[[atlas]]\nname = "hero"\nroot = "art"\n${settings}\n`);
}

/** A lone frame is an animation only if its name has no number. */
const sourceOf = (frames, i) => (frames.length === 1 ? "art/run.png" : `art/run_${i}.png`);

/** Returns a project whose animation `run` has these frames, until the test ends. */
export function heroProject(t, settings, frames) {
  const project = new Project();
  t.after(() => project.close());
  configure(project, settings);
  frames.forEach((art, i) => project.write(sourceOf(frames, i), art));
  return project;
}

const types = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".png": "image/png" };

/** Serves a project's folder until the test ends. `before` may hold a request up, or return other bytes for it, or false for none. */
export async function serveFolder(t, project, { caching = "no-store", before } = {}) {
  symlinkSync(modules, join(project.dir, "node_modules"));
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
    const onDisk = await readFile(join(project.dir, path)).catch(() => undefined);
    const body = (await before?.(path, onDisk)) ?? onDisk;
    const headers = { "Content-Type": types[extname(path)] ?? "application/octet-stream" };
    headers["Cache-Control"] = path.startsWith("/node_modules/") ? "max-age=3600" : caching;
    response.writeHead(body ? 200 : 404, body ? headers : {}).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

function logEvents() {
  for (const event of ["update", "busy", "current"]) addEventListener(`packrat:${event}`, () => console.debug(`event: ${event}`));
  console.debug("event: load");
}

export class Tab {
  /** "load" for each start of the page, and the script's events. */
  events = [];
  reasons = [];
  #isBusy = false;

  static async open(t, browser) {
    const tab = new Tab();
    tab.page = await openPage(browser, viewport);
    t.after(() => tab.page.close());
    tab.page.on("console", (message) => {
      const [kind, text] = message.text().split(/: (.*)/);
      if (kind === "event" && text !== "update") tab.#isBusy = text === "busy";
      if (kind === "event" && text !== "busy") tab.events.push(text);
      if (kind === "packrat") tab.reasons.push(text);
    });
    await tab.page.addInitScript(logEvents);
    return tab;
  }

  get loads() {
    return this.events.filter((event) => event === "load").length;
  }

  /** Opens a game, and waits until it shows a frame and the script is content. */
  async start(url, art) {
    await this.page.goto(url);
    await this.shows(art);
    await this.page.evaluate(() => undefined); // whatever the page has logged so far arrives before this ends
    await this.settled("load");
  }

  shows(art) {
    return shows(this.page, screenOf(art));
  }

  /** Waits for one of some events, and until the script has nothing to do after the last of them. */
  settled(...causes) {
    return eventually(() => {
      const last = this.events.findLastIndex((event) => causes.includes(event));
      assert.ok(last >= 0 && !this.#isBusy && this.events.includes("current", last), [this.events, ...this.reasons, ...this.page.complaints].join("\n"));
    });
  }

  /** Makes an edit, waits for the screen to show a frame, and checks whether that came "in place" or by a "reload". */
  async takes(way, edit, art) {
    this.events = [];
    this.reasons = [];
    await edit();
    await this.settled(...(way === "reload" ? ["load"] : ["load", "update"]));
    await this.shows(art);
    assert.equal(this.loads, way === "reload" ? 1 : 0, `wanted: ${way}\n${this.reasons.join("\n")}`);
  }
}

/** Starts a game that has the script tag, in a project with a running daemon. */
export async function play(t, browser, game, { settings, frames = [sprite(0)], prepare, ...serving } = {}) {
  const project = heroProject(t, settings, frames);
  await prepare?.(project);
  await project.run("build");
  await project.serve();
  project.write("index.html", webPage(game, project.url));
  const url = `${await serveFolder(t, project, serving)}index.html`;
  const tab = await Tab.open(t, browser);
  const save = (art, i = 0) => project.replace(sourceOf(frames, i), art);
  return { project, tab, url, save };
}
