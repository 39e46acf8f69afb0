import { absolute, originAt, type Origin } from "./origins.js";

/** Returns the files that the browser itself may be showing: in an image that can be seen, or by any style. */
export function shownByDocument(): Set<Origin> {
  const urls = urlsIn(document).map((url) => originAt(url));
  return new Set(urls.flatMap((origin) => origin ?? []));
}

function urlsIn(root: Document | ShadowRoot): string[] {
  const ofElement = (element: Element): string[] => [
    ...(element instanceof HTMLImageElement && element.getClientRects().length > 0 ? [element.currentSrc] : []),
    ...(element instanceof SVGImageElement ? [absolute(element.href.baseVal)] : []),
    ...(element instanceof HTMLInputElement ? [element.src] : []),
    ...urlsInStyle(element.getAttribute("style") ?? "", element.baseURI),
    ...(element.shadowRoot ? urlsIn(element.shadowRoot) : []),
  ];
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
  return [...[...root.querySelectorAll("*")].flatMap(ofElement), ...sheets.flatMap(urlsInSheet)];
}

function urlsInSheet(sheet: CSSStyleSheet): string[] {
  const ofRule = (rule: CSSRule) =>
    rule instanceof CSSImportRule && rule.styleSheet ? urlsInSheet(rule.styleSheet) : urlsInStyle(rule.cssText, sheet.href ?? document.baseURI);
  try {
    return [...sheet.cssRules].flatMap(ofRule);
  } catch {
    // A sheet from another origin cannot be read. What it loads is on the timeline.
    return [];
  }
}

function urlsInStyle(style: string, base: string): string[] {
  return [...style.matchAll(/url\(\s*(["']?)(?!data:)(.*?)\1\s*\)/g)].map(([, , url]) => absolute(url, base));
}
