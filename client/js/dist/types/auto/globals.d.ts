/** The script's own requests are not the game's. */
export declare const fetch: typeof globalThis.fetch;
/** A classic script has no `import.meta`, and a module no `currentScript`. */
export declare const scriptTag: HTMLScriptElement | null;
declare const url: string;
export { url as "import.meta.url" };
