import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { exec, Project } from "./project.js";

export const checkout = fileURLToPath(new URL("../../..", import.meta.url));

const npm = (project, ...args) => exec("npm", [...args, "--loglevel=error"], { cwd: project.dir });

function install(project, source) {
  project.write("package.json", '{"type": "module", "private": true}');
  return npm(project, "install", "--offline", "--no-audit", source);
}

/** Installs client/js in a project as a user gets it: from the archive that `npm pack` makes. */
export async function installClient(project) {
  const { stdout } = await npm(project, "pack", join(checkout, "client/js"));
  await install(project, `./${stdout.trim()}`);
}

/** Installs it from the URL of a repository, which has the checkout's files as they are now, committed or not. */
export async function installClientFromGit(project) {
  const repository = new Project();
  try {
    for (const path of ["package.json", ".gitignore", "go.mod", "LICENSE", "client"]) {
      cpSync(join(checkout, path), join(repository.dir, path), { recursive: true, filter: (file) => basename(file) !== "node_modules" });
    }
    const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"].flatMap((setting) => ["-c", setting]);
    for (const args of [["init"], ["add", "."], ["commit", "--message=test"]]) await exec("git", [...settings, ...args], { cwd: repository.dir });
    await install(project, `git+${pathToFileURL(repository.dir)}`);
  } finally {
    await repository.close();
  }
}
