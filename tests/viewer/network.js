// Two hosts on one machine: network namespaces that are joined to each other and to nothing else.
import { execFileSync } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const ip = (...args) => execFileSync("ip", args, { stdio: "pipe" });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Makes a host for each of two addresses in one /24, and removes them when the test ends. */
export function twoHosts(t, addresses) {
  const names = addresses.map((_, i) => `packrat-test-${process.pid}-${i}`);
  for (const name of names) {
    ip("netns", "add", name);
    t.after(() => ip("netns", "delete", name));
  }
  ip("-n", names[0], "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", names[1]);
  return names.map((name, i) => {
    ip("-n", name, "address", "add", `${addresses[i]}/24`, "dev", "wire");
    // An IPv6 address would appear a moment later, and a browser drops its requests when addresses change.
    ip("-n", name, "link", "set", "wire", "addrgenmode", "none");
    for (const link of ["lo", "wire"]) ip("-n", name, "link", "set", link, "up");
    return {
      /** Writes a script into a folder that runs `program` on this host, and returns its path. */
      wrap(program, folder) {
        const script = join(folder, `${basename(program)}-on-${name}`);
        writeFileSync(script, `#!/bin/sh\nexec ip netns exec ${name} ${quoted(program)} "$@"\n`);
        chmodSync(script, 0o755);
        return script;
      },
    };
  });
}
