const classOf = (name) => name.replace(/[\s%]/g, encodeURIComponent);

export default async function ({ board, url, images }) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url });
  await new Promise((resolve, reject) => document.head.append(Object.assign(link, { onload: resolve, onerror: reject })));
  await Promise.all(images.map((src) => Object.assign(new Image(), { src }).decode()));
  document.body.style.background = `rgb(${board.background})`;

  const loops = {};
  const sizes = board.cells.map(({ key, animation, time, x, y }) => {
    const element = document.body.appendChild(document.createElement("span"));
    element.className = classOf(animation ? `hero:${animation}` : `hero-${key}`);
    element.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; image-rendering: pixelated`;
    if (animation) {
      const [playing] = element.getAnimations();
      playing.pause();
      playing.currentTime = time;
      loops[animation] = playing.effect.getTiming().iterations === Infinity;
    }
    return [element.offsetWidth, element.offsetHeight];
  });
  return { sizes, loops, rules: link.sheet.cssRules.length };
}
