// Bounds on input, far above real use. Past one, the action is refused.
import { PrWatchError } from "./errors.ts";

const MIB = 1024 * 1024;

export const MAX_OPEN_PULLS = 10_000;
export const MAX_REPLY_BYTES = 64 * MIB;
export const MAX_SNAPSHOT_BYTES = 128 * MIB;
export const MAX_CONFIG_BYTES = MIB;
/** Of one listing, or of the comments, threads or checks of one pull request. */
export const MAX_PAGES = 500;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

export function tooLarge(message: string): PrWatchError {
  return new PrWatchError("too_large", message);
}
