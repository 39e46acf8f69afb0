import { find } from "./dom.js";
import type { Store } from "./store.js";

const askInterval = 2000;

/** Returns where `text`, an address or a bare token, leads. */
function addressOf(text: string): URL {
  const pasted = /https?:\/\/\S+/.exec(text)?.[0];
  const url = new URL(pasted !== undefined && URL.canParse(pasted) ? pasted : `?token=${encodeURIComponent(text.trim())}`, location.href);
  url.hash = location.hash;
  return url;
}

/** Asks for the new address when the daemon is back but refuses this page's token. */
export function askForToken({ daemon }: Store): void {
  const form = find("#token", HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(addressOf(find("#token input", HTMLInputElement).value));
  };
  const check = async () => {
    const answer = daemon.connected ? undefined : await fetch(daemon.resolve("/status"), { method: "HEAD" }).catch(() => undefined);
    form.hidden = answer?.status !== 401;
    setTimeout(() => void check(), askInterval);
  };
  setTimeout(() => void check(), askInterval);
}
