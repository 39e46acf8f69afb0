import { posix } from "node:path";
import type { ResolvedConfig } from "vite";

// Each function takes a URL without Vite's base, and returns the file that it names in the form
// that Vite keeps paths in: absolute, with forward slashes.

const anywhere = "/@fs/";

export function fileInPublic({ publicDir }: ResolvedConfig, url: string): string | undefined {
  const path = pathOf(url);
  return publicDir && path !== undefined ? posix.join(publicDir, path) : undefined;
}

/** The file is below the root, unless the URL starts with `/@fs/`. It may be one that Vite must not serve. */
export function fileInProject(config: ResolvedConfig, url: string): string | undefined {
  const path = pathOf(url);
  if (path === undefined) return undefined;
  if (path.startsWith(anywhere)) return posix.normalize(path.slice(anywhere.length).replace(/^(?![a-z]:)/i, "/"));
  return posix.join(config.root, posix.join("/", aliased(config, path)));
}

/** Decodes a URL's path. One that is malformed, or that could lead out of a folder, gives undefined. */
function pathOf(url: string): string | undefined {
  const encoded = url.replace(/\?.*/s, "");
  if (!/^\/(?!\/)/.test(encoded) || /%2f/i.test(encoded)) return undefined;
  try {
    const path = decodeURIComponent(encoded);
    return /[\\\0]/.test(path) || path.split("/").includes("..") ? undefined : path;
  } catch {
    return undefined;
  }
}

function aliased({ resolve, root }: ResolvedConfig, path: string): string {
  const alias = resolve.alias.find(({ find }) => (typeof find === "string" ? `${path}/`.startsWith(`${find}/`) : find.test(path)));
  const target = alias ? path.replace(alias.find, alias.replacement) : path;
  return target.startsWith(`${root}/`) ? target.slice(root.length) : target;
}
