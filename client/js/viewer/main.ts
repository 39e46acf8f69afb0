import { showAnimations } from "./animations.js";
import { showAtlases } from "./atlases.js";
import { keepBookmark } from "./bookmark.js";
import { showBuilds } from "./builds.js";
import { showDetails } from "./details.js";
import { showFrames } from "./frames.js";
import { showHeader, showSettings } from "./header.js";
import { showNotices } from "./notices.js";
import { Player } from "./player.js";
import { bindShortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";

const store = new Store(new URL(".", location.href));
const player = new Player();

// Views are told of news in this order: whatever takes room comes before what measures it.
showSettings(store);
showHeader(store);
showAtlases(store);
showBuilds(store);
showNotices(store);
showAnimations(store, player);
showDetails(store, player);
showFrames(store);
bindShortcuts(store, new Stage(store));
keepBookmark(store);
