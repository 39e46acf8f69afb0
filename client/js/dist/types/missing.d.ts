/** Something that a game asked for and that does not exist. */
export interface Missing {
    kind: "frame" | "animation";
    name: string;
}
/** The lookups that found nothing, each remembered until its name exists. */
export declare class Misses {
    #private;
    add(kind: Missing["kind"], name: string): void;
    forget(kind: Missing["kind"], name: string): void;
    /** Forgets the names that exist by now, and returns the others. */
    remaining(exists: (missing: Missing) => boolean): Missing[];
}
