import type { Notice } from "./notices.js";

const style = `
  :host { all: initial; }
  section {
    position: fixed; z-index: 2147483647; inset: auto 12px 12px; max-height: 45vh; overflow: auto;
    box-sizing: border-box; padding: 12px 44px 12px 16px; border-left: 4px solid #ff6b6b; border-radius: 6px;
    background: #1d1416f2; color: #f4eded; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  section[role=status] { border-color: #ffd479; }
  section[role=status] h2 { color: inherit; }
  h2 { margin: 0; color: #ff9d9d; font: inherit; font-weight: bold; }
  p { margin: 8px 0 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  b { color: #ffd479; }
  button {
    position: absolute; top: 6px; right: 8px; padding: 4px 8px; border: 0;
    background: none; color: inherit; font: 18px/1 sans-serif; cursor: pointer;
  }`;

const mostShown = 20;

/** The panel is headed by the kind of its first notice. */
const headings: Record<Notice["kind"], string> = {
  failure: "packrat: the game shows the last art that built",
  unbuilt: "packrat: the game lacks art that has never built",
  missing: "packrat: the game asks for art that does not exist",
  change: "packrat: frames were renumbered",
  stranger: "packrat: the game does not reload",
  away: "packrat: the game does not reload",
};

/** A panel of notices over the page. The game keeps running, and keeps its focus, behind it. */
export class Overlay {
  #host: HTMLElement | undefined;
  #shown = "[]";

  /** Shows `notices`, or nothing if there are none. A dismissed panel returns when they change. */
  show(notices: readonly Notice[]): void {
    const text = JSON.stringify(notices);
    if (text === this.#shown || typeof document === "undefined") return;
    this.#shown = text;
    this.#host?.remove();
    this.#host = undefined;
    const [first] = notices;
    if (!first) return;

    const host = (this.#host = element("packrat-overlay"));
    const dismiss = element("button", "×");
    dismiss.ariaLabel = "Dismiss";
    dismiss.onclick = () => {
      host.remove();
    };
    const panel = element("section", element("h2", headings[first.kind]), dismiss);
    panel.role = first.kind === "change" || first.kind === "away" ? "status" : "alert";
    for (const { place, message } of notices.slice(0, mostShown)) {
      panel.append(element("p", element("b", place), "\n", message));
    }
    if (notices.length > mostShown) panel.append(element("p", `and ${String(notices.length - mostShown)} more`));

    // Unlike a <style> element, a constructed sheet passes a Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(panel);
    document.documentElement.append(host);
  }
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}
