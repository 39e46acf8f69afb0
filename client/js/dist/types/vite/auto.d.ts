import type { Connect, HtmlTagDescriptor, ResolvedConfig } from "vite";
/**
 * Returns the tags that make a page follow saves with no line in the game. Only a classic script runs before
 * all of the game's, and only a module can hear from Vite where the daemon is. The script starts just once.
 */
export declare function autoTags(config: ResolvedConfig): HtmlTagDescriptor[];
/** Returns middleware that serves the classic script, to be placed before Vite strips the base. */
export declare function serveAuto(config: ResolvedConfig): Connect.NextHandleFunction;
