// Hot reload for any engine, with no line in the game. It must run before the game loads its art.
import { daemonAddress } from "../live/address.js";
import { watchCanvases } from "./canvas.js";
import { Follower } from "./follower.js";
import { scriptTag } from "./globals.js";
import { unhook } from "./hooks.js";
import { loads, watchLoads } from "./origins.js";
import { watchSources } from "./sources.js";
import { watchWebGL } from "./webgl.js";
import { watchWebGPU } from "./webgpu.js";
import { watchWorkers } from "./workers.js";

const started = Symbol.for("packrat.auto");
const adapter = Symbol.for("packrat.adapter");

function start(): void {
  Reflect.set(globalThis, started, true);
  for (const watch of [watchLoads, watchWorkers, watchSources, watchCanvases, watchWebGL, watchWebGPU]) watch();

  let follower: Follower | undefined;
  const standBack = () => {
    follower?.stop();
    unhook();
    loads.origins.clear();
  };
  const connect = () => {
    const given = scriptTag?.dataset.url;
    const address = daemonAddress(given);
    if (!address || adapter in globalThis) standBack();
    else follower = new Follower(given === undefined ? undefined : address.href);
  };
  addEventListener("packrat:adapter", standBack, { once: true });
  // Vite tells the address in a module, and those have run by then.
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", connect);
  else setTimeout(connect);
}

if (typeof document !== "undefined" && !(started in globalThis) && !(adapter in globalThis)) start();
