export declare function isLedger(file: string): boolean;
/**
 * Reports whether packrat wrote a file. A target lists each output, before it appears, in the
 * ledger `.BASENAME.packrat`. That is beside the output or, for a group, in a folder above it.
 */
export declare function isOutput(file: string): Promise<boolean>;
/** Removes the ledgers that Vite copied from its public folder into a bundle. A game has no use for them. */
export declare function removeCopiedLedgers(publicDir: string, outDir: string): Promise<void>;
