import { showAnimations } from "./animations.js";
import { showAtlases } from "./atlases.js";
import { keepBookmark } from "./bookmark.js";
import { showBuilds } from "./builds.js";
import { Comparison } from "./compare.js";
import { showDetails } from "./details.js";
import { Editor } from "./editor.js";
import { showFrames } from "./frames.js";
import { showGroups } from "./groups.js";
import { showHeader, showSettings } from "./header.js";
import { showNotices } from "./notices.js";
import { Player } from "./player.js";
import { bindShortcuts } from "./shortcuts.js";
import { showSpace } from "./space.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";
import { askForToken } from "./token.js";
import { showVariants } from "./variants.js";

const store = new Store(new URL(".", location.href));
const player = new Player();

// Views are told of news in this order: whatever takes room comes before what measures it.
showSettings(store);
showHeader(store);
showAtlases(store);
showGroups(store);
showVariants(store);
showBuilds(store);
showNotices(store);
showAnimations(store, player);
showDetails(store, player);
showFrames(store);
bindShortcuts(store, new Stage(store));
new Editor(store, player);
new Comparison(store);
showSpace(store);
askForToken(store);
keepBookmark(store);
