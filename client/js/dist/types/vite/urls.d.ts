import type { ResolvedConfig } from "vite";
export declare function fileInPublic({ publicDir }: ResolvedConfig, url: string): string | undefined;
/** The file is below the root, unless the URL starts with `/@fs/`. It may be one that Vite must not serve. */
export declare function fileInProject(config: ResolvedConfig, url: string): string | undefined;
