// Each game exports start(setup), builds its scene, and only then turns hot reload on. With
// `early`, it turns it on before it loads, as a game does that must cope with missing art. With `best`,
// it leaves the choice of encoding and filter to the client, and waits for `follow` to turn it on.
// `slow` is the address of one more file, which an engine loads after the atlas and before it builds its scene.
import { Atlas, hotReload, loadAtlas } from "/packrat/packrat.js";

export async function start({ folder, scale, slots, width, height, options, onFrame, early, best }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  const ctx = canvas.getContext("2d");
  ctx.imageSmoothingEnabled = best === true;
  const loading = loadAtlas(`${folder}/atlas.json`, { scale });
  const atlas = await (early ? loading.catch(() => new Atlas()) : loading);
  const shown = slots.filter(({ hidden }) => !hidden);

  requestAnimationFrame(function draw(now) {
    ctx.fillStyle = "#202020";
    ctx.fillRect(0, 0, width, height);
    for (const { kind, key, x, y } of shown) {
      const frame = kind?.startsWith("animation") ? atlas.frameAt(key, now) : atlas.frame(key);
      const centre = frame?.pivot ? 0 : 0.5 / atlas.scale;
      const { width = 0, height = 0 } = frame?.source ?? {};
      atlas.draw(ctx, kind?.startsWith("animation") ? frame : key, x - width * centre, y - height * centre);
    }
    onFrame(canvas);
    requestAnimationFrame(draw);
  });

  const follow = () => void hotReload(early ? { [folder.split("/").at(-1)]: atlas } : atlas, options);
  if (!best) follow();
  return {
    follow,
    has: (key) => atlas.frame(key) !== undefined,
    zoom: (factor) => ctx.setTransform(factor, 0, 0, factor, 0, 0),
    add: (slot) => void shown.push(slot),
    reveal: () => void shown.push(...slots.filter(({ hidden }) => hidden)),
    unload: () => atlas.dispose(),
  };
}
