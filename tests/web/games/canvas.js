// Each game exports start(setup), builds its scene, and only then turns hot reload on.
import { hotReload, loadAtlas } from "/packrat/packrat.js";

export async function start({ folder, scale, slots, width, height, options, onFrame }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  const ctx = canvas.getContext("2d");
  ctx.imageSmoothingEnabled = false;
  const atlas = await loadAtlas(`${folder}/atlas.json`, { scale });
  const shown = slots.filter(({ hidden }) => !hidden);

  requestAnimationFrame(function draw(now) {
    ctx.fillStyle = "#202020";
    ctx.fillRect(0, 0, width, height);
    for (const { kind, key, x, y } of shown) {
      const frame = kind?.startsWith("animation") ? atlas.frameAt(key, now) : atlas.frame(key);
      const centre = frame?.pivot ? 0 : 0.5 / atlas.scale;
      if (frame) atlas.draw(ctx, frame, x - frame.source.width * centre, y - frame.source.height * centre);
    }
    onFrame(canvas);
    requestAnimationFrame(draw);
  });

  hotReload(atlas, options);
  return {
    add: (slot) => void shown.push(slot),
    reveal: () => void shown.push(...slots.filter(({ hidden }) => hidden)),
    unload: () => atlas.dispose(),
  };
}
