export interface Game {
    renderer: {
        gl?: WebGLRenderingContext | null;
    } | null;
    events: Emitter;
    textures: Emitter & {
        list: Record<string, Texture>;
        remove(key: string): unknown;
        addAtlasJSONArray(key: string, pages: object[], entries: object[], normalMaps?: object[]): Texture | null;
    };
    anims: Animations & Emitter & {
        exists(key: string): boolean;
        create(config: {
            key: string;
            frames: FrameConfig[];
            frameRate: number;
            repeat: number;
        }): Animation | false;
    };
    scene: {
        scenes: {
            sys: Systems;
            load?: Loader;
        }[];
        systemScene?: Scene | null;
    };
    cache: Record<"json" | "tilemap" | "audio" | "xml" | "bitmapFont", Cache> & {
        custom: Partial<Record<string, Cache>>;
    };
    sound: {
        context?: AudioContext;
        sounds: {
            key: string;
            currentMarker: unknown;
        }[];
    };
}
export interface Cache {
    /** Null once the game is destroyed. */
    events: Emitter | null;
    exists(key: string): boolean;
    get(key: string): unknown;
    getKeys(): string[];
    add(key: string, value: unknown): unknown;
}
export type Emitter = Record<"on" | "once" | "off", (event: string, listener: (...args: never[]) => void) => unknown>;
export interface Scene {
    sys: {
        game: Game;
    };
    load: Loader;
}
export interface Loader extends Emitter {
    /** Null once its scene is destroyed. */
    systems: {
        game: Game;
    } | null;
    inflight: Set<LoaderFile> | {
        entries: LoaderFile[];
    };
    isLoading(): boolean;
    text(key: string, url: string): unknown;
    checkLoadQueue(): void;
    fileProcessComplete(file: LoaderFile): void;
}
export interface LoaderFile {
    type: string;
    key: string;
    src: string;
    state: number;
    multiFile?: {
        files: LoaderFile[];
    };
    xhrLoader: XMLHttpRequest;
    onProcess(): void;
    onProcessComplete(): void;
    onProcessError(): void;
}
/** A scene's plugins. It has none until it boots. */
export interface Systems {
    displayList?: {
        list: GameObject[];
    };
    updateList?: {
        getActive?(): GameObject[];
    };
    make?: {
        sprite(config: {
            key: string;
        }, add: boolean): {
            anims: AnimationState;
            destroy(): void;
        };
    };
}
export interface Texture {
    key: string;
    /** Null once destroyed. */
    manager: unknown;
    source: Source[];
    dataSource: Source[];
    frames: Record<string, TextureFrame>;
    firstFrame: string;
    frameTotal: number;
    customData: PageData & {
        meta?: PageData;
        textures?: PageData[];
    };
    has(name: string): boolean;
    get(name?: string | number | object): TextureFrame | undefined;
    add(name: string, page: number, x: number, y: number, width: number, height: number): TextureFrame | null;
}
/** What an atlas's JSON says about a page. */
export interface PageData {
    app?: string;
    image?: string;
    normalMap?: string;
    scale?: number | string;
}
export interface Source {
    source: unknown;
    image: unknown;
    width: number;
    height: number;
    isPowerOf2: boolean;
    scaleMode: number;
    compressionAlgorithm: unknown;
    glTexture: GLTexture | WebGLTexture | null;
    setFilter(mode: number): void;
    destroy(): void;
}
export interface GLTexture {
    webGLTexture: WebGLTexture;
    pixels: unknown;
    flipY: boolean;
    pma: boolean;
    wrapS: number;
    wrapT: number;
    minFilter: number;
    magFilter: number;
    format: number;
    update(pixels: unknown, width: number, height: number, flipY: boolean, ...sampling: number[]): void;
}
export interface VerticalUVs {
    v0: number;
    v1: number;
}
export interface TextureFrame extends VerticalUVs {
    name: string;
    texture: Texture | null;
    source: Source;
    sourceIndex: number;
    customData: object;
    x: number;
    y: number;
    realWidth: number;
    realHeight: number;
    rotated: boolean;
    customPivot: boolean;
    pivotX: number;
    pivotY: number;
    data: {
        trim: boolean;
        scale9: boolean;
        is3Slice: boolean;
        scale9Borders: object;
    };
    setSize(width: number, height: number, x: number, y: number): void;
    setTrim(sourceWidth: number, sourceHeight: number, x: number, y: number, width: number, height: number): void;
    setScale9?(x: number, y: number, width: number, height: number): void;
    updateUVs(): VerticalUVs;
    setCropUVs(...args: unknown[]): VerticalUVs;
    updateUVsInverted(): void;
    updateCropUVs(crop: unknown, flipX?: boolean, flipY?: boolean): void;
}
/** What the cache of bitmap fonts holds. `frame` names the part of the texture from which glyphs are measured. */
export interface FontEntry {
    data: FontData;
    texture: string;
    frame: string | null;
    fromAtlas?: boolean;
}
export interface FontData {
    font: string;
    size: number;
    lineHeight: number;
    chars: Record<number, object>;
    retroFont?: boolean;
}
export interface Animations {
    anims?: {
        getArray(): Animation[];
    } | null;
}
export interface FrameConfig {
    key: string;
    frame: string;
    duration: number;
}
export interface Pace {
    frameRate: number;
    duration: number;
    msPerFrame: number;
}
export interface Animation extends Pace {
    key: string;
    frames: AnimationFrame[];
    repeat: number;
    getFrames(textures: Game["textures"], frames: FrameConfig[]): AnimationFrame[];
    updateFrameSequence(): void;
}
export interface AnimationFrame {
    textureFrame: string | number;
    frame: TextureFrame;
    duration: number;
    index: number;
    isLast: boolean;
    nextFrame: AnimationFrame;
    prevFrame: AnimationFrame;
}
/** What a game passes to `play`. */
export type PlayRequest = string | {
    key: PlayRequest;
};
type Start = (request: PlayRequest, ...rest: unknown[]) => unknown;
export interface AnimationState extends Animations, Pace {
    parent: GameObject | null;
    animationManager: unknown;
    exists?(key: string): boolean;
    play(request: PlayRequest): unknown;
    /** Before 3.50 this and `repeat` have the names with an underscore. */
    startAnimation: Start;
    _startAnimation: Start;
    currentAnim: Animation | null;
    currentFrame: AnimationFrame | null;
    repeat: number;
    _repeat?: number;
    repeatCounter: number;
}
export interface GameObject {
    list?: GameObject[];
    anims?: AnimationState;
    frame?: TextureFrame;
    width: number;
    height: number;
    originX?: number;
    originY?: number;
    flipX?: boolean;
    flipY?: boolean;
    isCropped?: boolean;
    _crop?: unknown;
    setFrame?(name: string): void;
    setSizeToFrame?(): void;
    setOrigin?(x: number, y: number): void;
    updateDisplayOrigin?(): void;
    updateUVs?(): void;
    leftWidth: number;
    rightWidth: number;
    topHeight: number;
    bottomHeight: number;
    setSlices?(...sizes: number[]): void;
    fontData?: FontData | null;
    fromAtlas?: boolean;
    _fontSize?: number;
    _dirty?: boolean;
    displayFrame?: TextureFrame;
    currentFrame?: TextureFrame | null;
    dirty?: boolean;
    updateTileTexture?(): void;
}
export {};
