import type { Animation } from "../src/index.js";
import { isStill } from "../src/timing.js";
import { element, find } from "./dom.js";
import { Listbox } from "./listbox.js";
import { pace, type Player } from "./player.js";
import type { Store } from "./store.js";
import { dotted, number } from "./wording.js";

const screen = { width: 112, height: 96 };

/** Shows the strip of playing animations. */
export function showAnimations(store: Store, player: Player): void {
  const card = (animation: Animation) => {
    const { name, frames, loop } = animation;
    const canvas = element("canvas", "");
    player.play(canvas, screen, store.atlas, animation);
    const marks = store.change()?.marks;
    const kind = frames.some((key) => marks?.has(key)) ? "changed" : "";
    const facts = dotted(`${number(frames.length)} at ${pace(animation)}`, loop === false && "once");
    return Object.assign(element("div", kind, canvas, element("b", "", name), element("small", "", facts)), { title: name });
  };
  const strip = new Listbox<Animation>(find("#animations"), {
    pitch: screen.width + 12,
    render: card,
    choose: ({ name, frames }) => {
      store.select(frames[0], { animation: name });
    },
  });

  store.watch(["listing", "change"], () => {
    // The panel stays while a search empties it, so that the pages do not jump at each key.
    const panel = find("#animation-panel");
    if (store.loaded || !store.daemon.atlases.has(store.name ?? "")) panel.hidden = store.atlas.manifest.animations.every(isStill);
    find("#animation-count").textContent = number(store.animations.length);
    strip.show(store.animations);
    strip.select(store.selectedAnimation, false);
  });
  store.watch(["selection"], () => {
    strip.select(store.selectedAnimation, true);
  });
}
