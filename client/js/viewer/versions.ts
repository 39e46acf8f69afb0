// The versions of a frame that can be compared: before the last save, now, and in each encoding.
import { isGPUTexture } from "../src/encodings.js";
import type { Frame, Page, Picture, Rect } from "../src/index.js";
import type { Revision } from "../src/live/message.js";
import { fetchManifest, fetchPicture, free, type Canvas } from "../src/picture.js";
import { decodingOf, sheetFor } from "./art.js";
import type { EncodingReport } from "./inspect.js";
import { around, cutOut, psnr } from "./pixels.js";
import type { Store } from "./store.js";
import { fetchTexture } from "./texture.js";
import { bytes, dotted, number, size, timeOfDay } from "./wording.js";

export interface Sample {
  picture: Canvas;
  /** Measured from the pivot. */
  box: Rect;
  caption: string;
}

export interface Version {
  id: string;
  label: string;
  note: string;
  load(): Promise<Sample>;
}

/** The id of the version that all others are compared with. */
export const reference = "source";

function fidelity(decibels = Infinity): string {
  return decibels === Infinity ? "exact" : `${number(decibels, 1)} dB`;
}

function sample(picture: Canvas, frame: Frame, caption: string): Sample {
  return { picture, box: around(frame.source, frame.pivot), caption };
}

async function loadBefore({ daemon, variant }: Store, before: Revision, key: string): Promise<Sample> {
  const sheet = sheetFor(before, variant);
  const manifest = await fetchManifest(daemon.resolve(sheet.manifest));
  const frame = manifest.frames.find((one) => one.key === key);
  const url = frame && sheet.pages[frame.page];
  if (!frame || url === undefined) throw new Error(`there was no ${key} before the save`);
  const page = await fetchPicture(daemon.resolve(url), decodingOf(manifest, variant));
  const picture = cutOut(page, frame);
  free(page);
  return sample(picture, frame, dotted("Before the save", size(frame.source)));
}

function fileOf(store: Store, page: Page, encoding: string): string {
  const { map } = store.variant;
  const named = (map === undefined ? (page.images?.[encoding] ?? page.image) : (page.mapImages?.[map]?.[encoding] ?? page.maps?.[map])) ?? "";
  // A game is given its manifest before slow encodings have their hashes.
  const unhashed = (file: string) => file.replace(/\.[0-9a-f]{12}(?=\.)/, "");
  return store.inspector.origins(store.name)?.outputs.find((file) => unhashed(file) === unhashed(named)) ?? named;
}

async function loadEncoded(store: Store, frame: Frame, source: Canvas, encoding: string): Promise<Sample> {
  const { manifest } = store.atlas;
  const described = manifest.pages[frame.page];
  if (!described || !store.published) throw new Error("it is still being encoded, and shows as soon as it is written");
  const file = fileOf(store, described, encoding);
  const url = store.daemon.resolve(["atlas", store.name ?? "", ...file.split("/")].map(encodeURIComponent).join("/"));
  const decoding = decodingOf(manifest, store.variant);
  const page = isGPUTexture(file) ? await fetchTexture(url, encoding, decoding === "restore") : await fetchPicture(url, decoding);

  // The files on disk turn frames the other way for libGDX, and the daemon's manifest does not say so.
  const turns = frame.rotated ? (["clockwise", "counter-clockwise"] as const) : (["clockwise"] as const);
  const cuts = turns.map((turn) => cutOut(page, frame, turn)).map((picture) => ({ picture, decibels: psnr(source, picture) }));
  const best = cuts.reduce((a, b) => (b.decibels > a.decibels ? b : a));
  free(page);
  // A browser rounds translucent colours of a WebP otherwise than those of a PNG, so only the daemon can tell that a file is exact.
  const exact = store.report()?.encodings?.some((report) => report.encoding === encoding && report.psnr === undefined);
  return sample(best.picture, frame, dotted(file, `this frame: ${fidelity(exact ? Infinity : best.decibels)}`));
}

/** Lists the versions of a frame of the open atlas, whose page is `page`. */
export function versionsOf(store: Store, frame: Frame, page: Picture): Version[] {
  const source = cutOut(page, frame);
  const encodings = store.report()?.encodings ?? [];
  // With one quick encoding the daemon makes no lossless page, so the page on show is that encoding.
  const onlyLossy = store.art?.revision?.pages.some((url) => url.endsWith(".jpg"));
  const caption = onlyLossy ? 'This is the JPEG. Set image = ["png", "jpeg"] to compare it with its source' : dotted("Source", size(frame.source));
  const describe = (report?: EncodingReport) => (report ? dotted(bytes(report.bytes), fidelity(report.psnr)) : "as saved");
  const versions: Version[] = [
    {
      id: reference,
      label: onlyLossy ? "Now" : "Source",
      note: describe(onlyLossy ? encodings[0] : undefined),
      load: () => Promise.resolve(sample(source, frame, caption)),
    },
  ];

  const change = store.change();
  const before = change?.marks.get(frame.key) === "changed" ? change.before : undefined;
  if (change && before) {
    versions.unshift({ id: "before", label: "Before", note: `the save at ${timeOfDay(change.time)}`, load: () => loadBefore(store, before, frame.key) });
  }
  for (const report of onlyLossy ? [] : encodings) {
    const { encoding } = report;
    versions.push({ id: encoding, label: encoding, note: describe(report), load: () => loadEncoded(store, frame, source, encoding) });
  }
  return versions;
}
