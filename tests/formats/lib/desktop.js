// Engines that open a window.
import fs from "node:fs";
import path from "node:path";
import { run } from "./project.js";

// Runs an engine in the project, on a display of its own and without the user's settings.
export function underXvfb(project, ...command) {
  const home = `${project.dir}-home`;
  fs.mkdirSync(home, { recursive: true });
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, LIBGL_ALWAYS_SOFTWARE: "1" };
  return run("xvfb-run", ["--auto-servernum", "--server-args=-screen 0 640x480x24 -nolisten tcp", ...command], { cwd: project.dir, env });
}

export const read = (project, file) => fs.readFileSync(path.join(project.dir, file));
export const install = (project, game) => fs.cpSync(path.join(import.meta.dirname, "..", game), project.dir, { recursive: true });

export function lua(value) {
  if (Array.isArray(value)) return `{${value.map(lua)}}`;
  if (typeof value === "object") return `{${Object.entries(value).map(([key, item]) => `${key}=${lua(item)}`)}}`;
  return typeof value === "string" ? `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join("")}"` : String(value);
}
