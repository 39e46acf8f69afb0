import type { Plugin } from "vite";
export interface PackratOptions {
    /** A folder at or below packrat.toml, relative to Vite's root. The default is the root. */
    dir?: string;
    /** The packrat program. The default is $PACKRAT, else that of the `packrat` package, else the one on the PATH. */
    binary?: string;
    /** Where a daemon that the plugin starts listens. The default is packrat's usual port, or any if that is taken. */
    addr?: string;
    /** Whether the dev server adds the script that reloads art in any engine to each page. The default is true. */
    auto?: boolean;
}
/**
 * Runs the daemon beside Vite's dev server and tells `hotReload` where it is. For production, runs
 * `packrat build` first and leaves the reload code out of the bundle.
 */
export default function packrat(options?: PackratOptions): Plugin;
