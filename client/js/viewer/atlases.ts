import { element, fill, find, onChoice } from "./dom.js";
import type { Store } from "./store.js";
import { bytes, count, dotted, number } from "./wording.js";

/** Lists the atlases, each with its fill, its size and anything that needs attention. */
export function showAtlases(store: Store): void {
  const list = find("#atlases");
  onChoice(list, (name) => {
    store.open(name);
  });

  const badge = (name: string) => {
    const errors = store.daemon.errors.filter(({ atlas }) => atlas === name).length;
    const hits = store.inspector.matches(name, store.query)?.length;
    const changed = store.change(name)?.marks.size;
    if (errors) return element("span", "badge error", count(errors, "error"));
    if (hits !== undefined) return element("span", hits ? "badge found" : "badge", count(hits, "match", "matches"));
    return changed ? element("span", "badge changed", `${number(changed)} changed`) : "";
  };

  const card = (name: string) => {
    const report = store.report(name);
    const button = element("button", "atlas", element("span", "title", element("b", "", name), badge(name)));
    button.dataset.key = button.title = name;
    button.ariaCurrent = String(name === store.name);
    if (report?.pages) {
      const meter = element("progress", "");
      meter.value = report.fill;
      meter.ariaHidden = "true";
      button.append(
        element("small", "", dotted(count(report.frames, "frame"), count(report.pages, "page"), bytes(report.bytes))),
        element("small", "fill", meter, `${number(100 * report.fill)}% full`),
      );
    } else if (report) {
      button.append(element("small", "", report.status === "failed" ? "Did not build" : "No sprites"));
    }
    return element("li", "", button);
  };

  let opened: string | undefined;
  store.watch(["project", "listing", "change"], () => {
    fill(list, store.names.map(card));
    if (opened === store.name) return;
    opened = store.name;
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
