// Who hears what. A check finds each delta once, gives it to its own reader,
// and leaves it in the inbox of every other.
import { defined, present } from "../model/collections.ts";
import { type Delta, isDelta, type LogEvent } from "../model/report.ts";
import type { Policy } from "../model/settings.ts";
import {
  eventsIn,
  type Logged,
  type Reader,
  type Snapshot,
  type Tracked,
} from "../model/snapshot.ts";
import { daysSince } from "../model/time.ts";
import type { Moment } from "./moment.ts";
import { standingOf } from "./standing.ts";

/** A reader with a name that has not checked for this long is forgotten. */
const ABANDONED_DAYS = 365;

/** Until some reader has a name, the snapshot's own fields are the only one's. */
function readersOf({ readers, lastCheck, notices }: Snapshot): Reader[] {
  return readers ??
    (lastCheck ? [{ id: "", lastCheck, notices, inbox: [] }] : []);
}

/** `undefined` before its first check. */
export function readerOf(snapshot: Snapshot, name: string): Reader | undefined {
  return readersOf(snapshot).find(({ id }) => id === name);
}

/** What this reader was told, and what the user did. */
export function logOf({ log = [] }: Snapshot, name: string): Logged[] {
  return log.filter(({ reader = "", events }) =>
    reader === name || !events.some(isDelta)
  );
}

/** The deltas for this check's reader, and all readers after the check. */
export function share(
  previous: Snapshot,
  found: Delta[],
  entries: Tracked[],
  notices: string[] | undefined,
  moment: Moment,
): { deltas: Delta[]; readers?: Reader[] } {
  const { policy, now, isIgnored } = moment;
  const reportedAt = now.toISOString();
  const { inbox = [] } = readerOf(previous, policy.reader) ?? {};
  const byUrl = new Map(inbox.length ? entries.map((it) => [it.url, it]) : []);
  const waiting = inbox.flatMap(eventsIn).filter(isDelta).filter((
    { key },
  ) => !isIgnored(key))
    .map((delta) =>
      isSettled(delta, byUrl.get(delta.url), moment)
        ? { ...delta, settled: true }
        : delta
    );
  const deltas = [...waiting, ...found].flatMap((delta) =>
    unmuted(delta, policy.mute)
  );
  if (!policy.reader && !previous.readers) return { deltas };

  // A kind that this version does not know waits for one that does.
  const waits = (event: LogEvent): boolean =>
    !isDelta(event) || isIgnored(`${event.key}`);
  const held = inbox.map((it) => ({
    ...it,
    events: it.events.filter(waits),
  }));
  const others = readersOf(previous)
    .filter(({ id, lastCheck }) =>
      id !== policy.reader &&
      (!id || daysSince(lastCheck, new Date(moment.readAt)) < ABANDONED_DAYS)
    )
    .map((it) =>
      found.length
        ? { ...it, inbox: [...it.inbox, { reportedAt, events: found }] }
        : it
    );
  const own = {
    id: policy.reader,
    lastCheck: reportedAt,
    notices,
    inbox: held.filter(({ events }) => events.length),
  };
  return { deltas, readers: [...others, own] };
}

/** Whether a delta tells of a turn that is no longer so. */
function isSettled(
  delta: Delta,
  entry: Tracked | undefined,
  { policy, now }: Moment,
): boolean {
  if (!("reasons" in delta)) return false;
  if (entry?.state !== "OPEN") return true;
  const { turn, reasons, stale } = standingOf(entry, policy, now);
  if (delta.kind === "stale") return !stale;
  const told = "at" in delta
    ? delta.turn
    : delta.kind === "ready"
    ? "ready"
    : "you";
  return turn !== told ||
    (turn === "you" &&
      !reasons.some(({ id }) => delta.reasons.some((it) => it.id === id)));
}

/** A muted `new` or `reopened` gives way to the deltas that it carries. */
function unmuted(delta: Delta, mute: Policy["mute"]): Delta[] {
  if (!mute.includes(delta.kind)) return [delta];
  if (delta.kind !== "new" && delta.kind !== "reopened") return [];
  const { key, url, title, provenance, settled, turn, reasons } = delta;
  const about = defined({ key, url, title, provenance, settled });
  return present<Delta>([
    delta.frozen && { kind: "frozen", ...about },
    (turn === "you" || turn === "ready") &&
    { kind: turn === "you" ? "needs_you" : "ready", reasons, ...about },
    delta.stale && { ...delta, kind: "stale", at: delta.activeAt },
  ]).filter(({ kind }) => !mute.includes(kind));
}
