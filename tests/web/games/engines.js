/** Returns a version of Phaser, named as in package.json. The old ones have no module. */
export async function importPhaser(version) {
  const folder = `/engines/phaser${version}/dist`;
  if (version < 10) {
    const module = await import(`${folder}/phaser.esm.min.js`);
    return module.default ?? module;
  }
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: `${folder}/phaser.min.js`, onload, onerror }));
  });
  return window.Phaser;
}
