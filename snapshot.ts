// A snapshot file: read whole, and replaced by a single rename.
import fs from "node:fs/promises";
import { dirname } from "@std/path";
import * as z from "zod";
import { PrWatchError } from "./errors.ts";
import {
  exists,
  parseJson,
  readText,
  syncFolder,
  tryRemove,
  writeSynced,
} from "./files.ts";
import { MAX_SNAPSHOT_BYTES } from "./limits.ts";
import type { Lock } from "./lock.ts";
import { emptySnapshot, type Snapshot, snapshotSchema } from "./memory.ts";

import { JITLESS } from "./report.ts";
import { quoted } from "./text.ts";

export interface Loaded {
  path: string;
  /** Empty where the file is missing or corrupt. */
  snapshot: Snapshot;
  /** What is wrong with a corrupt file. */
  flaw?: string;
}

const newerSchema = z.object({ version: z.number().gt(1) });

/** Changes nothing. Refuses a file of a newer version. */
export async function loadSnapshot(path: string): Promise<Loaded> {
  const empty = { path, snapshot: emptySnapshot() };
  const text = await readText(path, MAX_SNAPSHOT_BYTES);
  if (text === undefined) return empty;
  const json = parseJson(text);
  if (json === undefined) return { ...empty, flaw: "not JSON in UTF-8" };
  const newer = newerSchema.safeParse(json).data;
  if (newer) {
    throw new PrWatchError(
      "snapshot_unusable",
      `${path} has version ${newer.version}, from a newer pr-watch, and was ` +
        "left as it is. Upgrade pr-watch, or choose a file with --snapshot.",
    );
  }
  const { data, error } = snapshotSchema.safeParse(json, JITLESS);
  if (data) return { path, snapshot: data };
  const where = quoted(error.issues[0].path.join("."));
  return { ...empty, flaw: `an unexpected value at ${where}` };
}

/** Renames a corrupt file to the first free `<name>.corrupt-<n>.json`. */
export async function quarantine(path: string): Promise<string> {
  for (let n = 1;; n++) {
    const target = sibling(path, `corrupt-${n}`);
    if (await exists(target)) continue;
    await fs.rename(path, target);
    return target;
  }
}

/**
 * Writes and syncs `value` beside `path`, runs `deliver`, and only then renames
 * it into place. So a full disk fails before anything is reported, and a
 * failed delivery consumes nothing.
 */
export async function saveAfter(
  path: string,
  value: unknown,
  lock: Lock,
  deliver?: () => Promise<void>,
): Promise<void> {
  const scratch = lock.scratchPath();
  try {
    await writeSynced(scratch, `${JSON.stringify(value)}\n`);
    await lock.confirm();
    await deliver?.();
    await lock.confirm();
    await fs.rename(scratch, path);
  } catch (error) {
    await tryRemove(scratch);
    throw error;
  }
  await syncFolder(dirname(path));
}

export function sibling(path: string, label: string): string {
  return `${path.replace(/\.json$/i, "")}.${label}.json`;
}
