// Real Vite, run in a project as a user runs it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { eventually } from "./browser.js";
import { binary, exec } from "./project.js";

export const folderOf = (name) => fileURLToPath(new URL(`../node_modules/${name}`, import.meta.url));
export const viteFolder = folderOf("vite");
const programOf = (name) => `${folderOf(name)}/bin/vite.js`;
const env = { ...process.env, PACKRAT: binary, NO_COLOR: "1" };

export const viteBuild = (project, vite = "vite") => exec(process.execPath, [programOf(vite), "build"], { cwd: project.dir, env });

/**
 * Runs the dev or preview server until the test ends. Its `url` includes the base.
 * `vite` is a name in package.json. Servers that run together in one project each need a `mode`.
 */
export async function startVite(t, project, command, { vite = "vite", mode } = {}) {
  const args = [programOf(vite), command, "--host", "127.0.0.1", "--port", "0", ...(mode ? ["--mode", mode] : [])];
  const child = spawn(process.execPath, args, { cwd: project.dir, env });
  const server = {
    pid: child.pid,
    output: "",
    async stop(signal) {
      if (child.kill(signal)) await once(child, "exit");
    },
  };
  t.after(() => server.stop());
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (server.output += text));
  server.url = await eventually(() => /Local: +(\S+)/.exec(server.output)?.[1] ?? assert.fail(server.output));
  return server;
}
