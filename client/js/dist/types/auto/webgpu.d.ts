export declare function watchWebGPU(): void;
