/** A packrat program and the project it works on. */
export interface Project {
    binary: string;
    dir: string;
}
/** Called if a daemon that the plugin started ends by itself, with its last words if it failed. */
type OnExit = (cause: string | undefined) => void;
interface Running {
    url: string;
    pid: number | undefined;
}
/** A daemon, and the way to stop it if it is ours. */
export interface Served extends Running {
    isOwn: boolean;
    stop(): Promise<void>;
}
/** Runs `packrat build` and returns its warnings. It throws, with the program's own words, if the build fails. */
export declare function build(project: Project): Promise<string>;
/** Returns the project's daemon, if it has one. */
export declare function running(project: Project): Promise<Running | undefined>;
/** Returns the project's daemon, starting one if there is none, once its first build is done. */
export declare function serve(project: Project, addr: string | undefined, onExit: OnExit): Promise<Served>;
export {};
