import { request, shown } from "../picture.js";
import { resolvePath, usualPorts, type Whereabouts } from "./address.js";
import { Evidence, type Exhibit, type Holding } from "./evidence.js";
import type { Hello, Verdict } from "./message.js";

/** A daemon that a game may listen to. */
export interface Found {
  address: URL;
  project: string | undefined;
  /** Whether it is known to be the game's. Until then the game takes only its errors. */
  trusted: boolean;
}

/** How well a daemon fits a game. A higher one wins. */
const Rank = { Foreign: 0, Unproven: 1, Failing: 2, Named: 3, Earlier: 4, Current: 5 };

/** What came of asking one daemon. */
interface Answer extends Found {
  rank: number;
  neighbours: number[];
  /** Whether no later evidence could speak for another daemon. */
  final: boolean;
  /** What it was asked about. */
  covers: string[];
}

/** Milliseconds. A busy stranger on one of the usual ports must not hide the game's daemon. */
const guessPatience = 2000;
/** Browsers log each refused request, so all of the usual ports are tried only once in so many times. */
const sweepInterval = 12;

/** Picks the daemon of a game's own project. */
export class Finder {
  /** Why the game follows no daemon, although one has answered. */
  refusal: string | undefined;
  #where: Whereabouts;
  readonly #holdings: () => Holding[];
  readonly #closing = new AbortController();
  readonly #evidence = new Evidence(this.#closing.signal);
  /** The projects that have shown that they wrote what the game loaded, and what the first of them was shown. */
  readonly #authors = new Set<string>();
  #proof: Exhibit[] | undefined;
  /** The last daemon that was trusted. Once that is `final`, no other project is followed. */
  #own: Answer | undefined;
  /** The holdings that need no more asking about. */
  readonly #settled = new Set<string>();
  #last: Answer | undefined;
  #tied = false;
  /** Whether two projects have both written what the game holds. */
  #hasTwins = false;
  #searches = 0;

  constructor(where: Whereabouts, holdings: () => Holding[]) {
    this.#where = where;
    this.#holdings = holdings;
  }

  /** Reports whether all that the game holds is known to be of a project. */
  isSureOf(project: string | undefined): boolean {
    const last = this.#last;
    return last?.trusted === true && last.project === project && this.#settled.size > 0 && this.#unsettled().length === 0;
  }

  /** Reports whether a save may be taken from the daemon just found, which it may not while another fits as well. */
  allowsSaves(): boolean {
    if (this.#tied) this.refusal = "Two running projects have the game's art. Repaint a sprite, or give the address that `packrat status` prints as url or data-url.";
    return !this.#tied;
  }

  close(): void {
    this.#closing.abort();
  }

  /** Reports whether another search could end otherwise, although the daemon has said nothing. */
  async hasDoubts(): Promise<boolean> {
    const last = this.#last;
    if (!last?.trusted) return true;
    if (this.#own?.final) return false;
    return this.#tied || last.rank === Rank.Named || String((await this.#verdict(last.address, []))?.neighbours) !== String(last.neighbours);
  }

  async find(): Promise<Found | undefined> {
    this.#where = this.#where.renew?.() ?? this.#where;
    const answers = await this.#askAround();
    const isLast = ({ project }: Answer) => Number(project === this.#last?.project);
    const [best, second] = answers.sort((a, b) => b.rank - a.rank || isLast(b) - isLast(a));
    this.#tied = best?.trusted === true && !best.final && second?.rank === best.rank;
    this.#last = best?.rank === Rank.Foreign ? undefined : best;
    this.refusal = best && refusalOf(best);
    if (best) this.#searches = 0;
    if (best?.trusted) {
      const proven = [...answers, this.#own].flatMap((answer) => (answer && answer.rank >= Rank.Earlier ? answer.project : []));
      this.#hasTwins ||= new Set(proven).size > 1;
      this.#own = best;
      if (best.final) for (const covered of best.covers) this.#settled.add(covered);
    } else if (answers.some(({ rank, project }) => rank === Rank.Foreign && project === this.#own?.project)) {
      // It was trusted before the game had loaded what speaks against it.
      this.#own = undefined;
      this.#settled.clear();
    }
    return this.#last;
  }

  #unsettled(): Holding[] {
    return this.#holdings().filter((holding) => !this.#settled.has(JSON.stringify(holding)));
  }

  /** Asks the first daemon that answers, and then those that it knows of. */
  async #askAround(): Promise<Answer[]> {
    const { address, roams } = this.#where;
    const at = (port: number) => Object.assign(new URL(address), { port: String(port) });
    const sweep = roams && this.#searches++ % sweepInterval === 0 ? usualPorts().map(at) : [];
    const likely = roams ? [this.#last?.address ?? address, address, ...sweep] : [address];
    for (const href of new Set(likely.map(String))) {
      const first = await this.#ask(new URL(href));
      if (!first) continue;
      const neighbours = roams && !first.final ? first.neighbours : [];
      const others = await Promise.all(neighbours.map((port) => this.#ask(at(port))));
      return [first, ...others.flatMap((other) => other ?? [])];
    }
    if (this.#where.project === undefined) await this.#evidence.remember(this.#unsettled());
    return [];
  }

  async #ask(address: URL): Promise<Answer | undefined> {
    const hello = await this.#get<Partial<Hello>>(resolvePath(address, "/status"));
    if (hello?.type !== "hello") return undefined;
    const { project } = hello;
    const { named, roams } = this.#where;
    const own = this.#own;
    const isOwn = own !== undefined && own.project === project;
    const holdings = this.#unsettled();
    const covers = holdings.map((holding) => JSON.stringify(holding));
    if (this.#where.project !== undefined) {
      const trusted = project === this.#where.project;
      const rank = trusted ? Rank.Current : Rank.Foreign;
      return { address, project, trusted, rank, neighbours: [], final: trusted, covers: [...covers, "files"] };
    }
    if (project === undefined) {
      const trusted = !roams && (isOwn || !own);
      const rank = trusted ? Rank.Named : Rank.Foreign;
      return { address, project, trusted, rank, neighbours: [], final: trusted, covers };
    }

    const exhibits = await this.#gather(address, hello as Hello, holdings);
    const verdict = await this.#judge(address, project, exhibits);
    if (!verdict) return undefined;
    const { fit, neighbours } = verdict;
    const answer = { address, project, neighbours, covers: exhibits.length > 0 ? [...covers, "files"] : covers };
    if (fit === "foreign" || (own?.final && !isOwn)) return { ...answer, trusted: false, rank: Rank.Foreign, final: false };

    // A copy of a project has written the same bytes. The two part at a save, which only the game's own server follows.
    const gone = exhibits.some((exhibit) => exhibit.gone);
    const [page] = exhibits;
    const stale = fit === "earlier" && !gone;
    const contested = this.#hasTwins || (own !== undefined && own.rank >= Rank.Earlier && !isOwn);
    const ofCopy = stale && (contested || (page !== undefined && (await this.#evidence.isInProject(page))));
    const trusted = fit === "unknown" ? isOwn || (named && !own && address.href === this.#where.address.href) : !ofCopy;
    if (!trusted) {
      // The game may have nothing to show because its atlas has never built.
      const failing = hello.errors?.some(({ atlas }) => !hello.atlases?.some((built) => built.atlas === atlas));
      return { ...answer, trusted, rank: failing ? Rank.Failing : Rank.Unproven, final: false };
    }
    // A page that the game's server has lost is one that the game's project has replaced.
    const expected = gone ? "earlier" : "current";
    const proven = fit === expected ? Rank.Current : Rank.Earlier;
    const rank = fit === "unknown" ? Rank.Named : proven;
    const final = !roams || own?.final === true || (rank === Rank.Current && (gone || this.#evidence.changed));
    return { ...answer, trusted, rank, final };
  }

  /** Returns what the game's server has now of what the game holds. */
  async #gather(address: URL, hello: Hello, holdings: Holding[]): Promise<Exhibit[]> {
    const evidence = this.#evidence;
    const state = JSON.stringify(hello.atlases.map(({ revision, published }) => [revision, published]));
    let samples: Promise<Verdict | undefined> | undefined;
    const ofAtlas = async (holding: Holding) => {
      const { name } = holding;
      const pages = await evidence.ofPages(holding, state);
      // The atlas is empty, or came from the browser's cache.
      const lacking = pages.every(({ first }) => first === undefined);
      if (!lacking || name === undefined || address.origin === location.origin) return pages;
      samples ??= this.#verdict(address, []);
      const path = new Map(Object.entries((await samples)?.samples ?? {})).get(name);
      const sample = path === undefined ? [] : await evidence.ofSample(name, path, pages, state);
      return sample.length > 0 ? sample : pages;
    };
    const exhibits = (await Promise.all(holdings.map(ofAtlas))).flat();
    if (this.#settled.size === 0 && (this.#where.roams || exhibits.every(({ name }) => name === ""))) {
      exhibits.push(...(await evidence.ofFiles(hello.files ?? [], state)));
    }
    return exhibits;
  }

  /** Another project's server may have taken the game's address, so a project must also have written what was there at first. */
  async #judge(address: URL, project: string, exhibits: Exhibit[]): Promise<Verdict | undefined> {
    const verdict = await this.#verdict(address, exhibits);
    if (verdict?.project !== project) return undefined;
    if (!isAccepted(verdict) || this.#authors.has(project)) return verdict;
    const loaded = this.#proof ?? exhibits.map((exhibit) => ({ ...exhibit, hash: exhibit.first ?? exhibit.hash }));
    const changed = loaded.some(({ hash }) => !exhibits.some((exhibit) => exhibit.hash === hash));
    const past = changed ? await this.#verdict(address, loaded) : verdict;
    if (past?.project !== project) return undefined;
    if (!isAccepted(past)) return { ...verdict, fit: "foreign" };
    this.#authors.add(project);
    if (loaded.length > 0) this.#proof = loaded;
    return verdict;
  }

  #verdict(address: URL, exhibits: Exhibit[]): Promise<Verdict | undefined> {
    const url = resolvePath(address, "/status");
    url.searchParams.set("verdict", "");
    url.searchParams.set("guessed", "");
    for (const { hash, name } of exhibits) url.searchParams.append("has", `${hash}:${name}`);
    return this.#get<Verdict>(url);
  }

  async #get<T>(url: URL): Promise<T | undefined> {
    const signal = this.#where.roams ? AbortSignal.timeout(guessPatience) : this.#closing.signal;
    try {
      return (await (await request(url, { cache: "no-store", signal })).json()) as T;
    } catch {
      return undefined;
    }
  }
}

function isAccepted({ fit }: Verdict): boolean {
  return fit === "current" || fit === "earlier";
}

/** A game that holds no atlas yet has had no chance to show whose it is. */
function refusalOf({ address, rank, covers }: Answer): string | undefined {
  const daemon = `The daemon at ${shown(address)}`;
  const advice = "Run `packrat serve` in the game's project";
  if (rank === Rank.Foreign) return `${daemon} serves another project. ${advice}. If it runs already, reload the page.`;
  if (rank !== Rank.Unproven || covers.length === 0) return undefined;
  return `${daemon} may serve another project. ${advice}, and give the address that it prints as url or data-url.`;
}
