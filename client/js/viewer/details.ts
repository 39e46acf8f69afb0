import type { Animation, Frame } from "../src/index.js";
import { uprightSize } from "../src/manifest.js";
import { frameDurations } from "../src/timing.js";
import { element, fill, find, onChoice, prepare } from "./dom.js";
import { pace, type Player } from "./player.js";
import { drawDiagram } from "./preview.js";
import { sides } from "./rule.js";
import type { Store } from "./store.js";
import { dotted, duration, number, size } from "./wording.js";

type Fact = [label: string, ...content: (Node | string)[]];

const mostTwins = 4;

function pair(x: number, y: number): string {
  return `${number(x, 3)}, ${number(y, 3)}`.replace(/(\d),(?=\d)/g, "$1");
}

function timing(animation: Animation, key: string): Fact[] {
  const { name, frames, loop, next } = animation;
  const at = frames.indexOf(key);
  const ending = loop === false ? (next === undefined ? "once" : `then ${next}`) : "loops";
  return [
    ["Animation", dotted(name, pace(animation), ending)],
    ["Shown", dotted(`${number(at + 1)} of ${number(frames.length)}`, duration(frameDurations(animation)[at] ?? 0))],
  ];
}

/** Lists the frames that share a frame's rectangle. */
function twins(store: Store, { key, page, frame: { x, y } }: Frame): Fact[] {
  const others = store.atlas.manifest.frames.filter((f) => f.page === page && f.frame.x === x && f.frame.y === y && f.key !== key);
  const links = others.slice(0, mostTwins).map((other) => {
    const link = element("button", "link", other.key);
    link.dataset.key = other.key;
    return link;
  });
  const more = others.length - links.length;
  return links.length === 0 ? [] : [["Same as", ...links, more > 0 ? `and ${number(more)} more` : ""]];
}

function facts(store: Store, frame: Frame): Fact[] {
  const { key, source, offset, pivot, nineSlice, padding, slices = {}, points = {} } = frame;
  const file = store.inspector.sources(store.name)?.get(key);
  const page = store.atlas.manifest.pages[frame.page]?.image;
  const animation = store.selectedAnimation;
  const list: Fact[] = [
    // A long path breaks after its slashes.
    ["File", element("code", "", ...(file ?? "…").split(/(?<=\/)/).flatMap((part) => [part, element("wbr", "")]))],
    ["Size", size(source)],
    ["Trim", frame.trimmed ? `${size(uprightSize(frame))} at ${pair(offset.x, offset.y)}` : "none"],
    ["Pivot", pivot ? `${pair(pivot.x, pivot.y)} (${pair(pivot.x * source.width, pivot.y * source.height)} px)` : "none"],
  ];
  if (nineSlice) list.push(["Nine-slice", sides.map((side) => nineSlice[side]).join(", ")]);
  if (padding) list.push(["Padding", sides.map((side) => padding[side]).join(", ")]);
  for (const [name, slice] of Object.entries(slices)) list.push(["Slice", `${name}: ${size(slice)} at ${pair(slice.x, slice.y)}`]);
  for (const [name, { x, y }] of Object.entries(points)) list.push(["Point", `${name}: ${pair(x, y)}`]);
  list.push(["Page", dotted(`${page ?? ""} at ${pair(frame.frame.x, frame.frame.y)}`, frame.rotated && "rotated")]);
  return [...list, ...(animation ? timing(animation, key) : []), ...twins(store, frame)];
}

/** Shows the selected frame beside its playing animation, and all that is known about it. */
export function showDetails(store: Store, player: Player): void {
  const still = find("#still", HTMLCanvasElement);
  const moving = find("#moving", HTMLCanvasElement);
  const list = find("#facts");
  const hint = find("#no-selection");
  const invitation = hint.textContent;
  onChoice(list, (key) => {
    store.select(key);
  });

  const render = () => {
    const { selected: frame, selectedAnimation: animation, atlas } = store;
    const absent = store.loaded && store.key !== undefined && store.art?.current;
    hint.textContent = absent ? `${store.name ?? ""} has no frame named “${store.key ?? ""}”.` : invitation;
    hint.hidden = Boolean(frame);
    find("#selection").hidden = !frame;
    moving.hidden = !animation;
    player.stop(moving);
    if (!frame) return;
    find("#frame-key").textContent = frame.key;
    fill(list, facts(store, frame).flatMap(([label, ...content]) => [element("dt", "", label), element("dd", "", ...content)]));
    drawDiagram(prepare(still), atlas, frame);
    if (animation) player.play(moving, { width: moving.clientWidth, height: moving.clientHeight }, atlas, animation);
  };
  store.watch(["selection", "listing", "settings"], render);
  addEventListener("resize", render);
}
