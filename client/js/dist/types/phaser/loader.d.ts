/**
 * Does in `preload` what `load.multiatlas` does with an `atlas.phaser.json`, but takes each page
 * from the best encoding that the renderer can draw, and applies the atlas's `filter`, `wrap`,
 * `mipmaps` and `alpha`. Pages are found beside `url`.
 */
export declare function loadAtlas(scene: {
    load: object;
    sys: object;
}, key: string, url: string): void;
