import type { Application, Container, Renderer, Texture } from "pixi.js";
import { type Look } from "./frame.js";
/** An animation whose frames or timing changed. */
export interface Rerun {
    former: Texture[];
    /** The sheet's own list, already up to date. */
    list: Texture[];
    /** Milliseconds for each frame, if the art says. */
    durations: number[] | undefined;
}
/**
 * Brings the display objects of one application in line with textures that changed in place.
 *
 * Marking textures `dynamic` would miss sprites made earlier, and would keep every later one in
 * memory through its listener. So the tree is walked instead: at each change, and from then on
 * before each render, which catches what was off the stage at the time.
 */
export declare class Views {
    #private;
    /** `textureFor` gives what a view with no texture was meant to show. */
    constructor(app: Pick<Application, "renderer" | "stage">, textureFor: (uid: number) => Texture | undefined);
    /** Null once the application is destroyed. */
    get renderer(): Renderer | null;
    /** `moved` holds the textures whose geometry changed, each with how it looked before. */
    refresh(moved: ReadonlyMap<Texture, Look>, reruns: readonly Rerun[]): void;
    /** Has all text laid out again, at the next refresh or render. */
    retypeset(): void;
    /** Returns the textures that the stage shows. */
    shown(): Set<Texture>;
    /** Called by the renderer. */
    prerender({ container }: {
        container: Container;
    }): void;
    stop(): void;
}
