"use strict";
(() => {
  // src/auto/globals.ts
  var fetch = globalThis.fetch.bind(globalThis);
  var scriptTag = typeof document === "undefined" ? null : findScriptTag();
  function findScriptTag() {
    const running = document.currentScript;
    return running?.src.includes("/auto.js") ? running : document.querySelector('script[src*="/client/auto.js"]');
  }
  var url = scriptTag?.src.replace("/client/auto.js", "/client/packrat.js") ?? "";

  // src/live/address.ts
  var loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
  var firstPort = 7225;
  function usualPorts() {
    return Array.from({ length: 8 }, (_, i) => firstPort + i);
  }
  var fromVite = globalThis;
  function whereabouts(given) {
    const address = daemonAddress(given);
    if (!address) return void 0;
    if (given !== void 0) return { address, named: true, roams: false };
    if (fromVite.__PACKRAT_URL__ !== void 0) {
      return { address, named: true, roams: false, project: fromVite.__PACKRAT_PROJECT__, renew: () => whereabouts() };
    }
    const usual = loopback.test(address.hostname) && usualPorts().includes(Number(address.port));
    return { address, named: isServedByDaemon(), roams: usual && address.search === "" && address.origin !== location.origin };
  }
  function isServedByDaemon() {
    return /^https?:\/\/[^/]+\/client\/(packrat|pixi|phaser)\.js(\?|$)/.test(url);
  }
  function daemonAddress(given) {
    const page = globalThis.location?.href;
    const chosen = given ?? fromVite.__PACKRAT_URL__;
    const address = chosen === void 0 ? guess(page) : new URL(chosen, page);
    if (!address) return void 0;
    if (!address.pathname.endsWith("/")) address.pathname += "/";
    if (page !== void 0 && !address.searchParams.has("token")) {
      const { origin, searchParams } = new URL(page);
      const token = searchParams.get("token");
      if (token !== null && origin === address.origin) address.searchParams.set("token", token);
    }
    return address;
  }
  function guess(page) {
    if (isServedByDaemon()) {
      const self = url;
      return new URL(`/${new URL(self).search}`, self);
    }
    const local = page !== void 0 && /^https?:/.test(page) && loopback.test(new URL(page).hostname);
    return local ? new URL(`http://127.0.0.1:${String(firstPort)}/`) : void 0;
  }
  function resolvePath(address, path) {
    const url2 = new URL(`./${path.replace(/^\/+/, "")}`, address);
    const token = address.searchParams.get("token");
    if (token !== null) url2.searchParams.set("token", token);
    return url2;
  }

  // src/auto/boxes.ts
  function overlaps(a, b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  }
  function contains(outer, { x, y, width, height }) {
    return outer.x <= x && outer.y <= y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
  }
  function bounds({ a, b, c, d, e, f }, { x, y, width, height }) {
    return {
      x: a * x + c * y + e + Math.min(a * width, 0) + Math.min(c * height, 0),
      y: b * x + d * y + f + Math.min(b * width, 0) + Math.min(d * height, 0),
      width: Math.abs(a * width) + Math.abs(c * height),
      height: Math.abs(b * width) + Math.abs(d * height)
    };
  }
  function touched({ x, y, width, height }) {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
  }
  function clipped({ x, y, width, height }, size) {
    const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
    return { x: left, y: top, width: Math.min(x + width, size.width) - left, height: Math.min(y + height, size.height) - top };
  }

  // src/intercept.ts
  function intercept(owner, name, wrap) {
    const original = owner[name];
    let current = wrap(original);
    const forward = function(...args) {
      return current.apply(this, args);
    };
    owner[name] = forward;
    return () => {
      current = original;
      if (owner[name] === forward) owner[name] = original;
    };
  }

  // src/auto/hooks.ts
  var restorers = [];
  function prototypeOf(name) {
    return Reflect.get(globalThis, name)?.prototype;
  }
  function around(owner, names, wrapper) {
    const methods = owner;
    for (const name of names) {
      if (typeof methods?.[name] !== "function") continue;
      const wrap = (original) => function(...args) {
        return wrapper(this, args, (...given) => original.apply(this, given));
      };
      restorers.push(intercept(methods, name, wrap));
    }
  }
  function after(owner, names, observer) {
    around(owner, names, (self, args, call) => {
      const result = call(...args);
      observer(self, args, result);
      return result;
    });
  }
  function afterAccess(owner, name, access, observer) {
    const descriptor = owner && Object.getOwnPropertyDescriptor(owner, name);
    if (!descriptor) return;
    const hooked = { ...descriptor };
    after(hooked, [access], observer);
    Object.defineProperty(owner, name, hooked);
    restorers.push(() => Object.defineProperty(owner, name, descriptor));
  }
  function afterNew(name, observer) {
    const original = Reflect.get(globalThis, name);
    if (!original) return;
    const proxy = new Proxy(original, {
      construct(target, args, newTarget) {
        const made = Reflect.construct(target, args, newTarget);
        observer(args);
        return made;
      }
    });
    const { prototype } = original;
    const install = (value) => {
      Reflect.set(globalThis, name, value);
      Reflect.set(prototype, "constructor", value);
    };
    install(proxy);
    onUnhook(() => {
      install(original);
    });
  }
  function onUnhook(restore2) {
    restorers.push(restore2);
  }
  function unhook() {
    for (const restore2 of restorers.splice(0).reverse()) restore2();
  }

  // src/auto/cover.ts
  var pathMethods = ["beginPath", "closePath", "moveTo", "lineTo", "rect", "roundRect", "arc", "arcTo", "ellipse", "bezierCurveTo", "quadraticCurveTo"];
  var mostLooks = 30;
  var native = Object.getOwnPropertyDescriptors(prototypeOf("OffscreenCanvasRenderingContext2D") ?? {});
  var Cover = class {
    #ctx;
    #proof = null;
    /** Whether the proof has all of the game's current path. */
    #hasPath = false;
    #hasNews = false;
    #looks = 0;
    constructor(ctx) {
      this.#ctx = ctx;
    }
    /** Forgets what has been covered, since old pixels were drawn again. */
    restart() {
      this.#proof = null;
      this.#hasPath = this.#hasNews = false;
    }
    /** Repeats one of the `pathMethods`. */
    trace(method, args) {
      this.#hasPath ||= method === "beginPath";
      if (this.#hasPath) this.#repeat(method, args, {});
    }
    /** Repeats an unclipped `drawImage`, `fill`, `fillRect` or `clearRect`. */
    paint(method, args) {
      const { fillStyle, globalAlpha, globalCompositeOperation, imageSmoothingEnabled, filter = "none" } = this.#ctx;
      const hasShape = method !== "fill" || this.#hasPath || args[0] instanceof Path2D;
      const isOnTop = filter === "none" && (globalCompositeOperation === "source-over" || globalCompositeOperation === "copy");
      if (method === "clearRect") this.#repeat("fillRect", args, { fillStyle: "#000", globalAlpha: 1 });
      else if (hasShape && isOnTop) this.#repeat(method, args, { fillStyle, globalAlpha, imageSmoothingEnabled });
      else return;
      this.#hasNews = true;
    }
    /** Reports whether what was painted since the last call has completed the cover. */
    check() {
      if (!this.#hasNews || !this.#proof) return false;
      this.#hasNews = false;
      const { width, height } = this.#proof.canvas;
      try {
        const { data } = this.#call("getImageData", [0, 0, width, height]);
        let alpha = 3;
        while (data[alpha] === 255) alpha += 4;
        if (alpha > data.length) return true;
      } catch {
      }
      if (++this.#looks >= mostLooks) this.restart();
      return false;
    }
    #repeat(method, args, style2) {
      if (this.#looks >= mostLooks || !("drawImage" in native)) return;
      const { width, height } = this.#ctx.canvas;
      this.#proof ??= new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      if (!this.#proof) return;
      Object.assign(this.#proof, style2).setTransform(this.#ctx.getTransform());
      this.#call(method, args);
    }
    #call(method, args) {
      return (native[method]?.value).apply(this.#proof, args);
    }
  };

  // src/clock.ts
  function pageTime() {
    return new Event("").timeStamp;
  }
  function wallTime(time) {
    return Date.now() - (pageTime() - time);
  }
  function pageAge() {
    return Math.max(Date.now() - performance.timeOrigin, pageTime());
  }

  // src/auto/origins.ts
  var Origin = class {
    /** The latest of its URLs. */
    url;
    /** When the first request began, and when the last one began or ended, by `Date.now()`. */
    first = Infinity;
    last = 0;
    /** Whether any request has ended. */
    answered = false;
    /** Whether something loaded or read it whose pixels cannot be followed, such as a style sheet. */
    untraced = false;
    /** The answers to `fetch` and `XMLHttpRequest` that have not been seen to become a picture. */
    undecoded = 0;
    /** The picture that stands in for a page which has changed. */
    replacement;
    /** Names the replacement's pixels. */
    content;
    /** How often it has been replaced. */
    version = 0;
    constructor(url2) {
      this.url = url2;
    }
    /** Whether all of its pixels went where marks follow them. */
    get isFollowed() {
      return !this.untraced && this.undecoded <= 0;
    }
  };
  var mostOrigins = 2e4;
  var loads = {
    origins: /* @__PURE__ */ new Map(),
    /** Since when something that cannot be watched, such as a worker, may have loaded any file. */
    unwatchedSince: Infinity,
    /** Hears of each request, and of each worker. */
    listener: void 0
  };
  var responses = /* @__PURE__ */ new WeakMap();
  var blobs = /* @__PURE__ */ new WeakMap();
  var objectURLs = /* @__PURE__ */ new Map();
  function originAt(url2) {
    if (!url2.startsWith("http")) return objectURLs.get(url2);
    const key2 = url2.replace(/[?#].*/, "");
    const { origins } = loads;
    if (origins.size < mostOrigins && !origins.has(key2)) origins.set(key2, new Origin(url2));
    if (!origins.has(key2)) noteUnwatched();
    return origins.get(key2);
  }
  function decodeBlob(blob) {
    const known = blobs.get(blob);
    if (known?.decoded === false) {
      known.decoded = true;
      known.origin.undecoded--;
    }
    return known?.origin;
  }
  function noteLoad(url2, began, ended) {
    const origin = url2.startsWith("http") ? originAt(url2) : void 0;
    if (!origin) return void 0;
    origin.url = url2;
    origin.first = Math.min(origin.first, began);
    origin.last = Math.max(origin.last, ended ?? began);
    origin.answered ||= ended !== void 0;
    loads.listener?.(origin);
    return origin;
  }
  function noteUnwatched() {
    if (loads.unwatchedSince !== Infinity) return;
    loads.unwatchedSince = Date.now();
    loads.listener?.();
  }
  function watchLoads() {
    watchFetch();
    watchRequests();
    watchBlobs();
    watchTimeline();
  }
  function absolute(url2, base = document.baseURI) {
    try {
      return new URL(url2 instanceof Request ? url2.url : String(url2), base).href;
    } catch {
      return "";
    }
  }
  function isGet(method) {
    return typeof method !== "string" || method.toUpperCase() === "GET";
  }
  function noteBlob(blob, origin) {
    if (origin && blob instanceof Blob && !blobs.has(blob)) blobs.set(blob, { origin, decoded: false });
  }
  function noteAnswer(url2) {
    const origin = noteLoad(url2, Date.now(), Date.now()) ?? objectURLs.get(url2);
    if (origin) origin.undecoded++;
    return origin;
  }
  function watchFetch() {
    around(globalThis, ["fetch"], (_, args, call) => {
      const [input, init] = args;
      const answer = call(...args);
      if (!isGet(init?.method ?? (input instanceof Request ? input.method : void 0))) return answer;
      const url2 = absolute(input);
      noteLoad(url2, Date.now());
      return answer.then((response) => {
        const origin = noteAnswer(url2);
        if (origin) responses.set(response, origin);
        return response;
      });
    });
    after(Response.prototype, ["clone"], (response, _, copy) => {
      const origin = responses.get(response);
      if (!origin) return;
      origin.undecoded++;
      responses.set(copy, origin);
    });
    around(
      Response.prototype,
      ["blob"],
      (response, _, call) => call().then((blob) => {
        noteBlob(blob, responses.get(response));
        return blob;
      })
    );
  }
  function watchRequests() {
    const { prototype } = XMLHttpRequest;
    const urls = /* @__PURE__ */ new WeakMap();
    function noteEnd() {
      noteAnswer(urls.get(this) ?? "");
    }
    after(prototype, ["open"], (request2, [method, url2]) => {
      urls.set(request2, isGet(method) ? absolute(url2) : "");
      noteLoad(urls.get(request2) ?? "", Date.now());
      request2.addEventListener("load", noteEnd);
    });
    afterAccess(prototype, "response", "get", (request2, _, response) => {
      if (response instanceof Blob) noteBlob(response, originAt(urls.get(request2) ?? ""));
    });
  }
  function watchBlobs() {
    after(URL, ["createObjectURL"], (_, [blob], url2) => {
      const origin = blob instanceof Blob ? decodeBlob(blob) : void 0;
      if (origin) objectURLs.set(url2, origin);
    });
    onUnhook(() => {
      objectURLs.clear();
    });
    const noteRead = (blob) => {
      const known = blob instanceof Blob ? blobs.get(blob) : void 0;
      if (known) known.origin.untraced = true;
    };
    after(Blob.prototype, ["arrayBuffer", "bytes", "slice", "stream"], noteRead);
    after(prototypeOf("FileReader"), ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL"], (_, [blob]) => {
      noteRead(blob);
    });
  }
  function watchTimeline() {
    const hooked = pageTime();
    const note = (entries) => {
      for (const { name, initiatorType, startTime, responseEnd } of entries) {
        const isScripted = ["fetch", "xmlhttprequest", "beacon"].includes(initiatorType);
        if (isScripted && startTime >= hooked || isImportOfURL(name)) continue;
        const origin = noteLoad(name, wallTime(startTime), wallTime(responseEnd));
        const isTraced = ["img", "link"].includes(initiatorType) && responseEnd >= hooked;
        if (origin && !isTraced) origin.untraced = true;
      }
    };
    const observer = new PerformanceObserver((list) => {
      note(list.getEntries());
    });
    observer.observe({ type: "resource", buffered: true });
    onUnhook(() => {
      observer.disconnect();
    });
  }
  function isImportOfURL(url2) {
    return /\.(png|webp|jpg)\?(.*&)?import\b/.test(url2) && !/[?&](inline|raw)\b/.test(url2);
  }

  // src/auto/weak.ts
  var WeakList = class {
    #members = /* @__PURE__ */ new WeakSet();
    #references = /* @__PURE__ */ new Set();
    #registry = new FinalizationRegistry((reference) => this.#references.delete(reference));
    add(member) {
      if (this.#members.has(member)) return;
      const reference = new WeakRef(member);
      this.#members.add(member);
      this.#references.add(reference);
      this.#registry.register(member, reference);
    }
    list() {
      return [...this.#references].flatMap((reference) => reference.deref() ?? []);
    }
  };
  function ensure(map, key2, make) {
    let value = map.get(key2);
    if (value === void 0) map.set(key2, value = make());
    return value;
  }

  // src/auto/surface.ts
  var unmarked = /* @__PURE__ */ new Map();
  var Surface = class {
    marks = /* @__PURE__ */ new Map();
    /** The files that have been replaced since their pixels came here. */
    get outdated() {
      return [...this.marks].flatMap(([origin, version]) => version < origin.version ? origin : []);
    }
    absorb(marks) {
      for (const [origin, version] of marks) {
        if ((this.marks.get(origin) ?? Infinity) <= version) continue;
        this.marks.set(origin, version);
        if (version < origin.version) screen.onOutdated?.();
      }
    }
    /** Notes that all of its pixels have been replaced. */
    clear() {
      this.marks.clear();
    }
  };
  var escaped = new Surface();
  var surfaces = /* @__PURE__ */ new WeakMap();
  var elements = new WeakList();
  var screen = {
    /** Called when old pixels spread. */
    onOutdated: void 0,
    /** Returns the files of which a canvas in the document may show an old version. */
    outdated() {
      const shown2 = elements.list().filter((canvas) => canvas.isConnected);
      return shown2.flatMap((canvas) => surfaceOf(canvas).outdated);
    }
  };
  function surfaceOf(holder) {
    return ensure(surfaces, holder, () => {
      if (holder instanceof HTMLCanvasElement) elements.add(holder);
      return new Surface();
    });
  }
  function shareSurface(holder, other) {
    surfaces.set(other, surfaceOf(holder));
  }

  // src/auto/sources.ts
  var View = class _View {
    origin;
    /** The replacement of the file, decoded in the same way. */
    standIn;
    /** Says which version of the file the game's own picture, or the stand-in, shows. */
    marks;
    /** The arguments of each `createImageBitmap` on the way, after the source. */
    #steps;
    #start;
    constructor(origin, start2, version, steps = []) {
      this.origin = origin;
      this.marks = /* @__PURE__ */ new Map([[origin, version]]);
      this.#start = start2;
      this.#steps = steps;
      ensure(viewsByOrigin, origin, () => new WeakList()).add(this);
    }
    get version() {
      return this.marks.get(this.origin) ?? 0;
    }
    /** Returns the view of a bitmap that is made from this one. */
    derive(args) {
      return new _View(this.origin, this.#start, this.version, [...this.#steps, copied(args)]);
    }
    async decode(file) {
      let picture = this.#start === "image" ? await decodeImage(file) : file;
      for (const args of this.#steps) picture = await createImageBitmap(picture, ...args);
      return picture;
    }
  };
  var viewsByOrigin = /* @__PURE__ */ new WeakMap();
  var imageViews = /* @__PURE__ */ new WeakMap();
  var bitmapViews = /* @__PURE__ */ new WeakMap();
  var lastDrawn = /* @__PURE__ */ new WeakMap();
  function sourceOf(picture) {
    const view = viewOf(picture);
    if (view) return { picture: view.standIn ?? picture, marks: view.marks, view };
    if (picture instanceof SVGImageElement) noteUntraced(absolute(picture.href.baseVal));
    return { picture, marks: typeof picture === "object" && picture !== null ? surfaceOf(picture).marks : unmarked };
  }
  function ownMarksOf(picture) {
    const { marks, view } = sourceOf(picture);
    return view?.standIn ? /* @__PURE__ */ new Map([[view.origin, 0]]) : marks;
  }
  function viewOf(picture) {
    if (picture instanceof ImageBitmap && !bitmapViews.has(picture)) noteUnwatched();
    if (picture instanceof ImageBitmap) return picture.width > 0 ? bitmapViews.get(picture) : void 0;
    if (!(picture instanceof HTMLImageElement) || picture.naturalWidth === 0) return void 0;
    const url2 = picture.currentSrc;
    const known = lastDrawn.get(picture);
    if (known?.url === url2) return known.view;
    const origin = originAt(url2);
    if (origin?.last === 0) setTimeout(noteIfUnlisted, 1e3, origin);
    const view = origin && imageViewOf(origin);
    lastDrawn.set(picture, { url: url2, view });
    return view;
  }
  function noteIfUnlisted(origin) {
    if (origin.last === 0) noteLoad(origin.url, wallTime(0), wallTime(0));
  }
  function noteUntraced(url2) {
    const origin = originAt(url2);
    if (origin) origin.untraced = true;
  }
  function imageViewOf(origin) {
    return ensure(imageViews, origin, () => new View(origin, "image", 0));
  }
  async function prepareReplacement(origin, file) {
    imageViewOf(origin);
    const decoded = /* @__PURE__ */ new Map();
    const views = () => viewsByOrigin.get(origin)?.list() ?? [];
    await Promise.all(views().map(async (view) => decoded.set(view, await view.decode(file))));
    return () => {
      origin.replacement = file;
      origin.version++;
      for (const [view, standIn] of decoded) {
        if (view.standIn instanceof ImageBitmap) view.standIn.close();
        Object.assign(view, { standIn, marks: /* @__PURE__ */ new Map([[origin, origin.version]]) });
      }
    };
  }
  async function decodeImage(file) {
    const image = new Image();
    const loaded = new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
    image.src = URL.createObjectURL(file);
    await loaded.finally(() => {
      URL.revokeObjectURL(image.src);
    });
    return image;
  }
  function copied(args) {
    return args.map((arg) => typeof arg === "object" ? { ...arg } : arg);
  }
  function watchSources() {
    around(globalThis, ["createImageBitmap"], (_, [given, ...args], call) => {
      const source = given instanceof Blob ? sourceOfBlob(given) : sourceOf(given);
      const view = source.view?.derive(args);
      const marks = new Map(source.marks);
      return call(source.picture, ...args).then((bitmap) => {
        bitmapViews.set(bitmap, view);
        if (!view) surfaceOf(bitmap).absorb(marks);
        return bitmap;
      });
    });
    after(HTMLCanvasElement.prototype, ["transferControlToOffscreen"], (canvas, _, offscreen) => {
      shareSurface(canvas, offscreen);
    });
    after(prototypeOf("OffscreenCanvas"), ["transferToImageBitmap"], (canvas, _, bitmap) => {
      bitmapViews.set(bitmap, void 0);
      surfaceOf(bitmap).absorb(surfaceOf(canvas).marks);
      surfaceOf(canvas).clear();
    });
    const presenter = prototypeOf("ImageBitmapRenderingContext");
    around(presenter, ["transferFromImageBitmap"], ({ canvas }, args, call) => {
      const marks = ownMarksOf(args[0]);
      call(...args);
      surfaceOf(canvas).clear();
      surfaceOf(canvas).absorb(marks);
    });
    watchEscapes();
  }
  function sourceOfBlob(blob) {
    const origin = decodeBlob(blob);
    if (!origin) return { picture: blob, marks: unmarked };
    const view = new View(origin, "blob", origin.version);
    return { picture: origin.replacement ?? blob, marks: view.marks, view };
  }
  function watchEscapes() {
    const escape = (picture) => {
      escaped.absorb(ownMarksOf(picture));
    };
    for (const name of ["HTMLCanvasElement", "OffscreenCanvas"]) {
      after(prototypeOf(name), ["toDataURL", "toBlob", "convertToBlob", "captureStream"], escape);
    }
    afterNew("VideoFrame", ([picture]) => {
      escape(picture);
    });
  }

  // src/auto/canvas.ts
  var mostStamps = 2048;
  var drawings = /* @__PURE__ */ new WeakMap();
  var allDrawings = new WeakList();
  var hasPatterns = false;
  var repainting = false;
  var hasReplaced = false;
  function drawingOf(ctx) {
    return ensure(drawings, ctx.canvas, () => {
      const drawing = { ctx, stamps: [], depth: 0, clipDepth: Infinity };
      allDrawings.add(drawing);
      return drawing;
    });
  }
  function collageOf(canvas) {
    const drawing = drawings.get(canvas);
    const { alpha = true, colorSpace = "srgb" } = drawing?.ctx?.getContextAttributes?.() ?? {};
    return alpha && colorSpace === "srgb" ? drawing?.stamps?.slice() : void 0;
  }
  function separateStamps(stamps, origin) {
    const own = stamps.filter(({ view }) => view?.origin === origin);
    const isSeparate = (stamp) => !stamps.some((other) => other !== stamp && overlaps(other.box, stamp.box));
    return own.every((stamp) => stamp.view?.version === origin.version && isSeparate(stamp)) ? own : void 0;
  }
  function restamp(ctx, { box, view, matrix, args, smoothing }, left = 0, top = 0) {
    if (!view?.standIn) return;
    repainting = true;
    ctx.save();
    try {
      Object.assign(ctx, smoothing, { globalAlpha: 1, globalCompositeOperation: "source-over", shadowColor: "transparent" });
      if ("filter" in ctx) ctx.filter = "none";
      ctx.setTransform(1, 0, 0, 1, -left, -top);
      ctx.clearRect(box.x, box.y, box.width, box.height);
      ctx.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
      ctx.drawImage(view.standIn, ...args);
    } finally {
      ctx.restore();
      repainting = false;
    }
  }
  function repaintCanvases(origin) {
    hasReplaced = true;
    for (const drawing of allDrawings.list()) {
      const { ctx, stamps, clipDepth } = drawing;
      const { marks } = surfaceOf(ctx.canvas);
      if (marks.has(origin)) drawing.cover?.restart();
      const own = stamps && marks.has(origin) && clipDepth === Infinity ? separateStamps(stamps, origin) : void 0;
      if (!own) {
        if (marks.has(origin)) drawing.cover = new Cover(ctx);
        continue;
      }
      for (const stamp of own) restamp(ctx, stamp);
      marks.set(origin, origin.version);
    }
  }
  function watchCanvases() {
    for (const name of ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D"]) watchContexts(prototypeOf(name));
    for (const name of ["HTMLCanvasElement", "OffscreenCanvas"]) {
      for (const side of ["width", "height"]) afterAccess(prototypeOf(name), side, "set", noteReset);
    }
    after(prototypeOf("OffscreenCanvas"), ["transferToImageBitmap"], (canvas) => {
      const drawing = drawings.get(canvas);
      if (drawing) drawing.stamps = [];
    });
    after(Element.prototype, ["setAttribute"], (element2, [name]) => {
      if (element2 instanceof HTMLCanvasElement && (name === "width" || name === "height")) noteReset(element2);
    });
  }
  function watchContexts(prototype) {
    around(prototype, ["drawImage"], (ctx, [given, ...args], call) => {
      if (repainting) return call(given, ...args);
      const source = sourceOf(given);
      call(source.picture, ...args);
      if (hasReplaced) {
        checkCover(drawings.get(given));
        noteCover(ctx, "drawImage", [source.picture, ...args]);
      }
      noteImage(ctx, source, args);
      return void 0;
    });
    around(prototype, ["createPattern"], (_, [given, ...args], call) => {
      const { picture, marks } = sourceOf(given);
      const pattern = call(picture, ...args);
      if (pattern) surfaceOf(pattern).absorb(marks);
      hasPatterns ||= marks.size > 0;
      return pattern;
    });
    after(prototype, ["clearRect"], (ctx, args) => {
      if (repainting) return;
      if (covers(ctx, args)) noteBlank(ctx);
      else drawingOf(ctx).stamps = void 0;
      noteCover(ctx, "clearRect", args);
    });
    after(prototype, ["fillRect"], (ctx, args) => {
      if (surfaceOf(ctx.canvas).marks.size > 0 && covers(ctx, args) && fillsOpaquely(ctx)) noteBlank(ctx);
      noteCover(ctx, "fillRect", args);
      notePaint(ctx, "fillStyle");
    });
    after(prototype, ["fill"], (ctx, args) => {
      noteCover(ctx, "fill", args);
      notePaint(ctx, "fillStyle");
    });
    for (const method of pathMethods) {
      after(prototype, [method], (ctx, args) => {
        if (hasReplaced) drawings.get(ctx.canvas)?.cover?.trace(method, args);
      });
    }
    after(prototype, ["fillText", "putImageData", "drawFocusIfNeeded"], (ctx) => {
      notePaint(ctx, "fillStyle");
    });
    after(prototype, ["stroke", "strokeRect", "strokeText"], (ctx) => {
      notePaint(ctx, "strokeStyle");
    });
    after(prototype, ["getImageData"], ({ canvas }) => {
      escaped.absorb(surfaceOf(canvas).marks);
    });
    watchClips(prototype);
  }
  function watchClips(prototype) {
    after(prototype, ["save"], (ctx) => drawingOf(ctx).depth++);
    after(prototype, ["restore"], (ctx) => {
      const drawing = drawingOf(ctx);
      drawing.depth = Math.max(drawing.depth - 1, 0);
      if (drawing.depth < drawing.clipDepth) drawing.clipDepth = Infinity;
    });
    after(prototype, ["clip"], (ctx) => {
      const drawing = drawingOf(ctx);
      drawing.clipDepth = Math.min(drawing.clipDepth, drawing.depth);
    });
    after(prototype, ["reset"], ({ canvas }) => {
      noteReset(canvas);
    });
  }
  function noteReset(canvas) {
    const drawing = drawings.get(canvas);
    if (!drawing) return;
    Object.assign(drawing, { depth: 0, clipDepth: Infinity });
    noteBlank(drawing.ctx);
  }
  function noteBlank(ctx) {
    surfaceOf(ctx.canvas).clear();
    Object.assign(drawingOf(ctx), { stamps: [], cover: void 0 });
  }
  function noteCover(ctx, method, args) {
    const drawing = drawingOf(ctx);
    if (!drawing.cover || drawing.clipDepth !== Infinity) return;
    drawing.cover.paint(method, args);
    queueMicrotask(() => {
      checkCover(drawing);
    });
  }
  function checkCover(drawing) {
    if (!drawing?.cover?.check()) return;
    drawing.cover = void 0;
    const { marks } = surfaceOf(drawing.ctx.canvas);
    for (const origin of marks.keys()) marks.set(origin, origin.version);
  }
  function absorb(drawing, marks) {
    surfaceOf(drawing.ctx.canvas).absorb(marks);
    if (!hasReplaced) return;
    for (const [origin, version] of marks) {
      if (version < origin.version) (drawing.cover ??= new Cover(drawing.ctx)).restart();
    }
  }
  function notePaint(ctx, style2) {
    drawingOf(ctx).stamps = void 0;
    const paint = hasPatterns && ctx[style2];
    if (paint instanceof CanvasPattern) absorb(drawingOf(ctx), surfaceOf(paint).marks);
  }
  function noteImage(ctx, { picture, marks, view }, args) {
    const drawing = drawingOf(ctx);
    absorb(drawing, marks);
    if (!drawing.stamps) return;
    const canRepeat = view !== void 0 || marks.size === 0;
    if (!canRepeat || drawing.stamps.length >= mostStamps || !isPlain(drawing)) {
      drawing.stamps = void 0;
      return;
    }
    const matrix = ctx.getTransform();
    const { imageSmoothingEnabled, imageSmoothingQuality } = ctx;
    const box = touched(bounds(matrix, destination(picture, args)));
    drawing.stamps.push({ box, view, matrix, args, smoothing: { imageSmoothingEnabled, imageSmoothingQuality } });
  }
  function destination(picture, args) {
    const [x = 0, y = 0, width, height] = (args.length === 8 ? args.slice(4) : args).map(Number);
    return width === void 0 || height === void 0 ? { x, y, ...sizeOf(picture) } : { x, y, width, height };
  }
  function sizeOf(picture) {
    if (picture instanceof HTMLImageElement) return { width: picture.naturalWidth, height: picture.naturalHeight };
    const { width, height } = picture;
    const isKnown = typeof width === "number" && typeof height === "number" && !(picture instanceof HTMLVideoElement);
    return isKnown ? { width, height } : { width: 2 ** 30, height: 2 ** 30 };
  }
  function isPlain({ ctx, clipDepth }) {
    const hasShadow = ctx.shadowBlur !== 0 || ctx.shadowOffsetX !== 0 || ctx.shadowOffsetY !== 0;
    const hasFilter = "filter" in ctx && ctx.filter !== "none";
    return clipDepth === Infinity && ctx.globalAlpha === 1 && ctx.globalCompositeOperation === "source-over" && !hasShadow && !hasFilter;
  }
  function covers(ctx, args) {
    const [x = 0, y = 0, width = 0, height = 0] = args.map(Number);
    const matrix = ctx.getTransform();
    const isUpright = matrix.b === 0 && matrix.c === 0;
    const whole = { x: 0, y: 0, width: ctx.canvas.width, height: ctx.canvas.height };
    return isUpright && drawingOf(ctx).clipDepth === Infinity && contains(touched(bounds(matrix, { x, y, width, height })), whole);
  }
  function fillsOpaquely(ctx) {
    const { fillStyle } = ctx;
    return typeof fillStyle === "string" && fillStyle.startsWith("#") && isPlain(drawingOf(ctx));
  }

  // src/manifest.ts
  function uprightSize({ frame, rotated }) {
    return rotated ? { width: frame.height, height: frame.width } : { width: frame.width, height: frame.height };
  }
  function checkManifest(json, file) {
    const fail = (cause) => new Error(`${file}: ${cause}`);
    const head = json ?? {};
    if (head.format !== "packrat") {
      throw fail(`not a packrat manifest; list "packrat" in the atlas's formats and load its atlas.json`);
    }
    if (head.version !== 1) {
      throw fail(`manifest version ${String(head.version)} is not supported; update @packrat/client`);
    }
    for (const list of ["pages", "frames", "animations"]) {
      if (!Array.isArray(head[list])) throw fail(`"${list}" is not a list; run packrat build again`);
    }
    const manifest = json;
    for (const frame of manifest.frames) {
      if (!frame?.frame || !frame.source || !frame.offset || !manifest.pages[frame.page ?? -1]) {
        throw fail(`frame "${String(frame?.key)}" lacks its page or rectangle; run packrat build again`);
      }
    }
    return manifest;
  }

  // src/picture.ts
  function shown(url2) {
    return url2.href.replace(/[?#].*/, "");
  }
  async function request(url2, init) {
    const response = await fetch(url2, init).catch((cause) => {
      throw new Error(`${shown(url2)}: no answer; check that its server runs and allows this origin`, { cause });
    });
    if (!response.ok) throw new Error(`${shown(url2)}: HTTP ${String(response.status)}; check the address`);
    return response;
  }
  async function fetchManifest(url2, init) {
    const response = await request(url2, init);
    const json = await response.json().catch((cause) => {
      throw new Error(`${shown(url2)}: not JSON; check the address and run packrat build`, { cause });
    });
    return checkManifest(json, shown(url2));
  }
  async function fetchPicture(url2, decoding, init) {
    return decodePicture(await (await request(url2, init)).blob(), url2, decoding);
  }
  async function decodePicture(blob, url2, decoding) {
    const premultiplyAlpha = decoding === "raw" ? "none" : "premultiply";
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha }).catch((cause) => {
      throw new Error(`${shown(url2)}: not an image; check the address and run packrat build`, { cause });
    });
    return decoding === "restore" ? restore(bitmap) : bitmap;
  }
  function restore(bitmap) {
    const canvas = toCanvas(bitmap);
    const image = context(canvas).getImageData(0, 0, canvas.width, canvas.height);
    const { data } = image;
    for (let i = 0; i < data.length; i += 4) {
      const alpha = data[i + 3] ?? 0;
      if (alpha === 0 || alpha === 255) continue;
      for (let c = i; c < i + 3; c++) data[c] = (data[c] ?? 0) * 255 / alpha;
    }
    context(canvas).putImageData(image, 0, 0);
    return canvas;
  }
  function createCanvas({ width, height }) {
    if (typeof document === "undefined") return new OffscreenCanvas(width, height);
    return Object.assign(document.createElement("canvas"), { width, height });
  }
  function context(canvas) {
    const ctx = canvas.getContext("2d");
    if (!ctx) throw new Error("the browser has no memory for another canvas; lower the atlas's max_size");
    return ctx;
  }
  function toCanvas(picture) {
    if ("getContext" in picture) return picture;
    const canvas = createCanvas(picture);
    context(canvas).drawImage(picture, 0, 0);
    picture.close();
    return canvas;
  }
  function free(picture) {
    if ("close" in picture) picture.close();
    else picture.width = picture.height = 0;
  }

  // src/live/message.ts
  var protocol = 1;

  // src/live/pushed.ts
  var keptBytes = 1 << 20;
  var lineFeed = 10;
  var Pushed = class {
    #blobs = /* @__PURE__ */ new Map();
    #bytes = 0;
    /** Takes a binary message: a path, a line feed and a PNG. */
    add(message) {
      const bytes = new Uint8Array(message);
      const end = bytes.indexOf(lineFeed);
      const path = new TextDecoder().decode(bytes.subarray(0, end));
      if (end < 0 || this.#blobs.has(path)) return;
      const blob = new Blob([bytes.subarray(end + 1)], { type: "image/png" });
      this.#blobs.set(path, blob);
      this.#bytes += blob.size;
      for (const [oldest, { size }] of this.#blobs) {
        if (this.#bytes <= keptBytes) break;
        this.#blobs.delete(oldest);
        this.#bytes -= size;
      }
    }
    get(path) {
      return this.#blobs.get(path);
    }
  };

  // src/live/daemon.ts
  var firstRetry = 100;
  var longestRetry = 5e3;
  var doubtInterval = 1e3;
  var Daemon = class {
    #address;
    #finder;
    #project;
    /** The latest search, and the one that waits for it to end. */
    #search = Promise.resolve();
    #nextSearch;
    /** Whether something was kept from the game, which a new hello must then bring. */
    #withheld = false;
    #listeners = /* @__PURE__ */ new Set();
    #closing = new AbortController();
    #atlases = /* @__PURE__ */ new Map();
    #errors = [];
    #files = /* @__PURE__ */ new Map();
    #pushed = new Pushed();
    #connected = false;
    #socket;
    #timer;
    #delay = firstRetry;
    #heard = 0;
    /** `url` may carry a `?token=`. Without a finder, this is a tool and no game: it follows whichever project is served there. */
    constructor(url2, finder) {
      this.#address = daemonAddress(url2);
      this.#finder = finder;
      if (this.#address) void this.#open();
    }
    get connected() {
      return this.#connected;
    }
    /** The ID of the project that was last connected to. */
    get project() {
      return this.#project;
    }
    /** The newest revision of each atlas, by name. */
    get atlases() {
      return this.#atlases;
    }
    /** The outputs of the groups of files. */
    get files() {
      return [...this.#files.values()];
    }
    /** The errors that stand; none while offline. */
    get errors() {
      return this.#errors;
    }
    /** Returns the URL, token included, of one of the daemon's paths. */
    resolve(path) {
      if (!this.#address) throw new Error("no daemon address is known; pass its url");
      return resolvePath(this.#address, path);
    }
    /**
     * Returns the page or patch at one of the daemon's paths, without a request if it came with a message.
     * @internal
     */
    picture(path, decoding, init) {
      const url2 = this.resolve(path);
      const blob = this.#pushed.get(path);
      return blob ? decodePicture(blob, url2, decoding) : fetchPicture(url2, decoding, init);
    }
    /** Calls `listener` once each event is reflected above, until the returned function is called. */
    subscribe(listener) {
      this.#listeners.add(listener);
      return () => this.#listeners.delete(listener);
    }
    close() {
      this.#closing.abort();
      this.#finder?.close();
      clearTimeout(this.#timer);
      this.#listeners.clear();
      this.#socket?.close();
      this.#connected = false;
    }
    /**
     * Reports whether the game may take what the daemon has said so far. If not, a hello follows once it may.
     * `isSave` is false for the first revision of an atlas.
     * @internal
     */
    async vouch(isSave) {
      if (!this.#finder || this.#finder.isSureOf(this.#project)) return this.#connected;
      const socket = this.#socket;
      const project = this.#project;
      const found = await this.#find(this.#finder);
      const same = found !== void 0 && found.project === project;
      if (!same) socket?.close();
      if (!same || !found.trusted || isSave && !this.#finder.allowsSaves()) {
        this.#withheld = true;
        return false;
      }
      if (this.#withheld) void this.resync();
      return true;
    }
    /** Searches one at a time, and never answers with one that began before the call. */
    #find(finder) {
      this.#nextSearch ??= this.#search.then(() => {
        this.#nextSearch = void 0;
        return finder.find().catch(() => void 0);
      });
      this.#search = this.#nextSearch;
      return this.#nextSearch;
    }
    /** While another daemon may be the game's, looks for it. */
    async #watch(socket, finder) {
      while (socket.readyState <= WebSocket.OPEN) {
        await new Promise((resolve) => setTimeout(resolve, doubtInterval));
        if (socket.readyState !== WebSocket.OPEN) continue;
        if (await finder.hasDoubts()) await this.vouch(this.#withheld);
        else if (this.#withheld) await this.resync();
      }
    }
    /**
     * Asks for the whole state again, as when a URL in it no longer answers.
     * @internal
     */
    async resync() {
      const heard = this.#heard;
      const hello = await this.#status();
      if (hello && hello.project === this.#project && this.#connected && heard === this.#heard) this.#receive(hello);
    }
    /**
     * Returns the names of the groups of files, empty ones too.
     * @internal
     */
    async groups() {
      const overview = await this.#get("/inspect");
      return overview?.files?.map(({ name }) => name) ?? [];
    }
    /**
     * Returns the files that were written or removed since the web page began to load, or undefined if there is no answer.
     * @internal
     */
    async filesSinceLoad() {
      const groups = new Set(this.files.map(({ group }) => group));
      if (groups.size === 0) return [];
      const age = pageAge() / 1e3;
      const query = new URLSearchParams({ tool: "", wait: "0", age: age.toFixed(3) });
      for (const group of groups) query.append("want", group);
      return (await this.#get(`/follow?${String(query)}`))?.files;
    }
    async #status() {
      const message = await this.#get("/status");
      return message?.type === "hello" ? message : void 0;
    }
    async #get(path) {
      try {
        return await (await request(this.resolve(path), { cache: "no-store", signal: this.#closing.signal })).json();
      } catch {
        return void 0;
      }
    }
    // A WebSocket takes none of the six HTTP connections that all tabs share for a host. Browsers
    // delay one ever longer after failures, though, so it is opened only once /status answers.
    async #open() {
      const finder = this.#finder;
      const found = finder ? await this.#find(finder) : await this.#status();
      if (this.#closing.signal.aborted) return;
      if (!found) {
        this.#retry();
        return;
      }
      if ("address" in found) this.#address = found.address;
      const url2 = this.resolve("/ws");
      url2.protocol = url2.protocol === "https:" ? "wss:" : "ws:";
      url2.searchParams.set("patches", "");
      if (!finder) url2.searchParams.set("tool", "");
      if (found.project !== void 0) url2.searchParams.set("project", found.project);
      const socket = this.#socket = new WebSocket(url2);
      socket.binaryType = "arraybuffer";
      socket.onmessage = ({ data }) => {
        if (typeof data === "string") this.#receive(JSON.parse(data));
        else this.#pushed.add(data);
      };
      socket.onclose = () => {
        if (this.#closing.signal.aborted) return;
        if (this.#connected) this.#receive({ type: "offline" });
        this.#retry();
      };
      if (finder) void this.#watch(socket, finder);
    }
    #retry() {
      this.#timer = setTimeout(() => void this.#open(), this.#delay);
      this.#delay = Math.min(this.#delay * 1.5, longestRetry);
    }
    #receive(event) {
      this.#heard++;
      switch (event.type) {
        case "hello":
          if (event.protocol !== protocol) {
            const where = shown(this.resolve("/"));
            console.warn(`packrat: ${where} speaks protocol ${String(event.protocol)}; use the client that it serves`);
            this.close();
            return;
          }
          this.#connected = true;
          this.#project = event.project;
          this.#withheld = false;
          this.#delay = firstRetry;
          this.#atlases = new Map(event.atlases.map((revision) => [revision.atlas, revision]));
          this.#errors = event.errors;
          this.#files.clear();
          for (const file of event.files ?? []) this.#files.set(fileID(file), file);
          break;
        case "file":
          if (event.url === void 0) this.#files.delete(fileID(event));
          else this.#files.set(fileID(event), { ...event, url: event.url });
          break;
        case "atlas":
        case "removed":
          if (event.type === "atlas") this.#atlases.set(event.atlas, event);
          else this.#atlases.delete(event.atlas);
          this.#errors = this.#errors.filter(({ atlas }) => atlas !== event.atlas);
          break;
        case "error":
          this.#errors = [...this.#errors.filter((known) => !sameFailure(known, event)), event];
          break;
        case "offline":
          this.#connected = false;
          this.#errors = [];
          break;
      }
      for (const listener of [...this.#listeners]) {
        try {
          listener(event);
        } catch (error) {
          reportError(error);
        }
      }
    }
  };
  function fileID({ group, path, unhashed: unhashed2 }) {
    return `${group}\0${unhashed2 ?? path}`;
  }
  function sameFailure(a, b) {
    return a.atlas === b.atlas && a.group === b.group && a.file === b.file && a.line === b.line && a.message === b.message;
  }

  // src/live/requests.ts
  function watchRequests2(listener, signal) {
    const note = (entries) => {
      for (const entry of entries) {
        if (/^https?:/.test(entry.name) && !/\/blob\/|\/(status|follow|inspect)(\?|$)/.test(entry.name)) listener(entry);
      }
    };
    note(performance.getEntriesByType("resource"));
    const observer = new PerformanceObserver((list) => {
      note(list.getEntries());
    });
    observer.observe({ type: "resource" });
    signal.addEventListener("abort", () => {
      observer.disconnect();
    });
  }
  function isServed(response) {
    return response.ok && !response.headers.get("Content-Type")?.includes("html");
  }
  function isCode(url2) {
    return /\.([cm]?[jt]sx?|css|html|wasm)$/.test(fileName(url2));
  }
  function fileName(url2) {
    return plainPath(url2).replace(/.*\//, "");
  }
  function plainPath(url2) {
    const path = url2.replace(/[?#].*/, "");
    try {
      return decodeURIComponent(path);
    } catch {
      return path;
    }
  }

  // src/live/files.ts
  function fileAt(url2, files) {
    const fitting = [...files].filter(({ path }) => endsWith(url2, path));
    const longest = Math.max(...fitting.map(({ path }) => path.length));
    const best = fitting.filter(({ path }) => path.length === longest);
    const named = best.length === 1 ? best : best.filter(({ group }) => pathOf(url2).includes(`/${group}/`));
    return named.length === 1 ? named[0] : void 0;
  }
  function endsWith(url2, path) {
    return pathOf(url2).endsWith(`/${path}`);
  }
  function pathOf(url2) {
    return `/${plainPath(url2)}`.replace(/\.[0-9a-f]{12}(?=(\.[^./]+)?$)/, "");
  }

  // src/live/notices.ts
  var mostExamples = 3;
  function failureNotice({ atlas, group = "", file, line, message }) {
    return { kind: "failure", place: (file || atlas || group) + (line ? `:${String(line)}` : ""), message };
  }
  function absentNotice(group, path) {
    const message = `The game asks for this file, but the group "${group}" does not have it. Restore it, or correct the name in the game.`;
    return { kind: "missing", place: path, message };
  }
  var awayNotice = { kind: "away", place: "daemon", message: "It has stopped. Run `packrat serve`, and the game catches up." };
  function repointedNotice(atlas, repointed) {
    const lines = repointed.slice(0, mostExamples).map(({ key: key2, was, now }) => `${key2} now shows ${now}, not ${was}`);
    if (repointed.length > mostExamples) lines.push(`and ${String(repointed.length - mostExamples)} more keys`);
    lines.push('If the game asks for these frames by key, set keys = "path", which never renumbers.');
    return { kind: "change", place: atlas, message: lines.join("\n") };
  }

  // src/live/absences.ts
  var mostRequests = 4e3;
  var Absences = class {
    #daemon;
    #signal;
    #seen = /* @__PURE__ */ new Set();
    #unchecked = /* @__PURE__ */ new Set();
    /** By URL. */
    #absent = /* @__PURE__ */ new Map();
    #anyFailed = false;
    #groups;
    #checks = Promise.resolve();
    constructor(daemon, signal) {
      this.#daemon = daemon;
      this.#signal = signal;
      watchRequests2((request2) => {
        const { responseStatus = 0, contentType = "" } = request2;
        this.noteRequest(request2.name, responseStatus >= 400 || contentType.includes("html"));
      }, signal);
      daemon.subscribe(({ type }) => {
        if (type === "hello") this.#groups = void 0;
        for (const url2 of this.#absent.keys()) this.#unchecked.add(url2);
        this.#checkSoon();
      });
    }
    get notices() {
      return [...this.#absent.values()].map(({ group, path }) => absentNotice(group, path));
    }
    /** Reports whether the game lacks a file of a group. */
    concern(group) {
      return [...this.#absent.values()].some((file) => file.group === group);
    }
    /** The web page's own requests are seen without this, but not those of a worker. */
    noteRequest(requested, failed) {
      const url2 = requested.replace(/[?#].*/, "");
      const isData = /^[^.].*\./.test(fileName(url2)) && !isCode(url2);
      if (!isData || this.#seen.has(url2) || this.#seen.size >= mostRequests) return;
      this.#anyFailed ||= failed;
      this.#seen.add(url2);
      this.#unchecked.add(url2);
      this.#checkSoon();
    }
    #checkSoon() {
      this.#checks = this.#checks.then(() => this.#check()).catch(reportError);
    }
    async #check() {
      if (!this.#daemon.connected || this.#unchecked.size === 0) return;
      const urls = [...this.#unchecked];
      this.#unchecked.clear();
      const all = this.#anyFailed ? await (this.#groups ??= this.#daemon.groups()) : [];
      const groups = [.../* @__PURE__ */ new Set([...all, ...this.#daemon.files.map(({ group }) => group)])];
      for (const url2 of urls) {
        const path = plainPath(new URL(url2).pathname);
        const group = groups.find((name) => path.includes(`/${name}/`));
        if (group !== void 0 && !fileAt(url2, this.#daemon.files) && await this.#isLacking(url2)) {
          this.#absent.set(url2, { group, path: path.slice(path.indexOf(`/${group}/`) + `/${group}/`.length) });
        } else {
          this.#absent.delete(url2);
        }
      }
    }
    /** Only the game's own server is asked again, and no answer proves nothing. */
    async #isLacking(url2) {
      if (new URL(url2).origin !== location.origin) return false;
      const response = await fetch(url2, { method: "HEAD", cache: "no-store", signal: this.#signal }).catch(() => void 0);
      return response !== void 0 && (response.status === 404 || response.ok && !isServed(response));
    }
  };

  // src/live/match.ts
  function words(hint) {
    const path = hint.replace(/^\w+:\/\/[^/]*/, "").replace(/[?#].*/, "");
    const [file = "", ...folders] = path.split("/").map(unescaped).reverse();
    const stem = file.replace(/(@[\d.]+x)?(_\d+)?(@[\d.]+x)?\.[a-z].*$/i, "");
    return [hint, file.replace(/(@[\d.]+x)?\.[a-z].*$/i, ""), stem, ...folders];
  }
  function unescaped(segment) {
    try {
      return decodeURIComponent(segment);
    } catch {
      return segment;
    }
  }

  // src/live/evidence.ts
  var mostRequests2 = 4e3;
  var mostFiles = 8;
  var largestFile = 4 << 20;
  var Evidence = class {
    /** Whether the game's server has been seen to follow a save. */
    changed = false;
    /** The size of each file that the web page has asked for, by URL. */
    #requested = /* @__PURE__ */ new Map();
    #hashes = /* @__PURE__ */ new Map();
    /** Browsers log each failed request, so none is made twice for the same reason. */
    #failed = /* @__PURE__ */ new Set();
    #signal;
    constructor(signal) {
      this.#signal = signal;
      watchRequests2(({ name, decodedBodySize }) => {
        if (this.#requested.size < mostRequests2) this.#requested.set(name, decodedBodySize);
      }, signal);
    }
    /** Takes the first look while no daemon answers. By the time one does, another project's server may have the game's address. */
    async remember(holdings) {
      const pages = holdings.flatMap((holding) => this.#placesOf(holding));
      const data = [...this.#requested].filter(([url2, size]) => size > 0 && size <= largestFile && !isCode(url2));
      const places2 = pages.length > 0 ? pages : data.slice(0, mostFiles).map(([url2]) => ({ name: "", url: url2 }));
      const unseen = places2.filter(({ url: url2 }) => !this.#hashes.has(url2));
      await this.#examine(unseen, "");
    }
    /** Returns the pages of an atlas. `state` changes whenever a missing one is worth asking for again. */
    ofPages(holding, state) {
      return this.#examine(this.#placesOf(holding), state);
    }
    /** Returns a few of the groups' files that the game has loaded. */
    ofFiles(files, state) {
      const plain = files.map((file) => ({ ...file, path: file.unhashed ?? file.path }));
      const stem = (path) => fileName(path).split(".")[0];
      const stems = new Set(plain.map(({ path }) => stem(path)));
      const places2 = [];
      for (const [url2, size] of this.#requested) {
        const file = places2.length < mostFiles && size <= largestFile && stems.has(stem(url2)) && fileAt(url2, plain);
        if (file) places2.push({ name: file.group, url: url2 });
      }
      return this.#examine(places2, state);
    }
    /** For an atlas whose pages the game's server lacks, looks for one of the daemon's where that server would have it. */
    ofSample(name, path, lacking, state) {
      const escaped3 = path.split("/").map(encodeURIComponent);
      const manifests = [...this.#requested.keys()].filter((url2) => /\.json(\?|$)/.test(url2) && words(url2).includes(name));
      const neighbours = lacking.length > 0 ? lacking.map(({ url: url2 }) => url2) : manifests;
      const urls = neighbours.map((url2) => new URL(escaped3.at(-1) ?? "", url2).href);
      if (urls.length === 0 && /^https?:/.test(location.href)) urls.push(new URL(escaped3.join("/"), location.href).href);
      return this.#examine([...new Set(urls)].map((url2) => ({ name, url: url2 })), state, true);
    }
    /** Reports whether a page is served from the output folder of a project, and not from a copy of that folder. */
    async isInProject({ url: url2 }) {
      const [, , basename = ""] = words(url2);
      const ledger = new URL(`.${encodeURIComponent(basename)}.packrat`, url2);
      const text = await (await this.#get(ledger.href, ""))?.text();
      const config = /^# project: (.+)$/m.exec(text ?? "")?.[1];
      return config !== void 0 && await this.#get(new URL(config, ledger).href, "") !== void 0;
    }
    #placesOf({ name = "", pages }) {
      return pages.flatMap((page) => {
        if (/^https?:/.test(page)) return { name, url: page };
        const fitting = [...this.#requested.keys()].filter((url2) => fileName(url2) === fileName(page));
        const named = fitting.length === 1 ? fitting : fitting.filter((url2) => words(url2).includes(name));
        return named.length > 0 ? named.map((url2) => ({ name, url: url2 })) : fitting.map((url2) => ({ name: "", url: url2 }));
      });
    }
    async #examine(places2, state, mustExist = false) {
      const exhibits = places2.map(async ({ name, url: url2 }) => {
        const now = await this.#hash(url2, state).catch(() => void 0);
        const before = this.#hashes.get(url2);
        if (now !== void 0) {
          const first = before?.first ?? now;
          this.#hashes.set(url2, { first, latest: now });
          this.changed ||= now !== first;
          return [{ name, url: url2, hash: now, gone: false, first }];
        }
        const hash = before?.latest ?? /\.([0-9a-f]{12})\.\w+$/.exec(fileName(url2))?.[1];
        return hash === void 0 || mustExist ? [] : [{ name, url: url2, hash, gone: true, first: before?.first }];
      });
      return (await Promise.all(exhibits)).flat();
    }
    async #hash(url2, state) {
      const response = isSecureContext ? await this.#get(url2, state) : void 0;
      if (!response) return void 0;
      const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
      return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    }
    async #get(url2, state) {
      const attempt = `${url2} ${state}`;
      if (this.#failed.has(attempt)) return void 0;
      const response = await fetch(url2, { cache: "no-store", signal: this.#signal }).catch(() => void 0);
      if (response && isServed(response)) return response;
      this.#failed.add(attempt);
      return void 0;
    }
  };

  // src/live/finder.ts
  var Rank = { Foreign: 0, Unproven: 1, Failing: 2, Named: 3, Earlier: 4, Current: 5 };
  var guessPatience = 2e3;
  var sweepInterval = 12;
  var Finder = class {
    /** Why the game follows no daemon, although one has answered. */
    refusal;
    #where;
    #holdings;
    #closing = new AbortController();
    #evidence = new Evidence(this.#closing.signal);
    /** The projects that have shown that they wrote what the game loaded, and what the first of them was shown. */
    #authors = /* @__PURE__ */ new Set();
    #proof;
    /** The last daemon that was trusted. Once that is `final`, no other project is followed. */
    #own;
    /** The holdings that need no more asking about. */
    #settled = /* @__PURE__ */ new Set();
    #last;
    #tied = false;
    /** Whether two projects have both written what the game holds. */
    #hasTwins = false;
    #searches = 0;
    constructor(where, holdings) {
      this.#where = where;
      this.#holdings = holdings;
    }
    /** Reports whether all that the game holds is known to be of a project. */
    isSureOf(project) {
      const last = this.#last;
      return last?.trusted === true && last.project === project && this.#settled.size > 0 && this.#unsettled().length === 0;
    }
    /** Reports whether a save may be taken from the daemon just found, which it may not while another fits as well. */
    allowsSaves() {
      if (this.#tied) this.refusal = "Two running projects have the game's art. Repaint a sprite, or give the address that `packrat status` prints as url or data-url.";
      return !this.#tied;
    }
    close() {
      this.#closing.abort();
    }
    /** Reports whether another search could end otherwise, although the daemon has said nothing. */
    async hasDoubts() {
      const last = this.#last;
      if (!last?.trusted) return true;
      if (this.#own?.final) return false;
      return this.#tied || last.rank === Rank.Named || String((await this.#verdict(last.address, []))?.neighbours) !== String(last.neighbours);
    }
    async find() {
      this.#where = this.#where.renew?.() ?? this.#where;
      const answers = await this.#askAround();
      const isLast = ({ project }) => Number(project === this.#last?.project);
      const [best, second] = answers.sort((a, b) => b.rank - a.rank || isLast(b) - isLast(a));
      this.#tied = best?.trusted === true && !best.final && second?.rank === best.rank;
      this.#last = best?.rank === Rank.Foreign ? void 0 : best;
      this.refusal = best && refusalOf(best);
      if (best) this.#searches = 0;
      if (best?.trusted) {
        const proven = [...answers, this.#own].flatMap((answer) => answer && answer.rank >= Rank.Earlier ? answer.project : []);
        this.#hasTwins ||= new Set(proven).size > 1;
        this.#own = best;
        if (best.final) for (const covered of best.covers) this.#settled.add(covered);
      } else if (answers.some(({ rank, project }) => rank === Rank.Foreign && project === this.#own?.project)) {
        this.#own = void 0;
        this.#settled.clear();
      }
      return this.#last;
    }
    #unsettled() {
      return this.#holdings().filter((holding) => !this.#settled.has(JSON.stringify(holding)));
    }
    /** Asks the first daemon that answers, and then those that it knows of. */
    async #askAround() {
      const { address, roams } = this.#where;
      const at = (port) => Object.assign(new URL(address), { port: String(port) });
      const sweep = roams && this.#searches++ % sweepInterval === 0 ? usualPorts().map(at) : [];
      const likely = roams ? [this.#last?.address ?? address, address, ...sweep] : [address];
      for (const href of new Set(likely.map(String))) {
        const first = await this.#ask(new URL(href));
        if (!first) continue;
        const neighbours = roams && !first.final ? first.neighbours : [];
        const others = await Promise.all(neighbours.map((port) => this.#ask(at(port))));
        return [first, ...others.flatMap((other) => other ?? [])];
      }
      if (this.#where.project === void 0) await this.#evidence.remember(this.#unsettled());
      return [];
    }
    async #ask(address) {
      const hello = await this.#get(resolvePath(address, "/status"));
      if (hello?.type !== "hello") return void 0;
      const { project } = hello;
      const { named, roams } = this.#where;
      const own = this.#own;
      const isOwn = own !== void 0 && own.project === project;
      const holdings = this.#unsettled();
      const covers2 = holdings.map((holding) => JSON.stringify(holding));
      if (this.#where.project !== void 0) {
        const trusted2 = project === this.#where.project;
        const rank2 = trusted2 ? Rank.Current : Rank.Foreign;
        return { address, project, trusted: trusted2, rank: rank2, neighbours: [], final: trusted2, covers: [...covers2, "files"] };
      }
      if (project === void 0) {
        const trusted2 = !roams && (isOwn || !own);
        const rank2 = trusted2 ? Rank.Named : Rank.Foreign;
        return { address, project, trusted: trusted2, rank: rank2, neighbours: [], final: trusted2, covers: covers2 };
      }
      const exhibits = await this.#gather(address, hello, holdings);
      const verdict = await this.#judge(address, project, exhibits);
      if (!verdict) return void 0;
      const { fit, neighbours } = verdict;
      const answer = { address, project, neighbours, covers: exhibits.length > 0 ? [...covers2, "files"] : covers2 };
      if (fit === "foreign" || own?.final && !isOwn) return { ...answer, trusted: false, rank: Rank.Foreign, final: false };
      const gone = exhibits.some((exhibit) => exhibit.gone);
      const [page] = exhibits;
      const stale = fit === "earlier" && !gone;
      const contested = this.#hasTwins || own !== void 0 && own.rank >= Rank.Earlier && !isOwn;
      const ofCopy = stale && (contested || page !== void 0 && await this.#evidence.isInProject(page));
      const trusted = fit === "unknown" ? isOwn || named && !own && address.href === this.#where.address.href : !ofCopy;
      if (!trusted) {
        const failing = hello.errors?.some(({ atlas }) => !hello.atlases?.some((built) => built.atlas === atlas));
        return { ...answer, trusted, rank: failing ? Rank.Failing : Rank.Unproven, final: false };
      }
      const expected = gone ? "earlier" : "current";
      const proven = fit === expected ? Rank.Current : Rank.Earlier;
      const rank = fit === "unknown" ? Rank.Named : proven;
      const final = !roams || own?.final === true || rank === Rank.Current && (gone || this.#evidence.changed);
      return { ...answer, trusted, rank, final };
    }
    /** Returns what the game's server has now of what the game holds. */
    async #gather(address, hello, holdings) {
      const evidence = this.#evidence;
      const state = JSON.stringify(hello.atlases.map(({ revision, published }) => [revision, published]));
      let samples;
      const ofAtlas = async (holding) => {
        const { name } = holding;
        const pages = await evidence.ofPages(holding, state);
        const lacking = pages.every(({ first }) => first === void 0);
        if (!lacking || name === void 0 || address.origin === location.origin) return pages;
        samples ??= this.#verdict(address, []);
        const path = new Map(Object.entries((await samples)?.samples ?? {})).get(name);
        const sample2 = path === void 0 ? [] : await evidence.ofSample(name, path, pages, state);
        return sample2.length > 0 ? sample2 : pages;
      };
      const exhibits = (await Promise.all(holdings.map(ofAtlas))).flat();
      if (this.#settled.size === 0 && (this.#where.roams || exhibits.every(({ name }) => name === ""))) {
        exhibits.push(...await evidence.ofFiles(hello.files ?? [], state));
      }
      return exhibits;
    }
    /** Another project's server may have taken the game's address, so a project must also have written what was there at first. */
    async #judge(address, project, exhibits) {
      const verdict = await this.#verdict(address, exhibits);
      if (verdict?.project !== project) return void 0;
      if (!isAccepted(verdict) || this.#authors.has(project)) return verdict;
      const loaded = this.#proof ?? exhibits.map((exhibit) => ({ ...exhibit, hash: exhibit.first ?? exhibit.hash }));
      const changed = loaded.some(({ hash }) => !exhibits.some((exhibit) => exhibit.hash === hash));
      const past = changed ? await this.#verdict(address, loaded) : verdict;
      if (past?.project !== project) return void 0;
      if (!isAccepted(past)) return { ...verdict, fit: "foreign" };
      this.#authors.add(project);
      if (loaded.length > 0) this.#proof = loaded;
      return verdict;
    }
    #verdict(address, exhibits) {
      const url2 = resolvePath(address, "/status");
      url2.searchParams.set("verdict", "");
      url2.searchParams.set("guessed", "");
      for (const { hash, name } of exhibits) url2.searchParams.append("has", `${hash}:${name}`);
      return this.#get(url2);
    }
    async #get(url2) {
      const signal = this.#where.roams ? AbortSignal.timeout(guessPatience) : this.#closing.signal;
      try {
        return await (await request(url2, { cache: "no-store", signal })).json();
      } catch {
        return void 0;
      }
    }
  };
  function isAccepted({ fit }) {
    return fit === "current" || fit === "earlier";
  }
  function refusalOf({ address, rank, covers: covers2 }) {
    const daemon = `The daemon at ${shown(address)}`;
    const advice = "Run `packrat serve` in the game's project";
    if (rank === Rank.Foreign) return `${daemon} serves another project. ${advice}. If it runs already, reload the page.`;
    if (rank !== Rank.Unproven || covers2.length === 0) return void 0;
    return `${daemon} may serve another project. ${advice}, and give the address that it prints as url or data-url.`;
  }

  // src/live/overlay.ts
  var style = `
  :host { all: initial; }
  section {
    position: fixed; z-index: 2147483647; inset: auto 12px 12px; max-height: 45vh; overflow: auto;
    box-sizing: border-box; padding: 12px 44px 12px 16px; border-left: 4px solid #ff6b6b; border-radius: 6px;
    background: #1d1416f2; color: #f4eded; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  section[role=status] { border-color: #ffd479; }
  section[role=status] h2 { color: inherit; }
  h2 { margin: 0; color: #ff9d9d; font: inherit; font-weight: bold; }
  p { margin: 8px 0 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  b { color: #ffd479; }
  button {
    position: absolute; top: 6px; right: 8px; padding: 4px 8px; border: 0;
    background: none; color: inherit; font: 18px/1 sans-serif; cursor: pointer;
  }`;
  var mostShown = 20;
  var headings = {
    failure: "packrat: the game shows the last art that built",
    unbuilt: "packrat: the game lacks art that has never built",
    missing: "packrat: the game asks for art that does not exist",
    change: "packrat: frames were renumbered",
    stranger: "packrat: the game does not reload",
    away: "packrat: the game does not reload"
  };
  var Overlay = class {
    #host;
    #shown = "[]";
    /** Shows `notices`, or nothing if there are none. A dismissed panel returns when they change. */
    show(notices) {
      const text = JSON.stringify(notices);
      if (text === this.#shown || typeof document === "undefined") return;
      this.#shown = text;
      this.#host?.remove();
      this.#host = void 0;
      const [first] = notices;
      if (!first) return;
      const host = this.#host = element("packrat-overlay");
      const dismiss = element("button", "\xD7");
      dismiss.ariaLabel = "Dismiss";
      dismiss.onclick = () => {
        host.remove();
      };
      const panel = element("section", element("h2", headings[first.kind]), dismiss);
      panel.role = first.kind === "change" || first.kind === "away" ? "status" : "alert";
      for (const { place: place2, message } of notices.slice(0, mostShown)) {
        panel.append(element("p", element("b", place2), "\n", message));
      }
      if (notices.length > mostShown) panel.append(element("p", `and ${String(notices.length - mostShown)} more`));
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(style);
      const root = host.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(panel);
      document.documentElement.append(host);
    }
  };
  function element(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  // src/live/link.ts
  var links = /* @__PURE__ */ new Map();
  var restartTime = 5e3;
  var Link = class _Link {
    daemon;
    absences;
    #closing = new AbortController();
    #address;
    #finder;
    #overlay = new Overlay();
    #users = /* @__PURE__ */ new Set();
    /** By atlas. Each stands until that atlas changes again. */
    #repointed = /* @__PURE__ */ new Map();
    /** When the daemon that the game followed went away. */
    #lost;
    /** `address` is the one that the game gave, if any. */
    static join(address, user) {
      const link = links.get(address) ?? new _Link(address);
      links.set(address, link);
      link.#users.add(user);
      return link;
    }
    constructor(address) {
      this.#address = address;
      const where = whereabouts(address);
      this.#finder = where && new Finder(where, () => [...this.#users].flatMap((user) => user.holdings()));
      this.daemon = new Daemon(address, this.#finder);
      this.absences = where && typeof location !== "undefined" ? new Absences(this.daemon, this.#closing.signal) : void 0;
      this.daemon.subscribe((event) => {
        this.#hear(event);
        this.refreshOverlay();
      });
    }
    /** The last to leave closes the connection. */
    leave(user) {
      this.#users.delete(user);
      this.refreshOverlay();
      if (this.#users.size > 0) return;
      this.#closing.abort();
      this.daemon.close();
      links.delete(this.#address);
    }
    refreshOverlay() {
      const users = [...this.#users].filter((user) => user.wantsOverlay);
      this.#overlay.show(users.length > 0 ? this.#notices(users) : []);
    }
    #notices(users) {
      const refusal = this.#finder?.refusal;
      if (refusal !== void 0) return [{ kind: "stranger", place: "daemon", message: refusal }];
      if (!this.daemon.connected) return this.#lost !== void 0 && Date.now() - this.#lost > restartTime ? [awayNotice] : [];
      const unbuilt = this.daemon.errors.filter((failure) => !this.#hasBuilt(failure));
      return [
        ...unbuilt.map((failure) => ({ ...failureNotice(failure), kind: "unbuilt" })),
        ...this.daemon.errors.filter((failure) => !unbuilt.includes(failure)).map(failureNotice),
        ...users.flatMap((user) => user.notices()),
        ...this.absences?.notices ?? [],
        ...this.#repointed.values()
      ];
    }
    /** A daemon does not list what has failed ever since it started, but the game may have loaded that from an earlier build. */
    #hasBuilt({ atlas, group }) {
      const { atlases, files } = this.daemon;
      const mayShow = (name) => [...this.#users].some((user) => user.mayShow?.(name) ?? holds(user, name));
      if (atlas !== "") return atlases.has(atlas) || mayShow(atlas);
      if (group) return files.some((file) => file.group === group) || this.absences?.concern(group) !== true;
      return atlases.size > 0 || mayShow();
    }
    #hear(event) {
      if (event.type === "offline") {
        this.#lost = Date.now();
        this.#repointed.clear();
      }
      if (event.type === "removed") this.#repointed.delete(event.atlas);
      if (event.type !== "atlas" || event.previous === event.revision) return;
      if (event.repointed?.length) this.#repointed.set(event.atlas, repointedNotice(event.atlas, event.repointed));
      else this.#repointed.delete(event.atlas);
    }
  };
  function holds(user, atlas) {
    return user.holdings().some(({ pages }) => atlas === void 0 || pages.flatMap(words).includes(atlas));
  }

  // src/live/plan.ts
  function sheetOf(revision, scale) {
    return revision.variants?.find((variant) => !variant.map && variant.scale === scale) ?? revision;
  }
  function mapOf(revision, scale, map) {
    return map === void 0 ? void 0 : revision.variants?.find((v) => v.map === map && v.scale === scale);
  }

  // src/auto/document.ts
  function shownByDocument() {
    const urls = urlsIn(document).map((url2) => originAt(url2));
    return new Set(urls.flatMap((origin) => origin ?? []));
  }
  function urlsIn(root) {
    const ofElement = (element2) => [
      ...element2 instanceof HTMLImageElement && element2.getClientRects().length > 0 ? [element2.currentSrc] : [],
      ...element2 instanceof SVGImageElement ? [absolute(element2.href.baseVal)] : [],
      ...element2 instanceof HTMLInputElement ? [element2.src] : [],
      ...urlsInStyle(element2.getAttribute("style") ?? "", element2.baseURI),
      ...element2.shadowRoot ? urlsIn(element2.shadowRoot) : []
    ];
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    return [...[...root.querySelectorAll("*")].flatMap(ofElement), ...sheets.flatMap(urlsInSheet)];
  }
  function urlsInSheet(sheet) {
    const ofRule = (rule) => rule instanceof CSSImportRule && rule.styleSheet ? urlsInSheet(rule.styleSheet) : urlsInStyle(rule.cssText, sheet.href ?? document.baseURI);
    try {
      return [...sheet.cssRules].flatMap(ofRule);
    } catch {
      return [];
    }
  }
  function urlsInStyle(style2, base) {
    return [...style2.matchAll(/url\(\s*(["']?)(?!data:)(.*?)\1\s*\)/g)].map(([, , url2]) => absolute(url2, base));
  }

  // src/auto/frames.ts
  function outline(frame) {
    return { ...frame.offset, ...uprightSize(frame) };
  }
  function pictures({ frames, fonts = [] }) {
    const glyphs = fonts.flatMap(
      ({ name, glyphs: glyphs2 }) => glyphs2.map(({ id, page, frame }) => {
        const source = { width: frame.width, height: frame.height };
        return { key: `/${name}/${String(id)}`, name, index: 0, page, frame, source, offset: { x: 0, y: 0 }, rotated: false, trimmed: false };
      })
    );
    return [...frames, ...glyphs.filter(({ frame }) => frame.width > 0)];
  }
  function pairs(was, now) {
    const frames = new Map(pictures(now).map((frame) => [frame.key, frame]));
    return pictures(was).flatMap((frame) => {
      const successor = frames.get(frame.key);
      return successor ? { was: frame, now: successor } : [];
    });
  }
  function obstacle(was, now) {
    if (figuresOfFonts(was) !== figuresOfFonts(now)) return "a font changed";
    const paired = pairs(was, now);
    if (paired.length !== pictures(was).length || paired.length !== pictures(now).length) return "frames were added or removed";
    const lists = ["pages", "frames", "fonts"];
    if (without(was, lists) !== without(now, lists)) return "its animations or settings changed";
    const placing = ["page", "frame", "rotated", "offset", "trimmed"];
    const shared = /* @__PURE__ */ new Map();
    for (const pair of paired) {
      const { key: key2 } = pair.was;
      if (without(pair.was, placing) !== without(pair.now, placing)) return `the size or the data of ${key2} changed`;
      if (!contains(outline(pair.was), outline(pair.now))) return `the outline of ${key2} grew`;
      const shift = [pair.now.offset.x - pair.was.offset.x, pair.now.offset.y - pair.was.offset.y];
      const picture = place(pair.now) + shift.join();
      if ((shared.get(place(pair.was)) ?? picture) !== picture) return `${key2} no longer equals another frame`;
      shared.set(place(pair.was), picture);
    }
    return void 0;
  }
  function keepsLayout(was, now, page) {
    const layout = (manifest) => {
      const { pages } = manifest;
      const own = pictures(manifest).filter((frame) => frame.page === page);
      return JSON.stringify([pages[page]?.width, pages[page]?.height, own.map((frame) => [frame.key, place(frame), frame.offset])]);
    };
    return layout(was) === layout(now);
  }
  function figuresOfFonts({ fonts = [] }) {
    return JSON.stringify(fonts, (name, value) => ["file", "page", "frame"].includes(name) ? void 0 : value);
  }
  function place({ page, frame, rotated }) {
    return JSON.stringify([page, frame, rotated]);
  }
  function without(value, names) {
    return JSON.stringify(Object.entries(value).filter(([name]) => !names.includes(name)));
  }

  // src/auto/listing.ts
  var tick = 10;
  var Listing = class _Listing {
    targets;
    /** When it was asked for. */
    time;
    #byName = /* @__PURE__ */ new Map();
    static async fetch(daemon) {
      const asked = Date.now();
      const response = await request(daemon.resolve("/outputs"), { cache: "no-store" });
      const answered = Date.now();
      const { project, now, targets } = await response.json();
      if (project !== daemon.project) throw new Error("another project's daemon has taken the address");
      const shift = now >= asked && now <= answered ? 0 : answered - now;
      for (const output of targets.flatMap(({ outputs: outputs2 }) => outputs2)) output.written += shift + tick;
      return new _Listing(targets, asked);
    }
    constructor(targets, time) {
      this.targets = targets;
      this.time = time;
      for (const target of targets) {
        for (const output of target.outputs) ensure(this.#byName, unhashed(baseName(output.path)), () => []).push({ target, output });
      }
    }
    /** A text that differs whenever any output does. */
    get state() {
      return this.targets.flatMap(({ outputs: outputs2 }) => outputs2.map(({ hash }) => hash.slice(0, 8))).join("");
    }
    /** Returns the outputs that have the file name of a URL, but for the hash that it may hold. */
    named(url2) {
      return this.#byName.get(unhashed(baseName(pathOf2(url2)))) ?? [];
    }
    /** Returns the atlas that a URL claims to be a page of, by its file name and its folder. */
    atlasAt(url2) {
      const folder = (path) => path.split("/").at(-2);
      const pages = this.named(url2).filter(({ output }) => output.isPage && folder(output.path) === folder(pathOf2(url2)));
      return closest(url2, pages)[0]?.target.name;
    }
    /** Returns a target of an earlier listing as it is now. */
    target({ kind, name }) {
      return this.targets.find((target) => target.kind === kind && target.name === name);
    }
  };
  function versionIn(target, output) {
    const path = unhashed(output.path);
    return target?.outputs.find((other) => unhashed(other.path) === path);
  }
  function isPublished({ revision }) {
    return revision?.published !== false;
  }
  function closest(url2, candidates) {
    const folders = pathOf2(url2).split("/").reverse().slice(1);
    const scores = candidates.map(({ output }) => {
      const own = output.path.split("/").reverse().slice(1);
      return [...own, void 0].findIndex((folder, i) => folder === void 0 || folder !== folders[i]);
    });
    return candidates.filter((_, i) => scores[i] === Math.max(...scores));
  }
  function pathOf2(url2) {
    const { pathname } = new URL(url2);
    try {
      return decodeURIComponent(pathname);
    } catch {
      return pathname;
    }
  }
  function baseName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
  }
  function unhashed(path) {
    return path.replace(/\.[0-9a-f]{12}(?=\.[^/]*$|$)/, ".#");
  }

  // src/auto/pixels.ts
  var reader;
  async function decode(file) {
    const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    if (!reader || reader.isContextLost()) reader = new OffscreenCanvas(1, 1).getContext("webgl");
    const gl = reader;
    if (!gl) throw new Error("this browser has no WebGL");
    const { width, height } = bitmap;
    const data = new Uint32Array(width * height);
    const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
    bitmap.close();
    if (gl.getError() !== gl.NO_ERROR) throw new Error("WebGL cannot read a page of this size");
    return { width, height, data };
  }
  async function encode({ width, height, data }) {
    const rows = new Uint8Array((4 * width + 1) * height);
    for (let y = 0; y < height; y++) rows.set(new Uint8Array(data.buffer, 4 * width * y, 4 * width), (4 * width + 1) * y + 1);
    const deflated = new Response(new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate")));
    const signature = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
    const header = Uint8Array.of(...bigEndian(width), ...bigEndian(height), 8, 6, 0, 0, 0);
    const chunks = [chunk("IHDR", header), chunk("IDAT", new Uint8Array(await deflated.arrayBuffer())), chunk("IEND", new Uint8Array())];
    return new Blob([signature, ...chunks.flat()], { type: "image/png" });
  }
  function chunk(name, content) {
    const type = new TextEncoder().encode(name);
    return [bigEndian(content.length), type, content, bigEndian(crc(type, content))];
  }
  function bigEndian(value) {
    return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
  }
  var crcTable = Int32Array.from({ length: 256 }, (_, value) => {
    for (let bit = 0; bit < 8; bit++) value = value & 1 ? 3988292384 ^ value >>> 1 : value >>> 1;
    return value;
  });
  function crc(...parts) {
    let sum = ~0;
    for (const part of parts) for (const byte of part) sum = (crcTable[(sum ^ byte) & 255] ?? 0) ^ sum >>> 8;
    return ~sum;
  }

  // src/auto/redraw.ts
  var reach = 8;
  var [colour = 0] = new Uint32Array(Uint8Array.of(255, 255, 255, 0).buffer);
  function redraw(layout, frames, pages) {
    const { width, height } = layout;
    const page = { width, height, data: new Uint32Array(width * height), distances: new Uint8Array(width * height).fill(reach + 1) };
    for (const pair of frames) {
      const source = pages.get(pair.now.page);
      if (!source) throw new Error(`the page of ${pair.now.key} is missing`);
      drawFrame(page, source, pair, layout);
    }
    return page;
  }
  function drawFrame(page, source, { was, now }, layout) {
    const [room, art] = [outline(was), outline(now)];
    const [to, from] = [placement(was, layout.counterClockwise), placement(now, false)];
    const cutOff = layout.premultiplied ? 0 : colour;
    for (let y = room.y - reach; y < room.y + room.height + reach; y++) {
      for (let x = room.x - reach; x < room.x + room.width + reach; x++) {
        const nearX = clamp(x, room.x, room.width);
        const nearY = clamp(y, room.y, room.height);
        const distance = Math.max(Math.abs(x - nearX), Math.abs(y - nearY));
        const index = indexOn(page, to.x(x, y), to.y(x, y));
        if (index < 0 || distance >= (page.distances[index] ?? 0)) continue;
        const pixel = sample(source, from.x(x, y), from.y(x, y));
        page.data[index] = isIn(nearX, art.x, art.width) && isIn(nearY, art.y, art.height) ? pixel : pixel & cutOff;
        page.distances[index] = distance;
      }
    }
  }
  function sample({ width, height, data }, x, y) {
    return data[clamp(y, 0, height) * width + clamp(x, 0, width)] ?? 0;
  }
  function indexOn({ width, height }, x, y) {
    return isIn(x, 0, width) && isIn(y, 0, height) ? y * width + x : -1;
  }
  function placement({ frame, offset, rotated }, counterClockwise) {
    if (!rotated) return { x: (x) => frame.x + x - offset.x, y: (_, y) => frame.y + y - offset.y };
    if (counterClockwise) return { x: (_, y) => frame.x + y - offset.y, y: (x) => frame.y + frame.height - 1 - (x - offset.x) };
    return { x: (_, y) => frame.x + frame.width - 1 - (y - offset.y), y: (x) => frame.y + x - offset.x };
  }
  function clamp(value, start2, length) {
    return Math.min(Math.max(value, start2), start2 + length - 1);
  }
  function isIn(value, start2, length) {
    return value >= start2 && value < start2 + length;
  }

  // src/auto/atlas.ts
  var LoadedAtlas = class {
    #daemon;
    #base;
    /** The base's manifests by URL. They are fetched at once, since the daemon keeps only recent ones. */
    #manifests = /* @__PURE__ */ new Map();
    /** By scale, when its manifest was last known to be the base's. */
    #confirmed = /* @__PURE__ */ new Map();
    /** The game's files must be outputs of `base`. */
    constructor(daemon, base) {
      this.#daemon = daemon;
      this.#base = base;
    }
    /** `time` is when `target` was listed. */
    async plan(target, files, time) {
      if (loads.unwatchedSince < Infinity && target.revision.revision !== this.#base.revision.revision) return "a worker may have loaded it";
      const replacements = [];
      for (const scale of new Set(files.map(({ output }) => output.scale ?? 0))) {
        const plan = await this.#planScale(target, scale, files.filter(({ output }) => (output.scale ?? 0) === scale), time);
        if (typeof plan === "string") return plan;
        replacements.push(...plan);
      }
      const shown2 = replacements.length > 0 ? shownByDocument() : void 0;
      const lost = replacements.find(({ origin }) => !origin.isFollowed || shown2?.has(origin));
      return lost ? "the game uses a page in a way that cannot be followed" : replacements;
    }
    async #planScale(target, scale, files, time) {
      const [before, after2] = [sheetOf(this.#base.revision, scale), sheetOf(target.revision, scale)];
      const isSame = before.manifest === after2.manifest;
      const was = this.#manifests.get(before.manifest) ?? await this.#manifest(before);
      this.#manifests.set(before.manifest, was);
      const versions = { was, now: isSame ? was : await this.#manifest(after2), revision: target.revision };
      if (isSame) this.#confirmed.set(scale, time);
      if (Boolean(target.counterClockwise) !== Boolean(this.#base.counterClockwise)) return "its frames are turned the other way";
      const reason = isSame ? void 0 : obstacle(was, versions.now);
      if (reason !== void 0) return reason;
      if (!isSame && files.some(({ origin }) => origin.last > (this.#confirmed.get(scale) ?? 0))) return "the game may hold files of two revisions";
      const unexplained = files.find(({ output }) => isPublished(target) && !this.#isExplained(output, target, isSame));
      if (unexplained) return `${unexplained.output.path} changed`;
      const pages = files.filter(({ output }) => output.isPage);
      const unseen = (page) => !pages.some(({ output }) => output.page === page + 1 && !output.map);
      const hasData = pages.length < files.length;
      if (hasData && before.pages.some((url2, page) => unseen(page) && (url2 !== after2.pages[page] || !keepsLayout(was, versions.now, page)))) {
        return "the game has a page's frames, and was not seen to load the page";
      }
      const plans = pages.map((file) => this.#planPage(file, versions));
      return plans.find((plan) => typeof plan === "string") ?? plans.flat();
    }
    /** Reports whether the native manifest tells all that has happened to an output. */
    #isExplained(loaded, target, keepsManifest) {
      const now = versionIn(target, loaded);
      if (loaded.isPage) return now === void 0 ? !keepsManifest : now.encoding === loaded.encoding;
      if (now?.hash === versionIn(this.#base, loaded)?.hash) return true;
      return !keepsManifest && loaded.format !== void 0 && !loaded.format.startsWith("aseprite");
    }
    #planPage({ origin, output }, { was, now, revision }) {
      const { scale = 1, map, encoding } = output;
      const page = (output.page ?? 1) - 1;
      const pick = (from) => map ? mapOf(from, scale, map) : sheetOf(from, scale);
      const [before, after2, size] = [pick(this.#base.revision), pick(revision), was.pages[page]];
      if (!before || !after2 || !size) return `${output.path} has no counterpart`;
      const frames = pairs(was, now).filter((pair) => pair.was.page === page);
      const needed = [...new Set(frames.map((pair) => pair.now.page))];
      const url2 = keepsLayout(was, now, page) ? after2.pages[page] : void 0;
      const content = url2 ?? [after2.manifest, ...needed.map((i) => after2.pages[i])].join();
      if (content === (origin.content ?? before.pages[page])) return [];
      const counterClockwise = this.#base.counterClockwise === true && frames.some((pair) => pair.was.rotated);
      const fitting = counterClockwise ? void 0 : url2;
      if (encoding === "jpeg" && !fitting?.endsWith(".jpg")) return "a JPEG page has no transparency";
      if (fitting !== void 0) return [{ origin, content, make: () => this.#blob(fitting) }];
      const layout = { ...size, counterClockwise, premultiplied: was.premultiplied === true };
      const read = async (i) => [i, await decode(await this.#blob(after2.pages[i] ?? ""))];
      return [{ origin, content, make: async () => encode(redraw(layout, frames, new Map(await Promise.all(needed.map(read))))) }];
    }
    #manifest({ manifest }) {
      return fetchManifest(this.#daemon.resolve(manifest));
    }
    async #blob(path) {
      return (await request(this.#daemon.resolve(path))).blob();
    }
  };

  // src/auto/audit.ts
  var grace = { frames: 10, time: 300 };
  var interval = 500;
  var Audit = class {
    /** Says which page an old version has been seen of, and how that can be. */
    fault;
    #onFault;
    #timer;
    /** The changes that the game has not yet had time to draw. */
    #pending = 0;
    constructor(onFault) {
      this.#onFault = onFault;
    }
    /** Whether the game has had time to draw every change. */
    get isDone() {
      return this.#pending === 0;
    }
    /** Begins to expect the newest art. */
    async expect() {
      this.#pending++;
      this.#timer ??= setInterval(() => {
        this.#checkAll();
      }, interval);
      screen.onOutdated = () => {
        queueMicrotask(() => {
          this.#checkScreen();
        });
      };
      const end = performance.now() + grace.time;
      for (let frame = 0; frame < grace.frames || performance.now() < end; frame++) await new Promise(requestAnimationFrame);
      this.#pending--;
      this.#checkScreen();
    }
    stop() {
      clearInterval(this.#timer);
      screen.onOutdated = void 0;
    }
    #checkAll() {
      if (document.hidden) return;
      const shown2 = shownByDocument();
      const lost = [...loads.origins.values()].find((origin) => origin.version > 0 && (!origin.isFollowed || shown2.has(origin)));
      this.#report(lost, "it is used in a way that cannot be followed, as by CSS or an <img>");
      this.#checkScreen();
    }
    #checkScreen() {
      if (!this.isDone) return;
      this.#report(escaped.outdated[0], "its pixels were read, as by getImageData or toDataURL");
      this.#report(screen.outdated()[0], "a canvas was not wholly cleared or painted over since the save, or is drawn from a copy made before it");
    }
    #report(page, cause) {
      if (!page || this.fault) return;
      this.fault = `the game still shows the old ${pathOf2(page.url)}: ${cause}`;
      this.#onFault();
    }
  };

  // src/auto/inventory.ts
  var copyTime = 5e3;
  var Inventory = class {
    #found = /* @__PURE__ */ new Map();
    /** What the game got, for each file that has the name of an output. */
    #got = /* @__PURE__ */ new Map();
    /** For one of those that is no output, the versions that it was last compared with. */
    #compared = /* @__PURE__ */ new Map();
    /** Whether another look could find more, although nothing has happened. */
    isUnsettled = false;
    get files() {
      return [...this.#found.values()].flat();
    }
    has(origin) {
      return this.#found.has(origin);
    }
    async update(listing) {
      this.isUnsettled = false;
      const unknown = [...loads.origins.values()].filter((origin) => origin.answered && !this.#found.has(origin));
      const look = async (origin) => {
        const found = await this.#identify(origin, listing.named(origin.url));
        if (found.length > 0) this.#found.set(origin, found);
        if (found.length > 1) origin.untraced = true;
      };
      await Promise.all(unknown.map(look));
    }
    async #identify(origin, candidates) {
      if (candidates.length === 0) return [];
      const got = this.#got.get(origin) ?? await probe(origin.url, "force-cache", candidates);
      this.#got.set(origin, got);
      if (got.opaque) origin.untraced = true;
      const equal = closest(origin.url, candidates.filter(({ output }) => got.opaque ?? output.hash === got.hash));
      if (equal.length > 0) return equal.map((found) => ({ ...found, origin, outdated: found.output.written > origin.first }));
      const versions = candidates.map(({ output }) => output.hash).join();
      const isRecent = candidates.some(({ output }) => output.written + copyTime > Date.now());
      this.isUnsettled ||= isRecent;
      if (this.#compared.get(origin) === versions && !isRecent) return [];
      const current = await served(origin, candidates);
      this.#compared.set(origin, versions);
      return closest(origin.url, current).map((found) => ({ ...found, origin, outdated: true }));
    }
  };
  async function served({ url: url2 }, candidates) {
    const names = new Set(candidates.map(({ output }) => baseName(output.path)));
    const ask = async (name) => {
      const renamed = name === baseName(pathOf2(url2)) ? url2 : new URL(encodeURIComponent(name) + new URL(url2).search, url2).href;
      const { hash, opaque } = await probe(renamed, "reload", candidates);
      return candidates.filter(({ output }) => opaque ?? output.hash === hash);
    };
    return (await Promise.all([...names].map(ask))).flat();
  }
  async function probe(url2, cache, candidates) {
    const isImport = /[?&](import|raw|inline)(&|=|$)/.test(url2);
    const isForeign = new URL(url2).origin !== location.origin;
    const response = await fetch(isImport ? url2.replace(/\?.*/, "") : url2, { cache: isImport ? "no-store" : cache }).catch((error) => {
      if (!isForeign) throw error;
    });
    if (!response) return { opaque: true };
    if (!response.ok) return {};
    const bytes = await response.arrayBuffer();
    if (!isSecureContext) return { opaque: true };
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const isScript = response.headers.get("Content-Type")?.includes("javascript");
    const isCompiled = isScript && candidates.some(({ output }) => output.hash !== hash && pathOf2(url2).endsWith(`/${output.path}`));
    return isCompiled ? { opaque: true } : { hash };
  }

  // src/auto/reload.ts
  var key = "packrat:reloads";
  var mostInARow = 2;
  var Reloader = class {
    #streak = takeStreak();
    #firstState;
    /** The game may ask the user whether to leave, and must not ask again until the next save. */
    #requested;
    /** Notes the state of the outputs. Any change in them is a new reason to reload. */
    observe(state) {
      this.#firstState ??= state;
      const isOfStreak = (this.#streak?.state ?? state) === state;
      if (state !== this.#firstState || !isOfStreak) this.#streak = void 0;
    }
    /** Reports whether the page is being reloaded. */
    reload(state, reason) {
      if (state === this.#requested) return true;
      const count = this.#streak?.count ?? 0;
      if (count >= mostInARow) return false;
      try {
        sessionStorage.setItem(key, JSON.stringify({ state, count: count + 1 }));
      } catch {
      }
      this.#requested = state;
      console.info(`packrat: reloading the page: ${reason}`);
      location.reload();
      return true;
    }
  };
  function takeStreak() {
    try {
      const stored = sessionStorage.getItem(key);
      sessionStorage.setItem(key, "");
      sessionStorage.removeItem(key);
      return stored ? JSON.parse(stored) : void 0;
    } catch {
      const [navigation] = performance.getEntriesByType("navigation");
      return navigation?.type === "reload" ? { count: mostInARow } : void 0;
    }
  }

  // src/auto/texture.ts
  var mostUploads = 2048;
  var textures = new WeakList();
  var Texture = class extends Surface {
    /** Those since the first that had marks, in order, unless pixels have also come in some other way. */
    #uploads = [];
    clear() {
      super.clear();
      this.#uploads = [];
    }
    /** Notes pixels that came in a way that cannot be repeated, as by being drawn. */
    absorb(marks) {
      if (marks.size > 0 || this.marks.size > 0) this.#uploads = void 0;
      super.absorb(marks);
    }
    /** Notes that `box` was replaced, by a picture or by bytes. `repeat` is asked only if the picture has marks. */
    upload(box, source, repeat) {
      const marks = new Map(source?.marks);
      if (marks.size === 0 && this.marks.size === 0) return;
      if (!this.#uploads || this.#uploads.length >= mostUploads) {
        this.absorb(marks);
        return;
      }
      const isMarked = source !== void 0 && marks.size > 0;
      const stamps = isMarked ? collageOf(source.picture) : void 0;
      const upload = { box, marks, view: source?.view, stamps, repeat: isMarked ? repeat?.() : void 0 };
      this.#uploads = [...this.#uploads.filter((earlier) => !contains(box, earlier.box)), upload];
      this.#gatherMarks();
      textures.add(this);
    }
    /** Does the uploads of a page again. Those that cannot be done exactly keep their old marks. */
    repaint(origin) {
      const uploads = this.#uploads;
      if (!uploads || !this.marks.has(origin)) return;
      for (const [i, upload] of uploads.entries()) {
        if (!upload.marks.has(origin) || uploads.slice(i + 1).some(({ box }) => overlaps(box, upload.box))) continue;
        if (redo(upload, origin)) upload.marks.set(origin, origin.version);
      }
      this.#gatherMarks();
    }
    #gatherMarks() {
      super.clear();
      for (const { marks } of this.#uploads ?? []) super.absorb(marks);
    }
  };
  function repaintTextures(origin) {
    for (const texture of textures.list()) texture.repaint(origin);
  }
  function redo({ view, stamps, repeat }, origin) {
    if (view?.standIn && repeat && view.version === origin.version) {
      repeat.whole(view.standIn);
      return true;
    }
    const own = stamps && separateStamps(stamps, origin);
    if (!own || !repeat?.part) return false;
    for (const stamp of own) {
      const box = clipped(stamp.box, repeat.size);
      if (box.width <= 0 || box.height <= 0) continue;
      const canvas = createCanvas(box);
      restamp(context(canvas), stamp, box.x, box.y);
      repeat.part(canvas, box);
      free(canvas);
    }
    return true;
  }

  // src/auto/workers.ts
  var mostValues = 64;
  var scripts = /* @__PURE__ */ new Set();
  function watchWorkers() {
    for (const name of ["Worker", "SharedWorker"]) {
      afterNew(name, ([script]) => {
        if (absolute(script).startsWith("http")) scripts.add(absolute(script));
        noteUnwatched();
      });
    }
    for (const name of ["Worker", "MessagePort"]) {
      after(prototypeOf(name), ["postMessage"], (_, [message]) => {
        if (loads.unwatchedSince === Infinity) return;
        for (const url2 of urlsIn2(message)) noteLoad(url2, Date.now(), Date.now());
      });
    }
  }
  function urlsIn2(message) {
    const values = [message];
    for (const value of values) {
      const room = mostValues - values.length;
      if (Array.isArray(value)) values.push(...value.slice(0, room));
      else if (value?.constructor === Object) values.push(...Object.values(value).slice(0, room));
    }
    const isFile = (value) => typeof value === "string" && /^(https?:)?\/[^?#]{1,1000}\.\w+([?#]|$)/.test(value);
    return values.filter(isFile).map((url2) => absolute(url2));
  }
  var WorkerFiles = class {
    /** Browsers log each failed request, so a URL is tried once for each version of an output. */
    #tried = /* @__PURE__ */ new Set();
    /** Notes those that matter as loaded, and reports whether there were new ones. */
    async find(listing, files) {
      if (loads.unwatchedSince === Infinity) return false;
      const searches = listing.targets.flatMap((target) => {
        const own = files.filter((file) => file.target.kind === target.kind && file.target.name === target.name);
        const unseen = suspects(target, own, files).filter(({ path }) => !own.some(({ output }) => output.path === path));
        return unseen.map((output) => this.#search(output, own.length > 0 ? placesBeside(output, own) : places(output, files)));
      });
      return (await Promise.all(searches)).includes(true);
    }
    async #search({ hash }, urls) {
      for (const url2 of new Set(urls)) {
        const attempt = `${url2} ${hash}`;
        if (this.#tried.has(attempt) || loads.origins.get(url2)?.answered) continue;
        this.#tried.add(attempt);
        const response = await fetch(url2, { cache: "force-cache" }).catch(() => void 0);
        await response?.blob();
        if (!response || !isServed(response)) continue;
        if (!loads.origins.get(url2)?.answered) noteLoad(url2, loads.unwatchedSince, Date.now());
        return true;
      }
      return false;
    }
  };
  function suspects({ kind, outputs: outputs2 }, own, files) {
    if (kind === "index") return [];
    const sample2 = files.length === 0 ? outputs2.find(({ isPage }) => isPage) : void 0;
    return outputs2.filter((output) => output === sample2 || output.written > loads.unwatchedSince || output.isPage === true && own.length > 0);
  }
  function placesBeside({ path }, files) {
    const to = path.split("/");
    return files.map(({ origin, output }) => {
      const from = output.path.split("/").slice(0, -1);
      const shared = [...from, void 0].findIndex((folder, i) => folder !== to[i]);
      return absolute("../".repeat(from.length - shared) + escaped2(to.slice(shared)), origin.url);
    });
  }
  function places(output, files) {
    const parts = output.path.split("/");
    const bases = [document.baseURI, ...scripts, absolute("/")];
    const below = parts.flatMap((_, i) => bases.map((base) => absolute(escaped2(parts.slice(i)), base)));
    return [...placesBeside(output, files), ...below].filter((url2) => url2.startsWith("http"));
  }
  function escaped2(parts) {
    return parts.map((part) => encodeURI(part).replace(/[?#:]/g, encodeURIComponent)).join("/");
  }

  // src/auto/follower.ts
  var retryPause = 250;
  var quietTries = 8;
  var mostExhibits = 32;
  var overlayInterval = 500;
  var Follower = class {
    wantsOverlay = true;
    #link;
    #inventory = new Inventory();
    #workerFiles = new WorkerFiles();
    #atlases = /* @__PURE__ */ new Map();
    #reloader = new Reloader();
    #audit = new Audit(() => void this.#run());
    #overlayTimer = setInterval(() => {
      this.#link.refreshOverlay();
    }, overlayInterval);
    #listing;
    #notice;
    #state = "idle";
    #tries = 0;
    #timer;
    /** `address` is the one that the script tag gave, if any. */
    constructor(address) {
      this.#link = Link.join(address, this);
      this.#link.daemon.subscribe(() => void this.#run());
      loads.listener = (origin) => {
        if (!origin || this.#listing?.named(origin.url).length !== 0) void this.#run();
      };
    }
    notices() {
      return this.#notice ? [this.#notice] : [];
    }
    /** Any picture of the game may be a page. Asking for one on another origin could put an error in the console. */
    holdings() {
      const loaded = (kind) => [...loads.origins.values()].filter(({ url: url2, answered }) => answered && kind.test(pathOf2(url2)));
      const pictures2 = loaded(/\.(png|webp|jpg|ktx2?)$/);
      const known = pictures2.filter((origin) => this.#inventory.has(origin));
      const data = known.length === 0 && loads.unwatchedSince < Infinity ? loaded(/\.(json|atlas|xml)$/) : [];
      const own = [...pictures2, ...data].filter(({ url: url2 }) => url2.startsWith(`${location.origin}/`));
      return [.../* @__PURE__ */ new Set([...known, ...own])].slice(0, mostExhibits).map(({ url: url2 }) => ({ name: this.#listing?.atlasAt(url2), pages: [url2] }));
    }
    stop() {
      this.#state = "stopped";
      clearTimeout(this.#timer);
      clearInterval(this.#overlayTimer);
      loads.listener = void 0;
      this.#audit.stop();
      this.#link.leave(this);
    }
    /** Looks one time after another, and always once more after the last call. */
    async #run() {
      if (this.#state === "busy") this.#state = "due";
      if (this.#state !== "idle" || !this.#link.daemon.connected) return;
      this.#state = "busy";
      clearTimeout(this.#timer);
      announce("packrat:busy", {});
      const isSettled = await this.#look().catch((error) => {
        if (this.#tries === quietTries) console.warn("packrat: cannot reload, still trying:", error);
        return false;
      });
      if (this.#is("stopped")) return;
      const isDue = this.#is("due");
      this.#state = "idle";
      this.#tries = isSettled ? 0 : this.#tries + 1;
      this.#link.refreshOverlay();
      if (isDue) void this.#run();
      else if (!isSettled) this.#timer = setTimeout(() => void this.#run(), this.#tries > quietTries ? 8 * retryPause : retryPause);
    }
    #is(state) {
      return this.#state === state;
    }
    /** Reports whether there is nothing to do until something happens. */
    async #look() {
      const { daemon } = this.#link;
      const listing = this.#listing = await Listing.fetch(daemon);
      this.#reloader.observe(listing.state);
      do
        await this.#inventory.update(listing);
      while (await this.#workerFiles.find(listing, this.#inventory.files));
      const plan = await this.#plan(listing);
      if (!await daemon.vouch(plan.length > 0)) return true;
      if (typeof plan !== "string") this.#notice = void 0;
      if (plan.length === 0) {
        if (this.#audit.isDone && !this.#is("due")) announce("packrat:current", {});
        return !this.#inventory.isUnsettled;
      }
      const reason = typeof plan === "string" ? plan : await this.#replace(plan).catch((error) => String(error));
      return reason === void 0 ? !this.#inventory.isUnsettled : this.#reload(listing, reason);
    }
    async #plan(listing) {
      const { files } = this.#inventory;
      const { fault } = this.#audit;
      if (fault) return fault;
      const outdated = files.find((file) => file.outdated);
      if (outdated) return `${outdated.output.path} is newer than what the game loaded`;
      const assets = listing.targets.flatMap(({ kind, outputs: outputs2 }) => kind === "index" ? [] : outputs2);
      const unwatched = assets.find(({ written }) => written > loads.unwatchedSince);
      if (unwatched) return `a worker may have loaded ${unwatched.path}`;
      const replacements = [];
      const idOf = ({ kind, name }) => `${kind ?? ""}:${name}`;
      for (const [id, target] of new Map(files.map(({ target: target2 }) => [idOf(target2), target2]))) {
        const own = files.filter((file) => idOf(file.target) === id);
        const plan = await this.#planTarget(listing.target(target), own, listing.time);
        if (typeof plan === "string") return `${target.name}: ${plan}`;
        replacements.push(...plan);
      }
      return replacements;
    }
    async #planTarget(target, files, time) {
      if (target ? target.kind === "index" : this.#link.daemon.errors.length > 0) return [];
      const changed = () => files.find(({ output }) => versionIn(target, output)?.hash !== output.hash);
      if (target?.revision && isPublished(target) && !this.#atlases.has(target.name) && !changed()) {
        this.#atlases.set(target.name, new LoadedAtlas(this.#link.daemon, target));
      }
      const atlas = target?.revision && this.#atlases.get(target.name);
      if (atlas) return atlas.plan(target, files, time);
      const file = changed();
      return file ? `${file.output.path} changed` : [];
    }
    /** Puts all of the pages in place between two of the game's frames. */
    async #replace(replacements) {
      const commits = await Promise.all(replacements.map(async (page) => prepareReplacement(page.origin, await page.make())));
      if (this.#is("stopped")) return;
      for (const commit of commits) commit();
      for (const { origin, content } of replacements) {
        origin.content = content;
        repaintCanvases(origin);
        repaintTextures(origin);
      }
      void this.#audit.expect().then(() => this.#run());
      announce("packrat:update", { pages: replacements.map(({ origin }) => origin.url) });
    }
    /** Reloads once the new page is sure to get the newest files. Reports whether there is no need to try again. */
    async #reload(listing, reason) {
      const { files } = this.#inventory;
      const awaited = loads.unwatchedSince < Infinity ? listing.targets : files.flatMap(({ target }) => listing.target(target) ?? []);
      if (!awaited.every(isPublished)) return true;
      const isBehind = async ({ origin, target, output, outdated }) => {
        const now = versionIn(listing.target(target), output);
        if (!now || now.hash === output.hash && !outdated) return false;
        return (await served(origin, listing.named(origin.url))).length === 0;
      };
      const lags = await Promise.all(files.map(isBehind));
      const behind = files.find((_, i) => lags[i]);
      if (behind) {
        const message2 = `The game's server does not have the newest ${behind.output.path}. Serve the output folder itself, or copy it again.`;
        if (this.#tries >= quietTries) this.#notice = { kind: "stranger", place: pathOf2(behind.origin.url), message: message2 };
        return false;
      }
      if (this.#state !== "busy" || this.#reloader.reload(listing.state, reason)) return true;
      const message = `Reloading has not helped: ${reason}. A cache or a service worker may hold old files.`;
      this.#notice = { kind: "stranger", place: "page", message };
      return true;
    }
  };
  function announce(type, detail) {
    dispatchEvent(new CustomEvent(type, { detail }));
  }

  // src/auto/webgl.ts
  var TEXTURE_2D = 3553;
  var TEXTURE_CUBE_MAP = 34067;
  var TEXTURE0 = 33984;
  var COLOR_ATTACHMENT0 = 36064;
  var READ_FRAMEBUFFER = 36008;
  var DRAW_FRAMEBUFFER = 36009;
  var State = class {
    unit = TEXTURE0;
    /** By unit and target. */
    bound = /* @__PURE__ */ new Map();
    drawing = null;
    reading = null;
    /** Whether the game is in the middle of a frame. */
    inFrame = false;
    slot(target) {
      const isFace = target > TEXTURE_CUBE_MAP && target <= TEXTURE_CUBE_MAP + 7;
      return this.unit * 65536 + (isFace ? TEXTURE_CUBE_MAP : target);
    }
  };
  var states = /* @__PURE__ */ new WeakMap();
  var extensions = /* @__PURE__ */ new WeakMap();
  var textures2 = /* @__PURE__ */ new WeakMap();
  var attachments = /* @__PURE__ */ new WeakMap();
  var mipmapped = /* @__PURE__ */ new WeakSet();
  var sizes = /* @__PURE__ */ new WeakMap();
  var watchedExtensions = /* @__PURE__ */ new WeakSet();
  var repeating = false;
  var stateOf = (gl) => ensure(states, gl, () => new State());
  var textureOf = (handle) => ensure(textures2, handle, () => new Texture());
  function boundTo(gl, target) {
    const state = stateOf(gl);
    return state.bound.get(state.slot(target));
  }
  function watchWebGL() {
    for (const name of ["WebGLRenderingContext", "WebGL2RenderingContext"]) {
      const prototype = prototypeOf(name);
      watchBindings(prototype);
      watchUploads(prototype);
      watchDraws(prototype);
      watchCopies(prototype);
    }
  }
  function watchBindings(prototype) {
    after(prototype, ["activeTexture"], (gl, [unit]) => stateOf(gl).unit = unit);
    after(prototype, ["bindTexture"], (gl, [target, handle]) => {
      const state = stateOf(gl);
      if (handle) state.bound.set(state.slot(target), handle);
      else state.bound.delete(state.slot(target));
    });
    after(prototype, ["deleteTexture"], (_, [handle]) => textures2.get(handle)?.clear());
    after(prototype, ["generateMipmap"], (gl, [target]) => {
      const handle = boundTo(gl, target);
      if (handle) mipmapped.add(handle);
    });
    after(prototype, ["bindFramebuffer"], (gl, [target, given]) => {
      const framebuffer = given ?? null;
      if (target !== READ_FRAMEBUFFER) stateOf(gl).drawing = framebuffer;
      if (target !== DRAW_FRAMEBUFFER) stateOf(gl).reading = framebuffer;
    });
    after(prototype, ["deleteFramebuffer"], (gl, [framebuffer]) => {
      const state = stateOf(gl);
      for (const use of ["drawing", "reading"]) if (state[use] === framebuffer) state[use] = null;
    });
    after(prototype, ["framebufferTexture2D", "framebufferRenderbuffer"], (gl, [target, point, , handle, level]) => {
      attach(gl, target, point, handle);
      if (handle && level) sizes.delete(textureOf(handle));
    });
    after(prototype, ["framebufferTextureLayer"], (gl, [target, point, handle]) => {
      attach(gl, target, point, handle);
    });
  }
  function attach(gl, target, point, handle) {
    const framebuffer = stateOf(gl)[target === READ_FRAMEBUFFER ? "reading" : "drawing"];
    if (!framebuffer) return;
    const attached = ensure(attachments, framebuffer, () => /* @__PURE__ */ new Map());
    if (handle) attached.set(point, textureOf(handle));
    else attached.delete(point);
  }
  function buffersOf(gl, framebuffer) {
    if (!framebuffer) return [surfaceOf(gl.canvas)];
    const attached = [...attachments.get(framebuffer) ?? []];
    return attached.flatMap(([point, texture]) => point >= COLOR_ATTACHMENT0 && point < COLOR_ATTACHMENT0 + 16 ? texture : []);
  }
  function targetsOf(gl) {
    const state = stateOf(gl);
    if (!state.drawing && !state.inFrame) {
      state.inFrame = true;
      requestAnimationFrame(() => setTimeout(() => state.inFrame = false));
      const isShown = "isConnected" in gl.canvas && gl.canvas.isConnected;
      if (isShown && gl.getContextAttributes()?.preserveDrawingBuffer === false) surfaceOf(gl.canvas).clear();
    }
    return buffersOf(gl, state.drawing);
  }
  function noteDraw(gl) {
    const targets = targetsOf(gl);
    for (const target of targets) target.absorb(unmarked);
    for (const handle of stateOf(gl).bound.values()) {
      const texture = textures2.get(handle);
      if (!texture?.marks.size) continue;
      for (const target of targets) if (target !== texture) target.absorb(texture.marks);
    }
  }
  function watchDraws(prototype) {
    after(prototype, ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "drawRangeElements"], noteDraw);
    after(prototype, ["getExtension"], (gl, _, extension) => {
      if (typeof extension !== "object" || extension === null) return;
      extensions.set(extension, gl);
      watchExtension(Object.getPrototypeOf(extension));
    });
    after(prototype, ["clear"], (gl, [mask]) => {
      if (mask & gl.COLOR_BUFFER_BIT) noteClear(gl);
    });
    after(prototype, ["clearBufferfv", "clearBufferiv", "clearBufferuiv"], (gl, [buffer]) => {
      if (buffer === gl.COLOR) noteClear(gl);
    });
  }
  function watchExtension(prototype) {
    if (watchedExtensions.has(prototype)) return;
    watchedExtensions.add(prototype);
    const draws = Object.getOwnPropertyNames(prototype).filter((name) => /^(draw|multiDraw)(Arrays|Elements)/.test(name));
    after(prototype, draws, (extension) => {
      const gl = extensions.get(extension);
      if (gl) noteDraw(gl);
    });
  }
  function noteClear(gl) {
    const [target, ...others] = targetsOf(gl);
    if (!target?.marks.size) return;
    const isWhole = others.length === 0 && gl.getParameter(gl.COLOR_WRITEMASK).slice(0, 3).every(Boolean);
    if (isWhole && reachesAll(gl, target)) target.clear();
    else target.absorb(unmarked);
  }
  function reachesAll(gl, target, box) {
    const size = stateOf(gl).drawing ? sizes.get(target) : { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight };
    if (!size) return false;
    const whole = { x: 0, y: 0, ...size };
    if (box && !contains(box, whole)) return false;
    if (!gl.isEnabled(gl.SCISSOR_TEST)) return true;
    const [x = 0, y = 0, width = 0, height = 0] = gl.getParameter(gl.SCISSOR_BOX);
    return contains({ x, y, width, height }, whole);
  }
  function watchCopies(prototype) {
    const copy = (gl, targets) => {
      for (const source of buffersOf(gl, stateOf(gl).reading)) for (const target of targets) target.absorb(source.marks);
    };
    after(prototype, ["readPixels"], (gl) => {
      copy(gl, [escaped]);
    });
    after(prototype, ["copyTexImage2D", "copyTexSubImage2D", "copyTexSubImage3D"], (gl, [target]) => {
      const handle = boundTo(gl, target);
      if (handle) copy(gl, [textureOf(handle)]);
    });
    after(prototype, ["blitFramebuffer"], (gl, args) => {
      const [x = 0, y = 0, right = 0, top = 0, mask = 0] = args.slice(4);
      if (!(mask & gl.COLOR_BUFFER_BIT)) return;
      const targets = targetsOf(gl);
      const box = { x, y, width: right - x, height: top - y };
      if (targets[0] && targets.length === 1 && reachesAll(gl, targets[0], box)) targets[0].clear();
      copy(gl, targets);
    });
    after(prototype, ["renderbufferStorage", "renderbufferStorageMultisample"], (gl, args) => {
      const handle = gl.getParameter(gl.RENDERBUFFER_BINDING);
      const [width = 0, height = 0] = args.slice(-2);
      if (handle) allocate(handle, { width, height });
    });
  }
  function allocate(handle, size) {
    textureOf(handle).clear();
    sizes.set(textureOf(handle), size);
  }
  function isPicture(value) {
    return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
  }
  function watchUploads(prototype) {
    for (const method of ["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"]) {
      around(prototype, [method], (gl, args, call) => {
        if (repeating) return call(...args);
        const source = isPicture(args.at(-1)) ? sourceOf(args.at(-1)) : void 0;
        call(...source ? args.with(-1, source.picture) : args);
        const [target, level] = args;
        const handle = boundTo(gl, target);
        if (!handle) return void 0;
        const texture = textureOf(handle);
        if (target !== TEXTURE_2D || level !== 0) {
          texture.absorb(source?.marks ?? unmarked);
          return void 0;
        }
        const call2D = parseUpload(method, args, sizeOf(source?.picture ?? {}));
        if (method === "texImage2D") allocate(handle, { width: call2D.box.width, height: call2D.box.height });
        texture.upload(call2D.box, source, () => repeatOf(gl, handle, call2D));
        return void 0;
      });
    }
    after(prototype, ["texStorage2D"], (gl, [target, , , width, height]) => {
      const handle = target === TEXTURE_2D && boundTo(gl, target);
      if (handle) allocate(handle, { width, height });
    });
    after(prototype, ["compressedTexImage2D", "compressedTexSubImage2D"], (gl, [target]) => {
      const handle = boundTo(gl, target);
      if (handle) textureOf(handle).absorb(unmarked);
    });
  }
  function parseUpload(method, args, size) {
    const isSized = args.length >= 9;
    const isPart = method === "texSubImage2D";
    const [x = 0, y = 0] = isPart ? args.slice(2) : [];
    const [width = 0, height = 0] = isSized ? args.slice(isPart ? 4 : 3) : [size.width, size.height];
    const [format = 0, type = 0] = args.slice(isSized ? 6 : -3);
    return { box: { x, y, width, height }, format, type, size, isSized };
  }
  function unpacking(gl) {
    const names = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_COLORSPACE_CONVERSION_WEBGL];
    names.push(gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS);
    return new Map(names.flatMap((name) => name === void 0 ? [] : [[name, Number(gl.getParameter(name))]]));
  }
  function repeatOf(gl, handle, { box, format, type, size, isSized }) {
    const settings = unpacking(gl);
    const send = (upload) => {
      withTexture(gl, handle, settings, upload);
    };
    const part = (picture, at) => {
      const y = settings.get(gl.UNPACK_FLIP_Y_WEBGL) ? size.height - at.y - at.height : at.y;
      send(() => {
        gl.texSubImage2D(TEXTURE_2D, 0, box.x + at.x, box.y + y, format, type, picture);
      });
    };
    return {
      size,
      whole(picture) {
        send(() => {
          if (isSized) gl.texSubImage2D(TEXTURE_2D, 0, box.x, box.y, box.width, box.height, format, type, picture);
          else gl.texSubImage2D(TEXTURE_2D, 0, box.x, box.y, format, type, picture);
        });
      },
      part: box.width === size.width && box.height === size.height ? part : void 0
    };
  }
  function withTexture(gl, handle, settings, upload) {
    if (!gl.isTexture(handle)) return;
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
    const buffer = "PIXEL_UNPACK_BUFFER" in gl && gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING);
    const before = unpacking(gl);
    const store = (values) => {
      for (const [name, value] of values) gl.pixelStorei(name, value);
    };
    repeating = true;
    try {
      if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
      gl.bindTexture(TEXTURE_2D, handle);
      store(settings);
      upload();
      if (mipmapped.has(handle)) gl.generateMipmap(TEXTURE_2D);
    } finally {
      store(before);
      gl.bindTexture(TEXTURE_2D, bound);
      if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
      repeating = false;
    }
  }

  // src/auto/webgpu.ts
  var surfaces2 = /* @__PURE__ */ new WeakMap();
  var inputs = /* @__PURE__ */ new WeakMap();
  var outputs = /* @__PURE__ */ new WeakMap();
  var partial = /* @__PURE__ */ new WeakSet();
  var surfaceIn = (holder) => ensure(surfaces2, holder, () => new Texture());
  var inputsOf = (holder) => ensure(inputs, holder, () => /* @__PURE__ */ new Set());
  function watchWebGPU() {
    watchUploads2();
    watchPasses();
    after(prototypeOf("GPUCanvasContext"), ["getCurrentTexture"], ({ canvas }, _, texture) => {
      if (surfaces2.has(texture)) return;
      surfaces2.set(texture, surfaceOf(canvas));
      surfaceOf(canvas).clear();
    });
    after(prototypeOf("GPUTexture"), ["createView"], (texture, _, view) => {
      surfaces2.set(view, surfaceIn(texture));
      if (texture.mipLevelCount > 1 || texture.depthOrArrayLayers > 1) partial.add(view);
    });
    after(prototypeOf("GPUTexture"), ["destroy"], (texture) => {
      const surface = surfaces2.get(texture);
      if (surface instanceof Texture) surface.clear();
    });
    const encoder = prototypeOf("GPUCommandEncoder");
    after(encoder, ["copyTextureToTexture"], (_, args) => {
      const [from, to] = args;
      surfaceIn(to.texture).absorb(surfaceIn(from.texture).marks);
    });
    after(encoder, ["copyTextureToBuffer"], (_, [from]) => {
      escaped.absorb(surfaceIn(from.texture).marks);
    });
    const noteWrite = (to) => {
      surfaceIn(to.texture).absorb(unmarked);
    };
    after(encoder, ["copyBufferToTexture"], (_, [, to]) => {
      noteWrite(to);
    });
    after(prototypeOf("GPUQueue"), ["writeTexture"], (_, [to]) => {
      noteWrite(to);
    });
  }
  function watchPasses() {
    after(prototypeOf("GPUDevice"), ["createBindGroup"], (_, [descriptor], group) => {
      const { entries } = descriptor;
      inputs.set(group, new Set([...entries].map(({ resource }) => surfaceIn(resource))));
    });
    after(prototypeOf("GPUCommandEncoder"), ["beginRenderPass"], (_, [descriptor], pass) => {
      const attachments2 = [...descriptor.colorAttachments];
      outputs.set(pass, attachments2.flatMap((attachment) => attachment ? begin(attachment) : []));
    });
    const read = (pass, groups) => {
      const targets = outputs.get(pass) ?? [escaped];
      for (const group of groups) {
        for (const input of inputs.get(group) ?? []) for (const target of targets) target.absorb(input.marks);
      }
    };
    for (const name of ["GPURenderPassEncoder", "GPUComputePassEncoder"]) {
      after(prototypeOf(name), ["setBindGroup"], (pass, [, group]) => {
        read(pass, [group]);
      });
    }
    after(prototypeOf("GPURenderPassEncoder"), ["executeBundles"], (pass, [bundles]) => {
      read(pass, bundles);
    });
    const bundler = prototypeOf("GPURenderBundleEncoder");
    after(bundler, ["setBindGroup"], (encoder, [, group]) => {
      for (const input of inputs.get(group) ?? []) inputsOf(encoder).add(input);
    });
    after(bundler, ["finish"], (encoder, _, bundle) => inputs.set(bundle, inputsOf(encoder)));
  }
  function begin({ view, resolveTarget, loadOp }) {
    const isWhole = (target) => !partial.has(target) && !(target instanceof GPUTexture && target.depthOrArrayLayers > 1);
    const drawn = surfaceIn(view);
    if (loadOp === "clear" && isWhole(view)) drawn.clear();
    drawn.absorb(unmarked);
    if (!resolveTarget) return [drawn];
    const resolved = surfaceIn(resolveTarget);
    if (isWhole(resolveTarget)) resolved.clear();
    resolved.absorb(drawn.marks);
    return [drawn, resolved];
  }
  function numbers(value, names) {
    const given = value ?? {};
    return Symbol.iterator in given ? [...given] : names.map((name) => given[name]);
  }
  function watchUploads2() {
    around(prototypeOf("GPUQueue"), ["copyExternalImageToTexture"], (_, args, call) => {
      const [from, to, extent] = args;
      const source = sourceOf(from.source);
      call(source.picture === from.source ? from : { source: source.picture, origin: from.origin, flipY: from.flipY }, to, extent);
      const [x = 0, y = 0, z = 0] = numbers(to.origin, ["x", "y", "z"]);
      const [width = 0, height = 1] = numbers(extent, ["width", "height"]);
      const texture = surfaceIn(to.texture);
      if (!(texture instanceof Texture) || to.texture.mipLevelCount > 1 || z > 0) {
        texture.absorb(source.marks);
        return void 0;
      }
      const { flipY } = from;
      const [left = 0, top = 0] = numbers(from.origin, ["x", "y"]);
      const target = { ...to, origin: [x, y] };
      const size = sizeOf(source.picture);
      const part = (picture, at) => {
        const origin = [x + at.x, y + (flipY ? height - at.y - at.height : at.y)];
        call({ source: picture, flipY }, { ...target, origin }, [at.width, at.height]);
      };
      texture.upload({ x, y, width, height }, source, () => ({
        size,
        whole: (picture) => call({ source: picture, origin: [left, top], flipY }, target, [width, height]),
        part: width === size.width && height === size.height ? part : void 0
      }));
      return void 0;
    });
  }

  // src/auto/index.ts
  var started = /* @__PURE__ */ Symbol.for("packrat.auto");
  var adapter = /* @__PURE__ */ Symbol.for("packrat.adapter");
  function start() {
    Reflect.set(globalThis, started, true);
    for (const watch of [watchLoads, watchWorkers, watchSources, watchCanvases, watchWebGL, watchWebGPU]) watch();
    let follower;
    const standBack = () => {
      follower?.stop();
      unhook();
      loads.origins.clear();
    };
    const connect = () => {
      const given = scriptTag?.dataset.url;
      const address = daemonAddress(given);
      if (!address || adapter in globalThis) standBack();
      else follower = new Follower(given === void 0 ? void 0 : address.href);
    };
    addEventListener("packrat:adapter", standBack, { once: true });
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", connect);
    else setTimeout(connect);
  }
  if (typeof document !== "undefined" && !(started in globalThis) && !(adapter in globalThis)) start();
})();
