/** Tells the script for engines with no adapter that an adapter follows this page's game, so that it stands back. */
export declare function claimPage(): void;
