import type { Served } from "./cli.js";
/** Shares a project's daemon between dev servers. The last to stop it does so. */
export declare function lease(dir: string, open: () => Promise<Served>): Promise<Served & {
    forget(): void;
}>;
