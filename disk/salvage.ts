// Keeps all that is sound in a damaged snapshot.
import { isRecord } from "../model/collections.ts";
import { JITLESS, time } from "../model/schema.ts";
import { type Snapshot, snapshotSchema, VERSION } from "../model/snapshot.ts";
import { EPOCH, latest } from "../model/time.ts";

/** More damage than this is no slip, and the file counts as corrupt. */
const MAX_ROUNDS = 8;

export interface Salvaged {
  snapshot?: Snapshot;
  /** Where values were unreadable. */
  damaged: string[];
}

/** Mends or drops each unreadable value, in `stored` itself. */
export function salvage(stored: unknown): Salvaged {
  const damaged: string[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { data: snapshot, error } = snapshotSchema.safeParse(stored, JITLESS);
    if (snapshot) return { snapshot, damaged };
    const paths = error.issues.map(({ path }) => path.map(String));
    if (!round) damaged.push(...paths.map((path) => path.join(".")));
    if (
      !isRecord(stored) || !isRecord(stored.pullRequests) ||
      stored.version !== VERSION
    ) break;
    // Backwards, so that taking an item from a list moves no other.
    for (const path of paths.reverse()) mend(stored, path);
  }
  return { damaged };
}

function mend(root: Record<string, unknown>, path: string[]): void {
  const holder = path.slice(0, -1).reduce<unknown>(
    (it, step) => Object(it)[step],
    root,
  );
  const name = path.at(-1) ?? "";
  if (Array.isArray(holder)) return void holder.splice(Number(name), 1);
  if (!isRecord(holder)) return;
  // Without the ids of what was heard, new remarks would pass for old.
  if (path.at(-2) === "heard" && name !== "lastRemarks") {
    return mend(root, path.slice(0, -1));
  }
  const value = holder[name];
  const standIn = standInFor(name, holder, path, root);
  if (standIn !== undefined && standIn !== value) holder[name] = standIn;
  else if (value !== undefined) delete holder[name];
  else mend(root, path.slice(0, -1));
}

/** A value with which nothing is lost, though something may be told again. */
function standInFor(
  name: string,
  holder: Record<string, unknown>,
  path: string[],
  root: Record<string, unknown>,
): unknown {
  const value = holder[name];
  if (typeof value === "string" && /^\d{4}-/.test(value) && Date.parse(value)) {
    return new Date(value).toISOString();
  }
  const entries = Object.values(root.pullRequests ?? {}).filter(isRecord);
  switch (name) {
    case "lastCheck":
      return entries.length
        ? latest(entries.map(({ updatedAt }) => time.safeParse(updatedAt).data))
        : undefined;
    case "heard":
      return { until: time.safeParse(holder.updatedAt).data ?? EPOCH };
    case "from":
      return holder.floor;
    case "floor":
      return holder.from;
    case "reportedAt":
      return root.lastCheck;
    case "createdAt":
    case "updatedAt":
      return EPOCH;
    case "at":
      // An outcome that seemed older than it is would be told again.
      return path.includes("outcome") ? undefined : EPOCH;
  }
  const isOfEntry = path.length === 3 && path[0] === "pullRequests";
  return isOfEntry ? { url: "", title: "", state: "OPEN" }[name] : undefined;
}
