/**
 * Reports whether packrat wrote a file. An atlas lists each output in a ledger beside it,
 * `.BASENAME.packrat`, before the output appears.
 */
export declare function isOutput(file: string): Promise<boolean>;
