import type { ViteDevServer } from "vite";
/**
 * Returns a hook that makes the plugin serve outputs, to be run once Vite's middleware is in place.
 * Vite measures a file before it opens it, and serves only the public files that its watcher has seen.
 *
 * Each handler goes just before the one of Vite's that it stands in for. So a request has passed
 * the host check, CORS, the proxy and the base, and imports are still Vite's to transform.
 */
export declare function outputMiddleware(server: ViteDevServer): Promise<() => void>;
