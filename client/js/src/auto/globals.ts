// build.js puts these in place of the globals of the same names, in the whole script.

/** The script's own requests are not the game's. */
export const fetch = globalThis.fetch.bind(globalThis);

/** A classic script has no `import.meta`, and a module no `currentScript`. */
export const scriptTag = typeof document === "undefined" ? null : findScriptTag();

function findScriptTag(): HTMLScriptElement | null {
  const running = document.currentScript as HTMLScriptElement | null;
  return running?.src.includes("/auto.js") ? running : document.querySelector('script[src*="/client/auto.js"]');
}

// live/address.ts knows that a daemon served it by the name of the core module, which lies beside this script.
const url = scriptTag?.src.replace("/client/auto.js", "/client/packrat.js") ?? "";

export { url as "import.meta.url" };
