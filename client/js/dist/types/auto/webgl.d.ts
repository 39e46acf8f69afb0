export declare function watchWebGL(): void;
