import { fileURLToPath } from "node:url";
import packrat from "@packrat/client/vite";
import { defineConfig, type Plugin } from "vite";

// setup.js compiles this. With packrat from npm or on the PATH, a game needs only `packrat()`.
const compiled = fileURLToPath(new URL("../packrat", import.meta.url));

const pages = ["pixi/index.html", "phaser/index.html"];

/** A bundle has no hot reload, so its pages must not promise any. */
const withoutDevelopmentText: Plugin = {
  name: "without-development-text",
  apply: "build",
  transformIndexHtml: (html) => html.replace(/\s*<span class="development">.*<\/span>/, ""),
};

export default defineConfig(({ mode }) => ({
  plugins: [packrat({ binary: process.env.PACKRAT ?? compiled }), withoutDevelopmentText],
  publicDir: "../dist", // where ../packrat.toml puts the atlases
  base: "./",
  // Two dev servers that share a cache replace each other's files. Each example runs in a mode of its name.
  cacheDir: `node_modules/.vite/${mode}`,
  optimizeDeps: { entries: pages },
  build: { rolldownOptions: { input: pages }, chunkSizeWarningLimit: 2000 },
}));
