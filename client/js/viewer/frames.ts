import type { Frame } from "../src/index.js";
import { element, fill, find, onChoice, prepare } from "./dom.js";
import { Listbox } from "./listbox.js";
import { drawFrame, extent } from "./preview.js";
import { keepingEnd } from "./rows.js";
import type { Store } from "./store.js";
import { count, number, size } from "./wording.js";

const thumbnail = 32;

function row(store: Store, frame: Frame): HTMLElement {
  const canvas = element("canvas", "");
  drawFrame(prepare(canvas, thumbnail, thumbnail), store.atlas, frame, extent([frame]), 0);
  const cut = frame.key.lastIndexOf("/") + 1;
  const key = element("span", "key", cut > 0 ? keepingEnd("folder", frame.key.slice(0, cut)) : "", keepingEnd("", frame.key.slice(cut)));
  const mark = store.change()?.marks.get(frame.key);
  const note = mark ? element("span", `badge ${mark}`, mark) : element("small", "", size(frame.source));
  return Object.assign(element("div", cut > 0 ? "nested" : "", canvas, key, note), { title: frame.key });
}

/** Lists the other atlases in which the search finds something, with how much. */
function elsewhere({ names, name: open, inspector, query }: Store): { name: string; hits: number }[] {
  return names.map((name) => ({ name, hits: inspector.matches(name, query)?.length ?? 0 })).filter(({ name, hits }) => hits > 0 && name !== open);
}

/** Shows the search box and the list of frames that pass it. */
export function showFrames(store: Store): void {
  const list = new Listbox<Frame>(find("#frames"), {
    pitch: 38,
    render: (frame) => row(store, frame),
    choose: ({ key }) => {
      store.select(key);
    },
  });

  const search = find("#search", HTMLInputElement);
  search.oninput = () => {
    list.scrollTo(0);
    store.search(search.value);
  };
  search.onkeydown = (event) => {
    const down = event.key === "ArrowDown";
    if (event.isComposing || !(down || event.key === "ArrowUp" || event.key === "Enter")) return;
    event.preventDefault();
    const [lead] = store.frames.length === 0 ? elsewhere(store) : [];
    if (lead) store.seek(lead.name);
    else if (event.key !== "Enter") store.step(down ? 1 : -1);
    else if (!store.frames.some(({ key }) => key === store.key)) store.step(1);
    if (event.key === "Enter") find("#frames").focus();
  };
  onChoice(find("#elsewhere"), (name) => {
    store.seek(name);
  });
  const onlyChanged = find("#only-changed");
  onlyChanged.onclick = () => {
    store.search(store.query, !store.onlyChanged);
  };

  store.watch(["listing", "change"], () => {
    const all = store.atlas.manifest.frames.length;
    if (!store.loaded) list.scrollTo(0);
    list.show(store.frames);
    list.select(store.selected, false);
    if (search.value !== store.query) search.value = store.query;
    find("#frame-count").textContent = store.filtered ? `${number(store.frames.length)} of ${number(all)}` : number(all);
    const leads = elsewhere(store).map(({ name, hits }) => {
      const link = element("button", "link", `${count(hits, "match", "matches")} in ${name}`);
      link.dataset.key = name;
      return link;
    });
    fill(find("#elsewhere"), leads);
    find("#frames").classList.toggle("no-match", all > 0 && store.frames.length + leads.length === 0);
    onlyChanged.hidden = !store.change()?.marks.size;
    onlyChanged.ariaPressed = String(store.onlyChanged);
  });
  store.watch(["selection"], () => {
    list.select(store.selected, true);
  });
}
