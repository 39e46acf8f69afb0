import type { BigIntStats } from "node:fs";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
/** Returns a tag that changes whenever a file is replaced or written. */
export declare function tagOf({ ino, size, mtimeNs }: BigIntStats): string;
/**
 * Answers with a file, or returns false if there is none to open. The length, the tag and the
 * bytes come from one descriptor, so they agree although a save replaces the file meanwhile.
 */
export declare function sendFile(req: IncomingMessage, res: ServerResponse, file: string, configured?: OutgoingHttpHeaders): Promise<boolean>;
