/**
 * Reports whether packrat wrote a file. An atlas lists each output in a ledger beside it,
 * `.BASENAME.packrat`, before the output appears.
 */
export declare function isOutput(file: string): Promise<boolean>;
/** Removes the ledgers that Vite copied from its public folder into a bundle. A game has no use for them. */
export declare function removeCopiedLedgers(publicDir: string, outDir: string): Promise<void>;
