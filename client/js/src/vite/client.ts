import type { DevEnvironment, ViteDevServer } from "vite";

/** Returns the part of a dev server that serves the browser. Vite 5 has no others, and keeps these on the server itself. */
export function clientOf(server: ViteDevServer): Pick<DevEnvironment, "config" | "hot" | "moduleGraph"> {
  const { environments, config, ws: hot } = server as Partial<ViteDevServer>;
  return environments?.client ?? ({ config, hot, moduleGraph: server.moduleGraph } as unknown as DevEnvironment);
}
