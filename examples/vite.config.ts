import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import packrat from "@packrat/client/vite";
import { defineConfig } from "vite";

/** A fresh clone has no packrat program yet. With one on the PATH, a game needs only `packrat()`. */
function compilePackrat(): string {
  const checkout = new URL("..", import.meta.url);
  execFileSync("go", ["build", "./cmd/packrat"], { cwd: checkout, stdio: "inherit" });
  return fileURLToPath(new URL("packrat", checkout));
}

const pages = ["pixi/index.html", "phaser/index.html"];

export default defineConfig({
  plugins: [packrat({ binary: process.env.PACKRAT ?? compilePackrat() })],
  publicDir: "../dist", // where ../packrat.toml puts the atlases
  base: "./",
  optimizeDeps: { entries: pages },
  build: { rolldownOptions: { input: pages }, chunkSizeWarningLimit: 2000 },
});
