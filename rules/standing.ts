// Where tracked pull requests stand, from the snapshot alone.
import { defined } from "../model/collections.ts";
import { compareKeys } from "../model/keys.ts";
import { type Pull, subjectOf } from "../model/pull.ts";
import {
  type Counts,
  groupOf,
  GROUPS,
  type OpenPull,
  type Standing,
} from "../model/report.ts";
import type { Entry, Tracked } from "../model/snapshot.ts";
import { compareTimes, daysSince } from "../model/time.ts";
import { turnOf, type Verdict } from "./turn.ts";

const ARCHIVED = { code: "archived", text: "archived by you" };

export function standingOf(
  entry: Entry,
  staleDays: number,
  now: Date,
): Standing {
  const { draft = false, frozen = false } = entry;
  const activeAt = entry.activeAt ?? entry.updatedAt;
  const dormant = frozen || entry.archived !== undefined;
  const stale = !dormant && daysSince(activeAt, now) >= staleDays;
  const { turn, reasons }: Pick<Standing, "turn" | "reasons"> = dormant
    ? { reasons: entry.archived ? [ARCHIVED] : [] }
    : verdictOf(entry);
  const botComment = stale ? entry.talk?.botComment : undefined;
  return defined({ turn, reasons, activeAt, stale, draft, frozen, botComment });
}

/** Whether a pull request that was only listed is stale, as far as is known. */
export function isStale(
  pull: Pull,
  entry: Entry | undefined,
  staleDays: number,
  now: Date,
): boolean {
  const activeAt = entry?.updatedAt === pull.updatedAt && entry.activeAt;
  return !pull.frozen &&
    daysSince(activeAt || pull.updatedAt, now) >= staleDays;
}

function verdictOf({ unreadable, draft, facts, talk }: Entry): Verdict {
  const only = (turn: Verdict["turn"], code: string, text: string): Verdict => (
    { turn, reasons: [{ code, text }] }
  );
  if (unreadable) return only("unknown", "unreadable", unreadable.reason);
  if (draft) return only("waiting", "draft", "a draft");
  if (!facts || !talk) return only("unknown", "unread", "turn not read yet");
  return turnOf(facts, talk);
}

/** The open pull requests, most urgent and then most recently active first. */
export function openState(
  entries: Tracked[],
  staleDays: number,
  now: Date,
): { open: OpenPull[]; counts: Counts } {
  const tracked = entries.filter((entry) => entry.state === "OPEN");
  const rank = (pull: OpenPull): number => GROUPS.indexOf(groupOf(pull));
  const open = tracked.filter((entry) => !entry.archived).map((entry) => ({
    ...subjectOf(entry),
    createdAt: entry.createdAt,
    ...standingOf(entry, staleDays, now),
  })).sort((a, b) =>
    rank(a) - rank(b) || compareTimes(b.activeAt, a.activeAt) ||
    compareKeys(a.key, b.key)
  );
  const counts: Counts = {
    open: open.length,
    you: 0,
    ready: 0,
    waiting: 0,
    unknown: 0,
    draft: 0,
    frozen: 0,
    archived: tracked.length - open.length,
  };
  for (const pull of open) counts[groupOf(pull)]++;
  return { open, counts };
}
