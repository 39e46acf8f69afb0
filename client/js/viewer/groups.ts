import type { GroupFile } from "../src/live/message.js";
import { request } from "../src/picture.js";
import { element, fill, find, onChoice } from "./dom.js";
import { Listbox } from "./listbox.js";
import { keepingEnd } from "./rows.js";
import { matcher } from "./search.js";
import type { Store } from "./store.js";
import { bytes, count, dotted } from "./wording.js";

const players = [
  [/\.(png|jpe?g|gif|webp|svg|bmp|avif)$/i, "img"],
  [/\.(ogg|mp3|wav|m4a|opus|flac)$/i, "audio"],
  [/\.(mp4|webm)$/i, "video"],
] as const;
const longestText = 16 << 10;

/** Returns a file's size, and an element that shows or plays it. Only the start of any other file is fetched. */
async function preview(url: URL, path: string): Promise<{ size: number; view: HTMLElement }> {
  const size = Number((await request(url, { method: "HEAD" })).headers.get("Content-Length"));
  const tag = players.find(([pattern]) => pattern.test(path))?.[1];
  if (tag) return { size, view: Object.assign(element(tag, ""), { src: url.href, controls: true, alt: path }) };
  const text = size === 0 ? "" : await (await request(url, { headers: { Range: `bytes=0-${String(longestText - 1)}` } })).text();
  if (text.includes("\0")) return { size, view: element("p", "", "This kind of file has no preview.") };
  return { size, view: element("pre", "", size > longestText ? `${text}…` : text) };
}

/** Lists the groups of files below the atlases, and shows a group's outputs in a dialog. */
export function showGroups(store: Store): void {
  const { daemon, inspector } = store;
  const dialog = find("#group", HTMLDialogElement);
  const search = find("#file-search", HTMLInputElement);
  const [caption, pane] = [find("#file-caption"), find("#file-preview")];
  let group = "";
  let path: string | undefined;
  let listed = "";
  let previewed: string | undefined;

  const showFile = async (file: GroupFile | undefined) => {
    // A rebuild may change a file and keep its address.
    const stamp = file && JSON.stringify([file, inspector.overview.builds.find((build) => build.kind === "files" && build.name === group)?.time]);
    if (stamp === previewed) return;
    previewed = stamp;
    const url = file && daemon.resolve(file.url);
    url?.searchParams.set("at", String(Date.now()));
    const result = url && (await preview(url, file.path).catch((error: unknown) => (error as Error).message));
    if (stamp !== previewed) return;
    caption.textContent = typeof result === "object" ? dotted(file?.path, bytes(result.size)) : (result ?? "");
    pane.replaceChildren(typeof result === "object" ? result.view : "");
  };

  const list = new Listbox<string>(find("#files"), {
    pitch: 28,
    render: (item) => Object.assign(element("div", "", keepingEnd("", item)), { title: item }),
    choose: (item) => {
      path = item;
      render();
    },
  });
  const render = () => {
    if (!dialog.open) return;
    const matches = matcher(search.value);
    const files = daemon.files.filter((file) => file.group === group && (matches?.(file.path) ?? true));
    const paths = files.map((file) => file.path).sort();
    const chosen = files.find((file) => file.path === path) ?? files.find((file) => file.path === paths[0]);
    find("#group h2 span").textContent = dotted(group, count(files.length, "file"));
    if (listed !== paths.join("\n")) list.show(paths);
    listed = paths.join("\n");
    list.select(chosen?.path, false);
    void showFile(chosen);
  };
  search.oninput = render;
  dialog.onclose = () => void showFile(undefined);
  onChoice(find("#groups"), (name) => {
    group = name;
    search.value = "";
    dialog.showModal();
    render();
  });

  store.watch(["project"], () => {
    const cards = (inspector.overview.files ?? []).map(({ name, files = 0, bytes: size }) => {
      const errors = daemon.errors.filter((failure) => failure.group === name).length;
      const badge = errors > 0 ? element("span", "badge error", count(errors, "error")) : element("span", "badge", "files");
      const facts = element("small", "", dotted(count(files, "file"), bytes(size)));
      const button = element("button", "group", element("span", "title", element("b", "", name), badge), facts);
      button.dataset.key = name;
      return element("li", "", button);
    });
    fill(find("#groups"), cards);
    render();
  });
}
