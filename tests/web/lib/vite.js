// Real Vite, run in a project as a user runs it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { eventually } from "./browser.js";
import { binary, exec } from "./project.js";

export const viteFolder = fileURLToPath(new URL("../node_modules/vite", import.meta.url));
const program = `${viteFolder}/bin/vite.js`;
const env = { ...process.env, PACKRAT: binary, NO_COLOR: "1" };

export const viteBuild = (project) => exec(process.execPath, [program, "build"], { cwd: project.dir, env });

/** Runs the dev or preview server until the test ends. Its `url` includes the base. */
export async function startVite(t, project, command) {
  const args = [program, command, "--host", "127.0.0.1", "--port", "0"];
  const child = spawn(process.execPath, args, { cwd: project.dir, env });
  const server = {
    pid: child.pid,
    output: "",
    async stop() {
      if (child.kill()) await once(child, "exit");
    },
  };
  t.after(server.stop);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (server.output += text));
  server.url = await eventually(() => /Local: +(\S+)/.exec(server.output)?.[1] ?? assert.fail(server.output));
  return server;
}
