import { spawnSync } from "node:child_process";
import { skipWithoutRoot } from "./need.js";

/**
 * Runs the test file again with a loopback network of its own, and exits with its result. There the
 * usual ports are free, and only the file's own daemons can answer on them.
 */
export function enterPrivateNetwork() {
  if (process.env.PRIVATE_NETWORK) return;
  if (skipWithoutRoot) {
    console.log(`skipped: ${skipWithoutRoot}`);
    process.exit(0);
  }
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const args = ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command];
  const { status, error } = spawnSync("unshare", args, { stdio: "inherit", env: { ...process.env, PRIVATE_NETWORK: "1" } });
  if (error) throw error;
  process.exit(status ?? 1);
}
