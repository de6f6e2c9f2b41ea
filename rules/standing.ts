// Where tracked pull requests stand, from the snapshot alone.
import { defined } from "../model/collections.ts";
import { compareKeys } from "../model/keys.ts";
import { type Pull, subjectOf } from "../model/pull.ts";
import { BLANK } from "../model/reading.ts";
import {
  type Counts,
  groupOf,
  GROUPS,
  type OpenPull,
  type ReasonCode,
  type Standing,
} from "../model/report.ts";
import type { Policy } from "../model/settings.ts";
import type { Entry, Tracked, WhileOpen } from "../model/snapshot.ts";
import { compareTimes, daysSince } from "../model/time.ts";
import { ADVICE, turnOf, type Verdict } from "./turn.ts";

/** Whether the user has put it away, so that it has no turn and no count. */
export function isAside(entry: Entry | undefined): boolean {
  return entry?.open?.archived !== undefined;
}

export function activeAtOf({ open, updatedAt }: Entry): string {
  return open?.reading?.talk.activeAt ?? updatedAt;
}

export function standingOf(entry: Entry, policy: Policy, now: Date): Standing {
  const { draft = false, frozen = false, reading } = entry.open ?? {};
  const base = { activeAt: activeAtOf(entry), stale: false, draft, frozen };
  if (isAside(entry)) {
    return {
      reasons: [{ code: "archived", text: "archived by you" }],
      ...base,
    };
  }
  if (frozen) return { reasons: [], ...base };
  const { turn, reasons, advice } = verdictOf(entry.open ?? {}, policy, now);
  if (daysSince(base.activeAt, now) < policy.staleDays) {
    return { turn, reasons, ...base };
  }
  const { botComment } = reading?.talk ?? {};
  return defined({ turn, reasons, ...base, stale: true, advice, botComment });
}

/** Whether a pull request that was only listed is stale, as far as is known. */
export function isStale(
  pull: Pull,
  entry: Entry | undefined,
  staleDays: number,
  now: Date,
): boolean {
  const activeAt = entry?.updatedAt === pull.updatedAt
    ? activeAtOf(entry)
    : pull.updatedAt;
  return !pull.frozen && daysSince(activeAt, now) >= staleDays;
}

function verdictOf(
  { unreadable, draft = false, reading }: WhileOpen,
  policy: Policy,
  now: Date,
): Verdict {
  const unknown = (code: ReasonCode, text: string): Verdict => (
    { turn: "unknown", reasons: [{ code, text }], advice: ADVICE.unknown }
  );
  if (unreadable) return unknown("unreadable", unreadable.reason);
  if (!reading && !draft) return unknown("unread", "turn not read yet");
  return turnOf({ ...reading ?? BLANK, policy, draft, now });
}

/** The open pull requests, most urgent and then most recently active first. */
export function openState(
  entries: Tracked[],
  policy: Policy,
  now: Date,
): { open: OpenPull[]; counts: Counts } {
  const tracked = entries.filter((entry) => entry.state === "OPEN");
  const rank = (pull: OpenPull): number => GROUPS.indexOf(groupOf(pull));
  const open = tracked.filter((entry) => !isAside(entry)).map((entry) => ({
    ...subjectOf(entry),
    createdAt: entry.createdAt,
    ...standingOf(entry, policy, now),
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
