// From version 1 of the snapshot to version 2. It only moves values, known or
// not: the schema of version 2 judges them afterwards.
import { isRecord } from "./collections.ts";
import { keyOfSlot, VERSION } from "./snapshot.ts";
import { EPOCH } from "./time.ts";

type Json = Record<string, unknown>;

/** Anything but version 1 is returned as it is. */
export function upgrade(stored: unknown): unknown {
  if (!isRecord(stored) || stored.version !== 1) return stored;
  const { shelf, ...snapshot } = stored;
  if (!isRecord(snapshot.pullRequests)) {
    return { ...snapshot, version: VERSION };
  }
  const whole = isRecord(shelf) ? unshelve(snapshot, shelf) : snapshot;
  const entries = recordsIn(whole.pullRequests).map((
    [slot, entry],
  ) => [slot, regroup(entry)]);
  const pullRequests = {
    ...snapshot.pullRequests,
    ...Object.fromEntries(entries),
  };
  return { ...whole, version: VERSION, pullRequests };
}

/** The shelf held what a fast clock had pruned. It is tracked and read again. */
function unshelve(snapshot: Json, shelf: Json): Json {
  const tracked = new Map(recordsIn(snapshot.pullRequests));
  const ids = new Set([...tracked.values()].map(({ id }) => id));
  const scan = isRecord(snapshot.scan) ? snapshot.scan : undefined;
  const deferred: Json = Object.fromEntries(recordsIn(scan?.deferred));
  for (const [slot, entry] of recordsIn(shelf.pullRequests)) {
    if (ids.has(entry.id)) continue;
    const key = keyOfSlot(slot);
    tracked.set(tracked.has(key) ? `${key}@${entry.id}` : key, entry);
    if (typeof entry.id === "string") {
      deferred[entry.id] = { key, floor: EPOCH };
    }
  }
  return {
    ...snapshot,
    pullRequests: Object.fromEntries(tracked),
    log: [shelf.log ?? [], snapshot.log ?? []].flat(),
    scan: scan && { ...scan, deferred },
  };
}

function regroup(entry: Json): Json {
  const {
    words,
    heard,
    heardUntil,
    outcome,
    reportedAt,
    shipping,
    draft,
    frozen,
    unreadable,
    archived,
    told,
    unannounced,
    foundAt,
    facts,
    talk,
    readIn,
    activeAt: _,
    ...kept
  } = entry;
  const reading = isRecord(talk)
    ? { facts, talk: outdated(talk), check: readIn }
    : undefined;
  return {
    ...kept,
    heard: { ids: heard, lastRemarks: words, until: heardUntil },
    ...entry.state === "OPEN"
      ? {
        open: {
          draft,
          frozen,
          unreadable,
          archived,
          reading,
          told: { ids: perCheck(told, facts), unannounced, foundAt },
        },
      }
      : { ending: { outcome, reportedAt, shipping } },
  };
}

/** Version 1 told of red CI once for a commit, and now each check counts. */
function perCheck(told: unknown, facts: unknown): unknown {
  if (!Array.isArray(told) || !isRecord(facts) || !isRecord(facts.ci)) {
    return told;
  }
  const id = `ci_failed:${facts.commit}`;
  const failing = told.includes(id) ? [facts.ci.failing ?? []].flat() : [];
  return [...told, ...failing.map((name) => `${id}:${name}`)];
}

/** The digest serves `--offline`. Its mark fits no rules, so a check redoes it. */
function outdated(talk: Json): Json {
  const firstWord = (text: unknown): string => String(text).split(" ")[0];
  return {
    ...talk,
    updatedAt: firstWord(talk.mark),
    mark: "",
    asks: recordsIn(talk.asks).map(([, { text, ...ask }]) => ({
      ...ask,
      kind: "comment",
      by: firstWord(text),
    })),
  };
}

function recordsIn(container: unknown): [string, Json][] {
  return Object.entries(container ?? {}).filter(([, value]) => isRecord(value));
}
