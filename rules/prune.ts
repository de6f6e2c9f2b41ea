// Forgets finished pull requests and old reports after `pruneDays`. What only
// the local clock calls old is shelved, and returns if that clock was wrong.
import { defined } from "../model/collections.ts";
import {
  entriesOf,
  fileEntries,
  type Snapshot,
  type Tracked,
} from "../model/snapshot.ts";
import { daysSince, EPOCH } from "../model/time.ts";

type Reported = { reportedAt?: string };

function isKept({ reportedAt }: Reported, days: number, now: Date): boolean {
  return !reportedAt || daysSince(reportedAt, now) < days;
}

/** `readAt` is no later than GitHub's time. `waits` keeps an entry regardless. */
export function prune(
  snapshot: Snapshot,
  entries: Tracked[],
  rules: {
    pruneDays: number;
    now: Date;
    readAt: string;
    waits(entry: Tracked): boolean;
  },
): {
  kept: Pick<Snapshot, "pullRequests" | "log" | "shelf">;
  pruned: Tracked[];
} {
  const { pruneDays, now, waits } = rules;
  const isOld = (it: Reported): boolean => !isKept(it, pruneDays, now);
  const inDoubt = (it: Reported): boolean =>
    isKept(it, pruneDays, new Date(rules.readAt));
  const pruned = new Set(entries.filter((it) => isOld(it) && !waits(it)));
  const { log = [], shelf } = snapshot;
  const shelved = {
    pullRequests: fileEntries(
      [...shelf ? entriesOf(shelf) : [], ...pruned].filter(inDoubt),
    ),
    log: [...shelf?.log ?? [], ...log.filter(isOld)].filter(inDoubt),
  };
  const hasShelf = shelved.log.length ||
    Object.keys(shelved.pullRequests).length;
  return {
    pruned: [...pruned],
    kept: {
      pullRequests: fileEntries(entries.filter((it) => !pruned.has(it))),
      log: log.filter((it) => !isOld(it)),
      shelf: hasShelf ? shelved : undefined,
    },
  };
}

/** Once the clock is back, tracks the shelved ones again and has them re-read. */
export function unshelve(snapshot: Snapshot, now: Date): Snapshot {
  const { shelf, scan, lastCheck } = snapshot;
  if (!shelf || !scan || !lastCheck || daysSince(lastCheck, now) >= 0) {
    return snapshot;
  }
  const current = entriesOf(snapshot);
  const ids = new Set(current.map(({ id }) => id));
  const back = entriesOf(shelf).filter(({ id }) => !ids.has(id));
  const deferred = { ...scan.deferred };
  for (const { id, key } of back) if (id) deferred[id] = { key, floor: EPOCH };
  return defined({
    ...snapshot,
    pullRequests: fileEntries([...current, ...back]),
    log: [...shelf.log, ...snapshot.log ?? []],
    scan: { ...scan, deferred },
    shelf: undefined,
  });
}
