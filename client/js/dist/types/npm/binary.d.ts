/** The package that holds the program for this system. scripts/pack-npm gives it the same name. */
export declare const systemPackage: string;
/** Returns the program that the `packrat` package brought, as the module `from` sees it, if it is installed. */
export declare function installedBinary(from: string): string | undefined;
