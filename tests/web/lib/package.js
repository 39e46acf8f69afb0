import { fileURLToPath } from "node:url";
import { exec } from "./project.js";

/** Installs client/js in a project as a user gets it: from the archive that `npm pack` makes. */
export async function installClient(project) {
  const npm = (...args) => exec("npm", [...args, "--loglevel=error"], { cwd: project.dir });
  project.write("package.json", '{"type": "module", "private": true}');
  const { stdout } = await npm("pack", fileURLToPath(new URL("../../../client/js", import.meta.url)));
  await npm("install", "--offline", "--no-audit", `./${stdout.trim()}`);
}
