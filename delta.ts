import { defined } from "./collections.ts";
import {
  followFinished,
  followOpen,
  listen,
  type Moment,
  provenanceOf,
  type Step,
} from "./follow.ts";
import { compareKeys, inRepos } from "./keys.ts";
import {
  entriesOf,
  fileEntries,
  type Scan,
  type Snapshot,
  type Tracked,
} from "./memory.ts";
import { type Account, type Pull, type Refusal, subjectOf } from "./pull.ts";
import type { Proof } from "./release.ts";
import { type Delta, DELTA_KINDS } from "./report.ts";
import {
  advanceScan,
  floorOf,
  isOutcomeNews,
  type Reach,
  scanOf,
} from "./scan.ts";
import { daysSince, EPOCH, latest } from "./time.ts";

/** What one check read from GitHub. */
export interface Fetched {
  /** Whose pull requests these are. */
  account: Account;
  /** Every pull request that was seen. Absence from here means nothing. */
  pulls: Pull[];
  /** Why tracked ones could not be read: by id, or by key where none is known. */
  refusals?: Record<string, Refusal>;
  /** By key: the ids of entries that had none. */
  ids?: Record<string, string>;
  /** By id: all that is now proven about releases. */
  proofs?: Record<string, Proof>;
  /** How far the listings reached. By default, over all of `pulls`. */
  reach?: Reach;
  /** No later than GitHub's time when it was read. By default, `now`. */
  readAt?: string;
}

/** The settings that decide what is a delta. */
export interface DiffOptions {
  /** Days of quiet after which a pull request is stale. Default 14. */
  staleDays?: number;
  /** Days for which finished pull requests and the log are kept. Default 90. */
  pruneDays?: number;
  /** Repositories whose news waits, as `owner/repo` or `owner/*`. */
  ignoreRepos?: string[];
  /** Further logins to treat as bots. */
  bots?: string[];
  /** Kinds of delta to consume without reporting. */
  mute?: Delta["kind"][];
}

export const DEFAULTS: Required<DiffOptions> = {
  staleDays: 14,
  pruneDays: 90,
  ignoreRepos: [],
  bots: [],
  mute: [],
};

/**
 * What changed between a snapshot and a fetch, and the snapshot in which that
 * is no longer news. It does no I/O and changes none of its arguments.
 *
 * @example
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { diff, type Fetched } from "@dsh/pr-watch";
 *
 * const fetched: Fetched = {
 *   account: { host: "github.com", id: "U_1", login: "ada" },
 *   pulls: [{
 *     id: "PR_1", key: "acme/widget#1", title: "Add a locale", author: "ada",
 *     url: "https://github.com/acme/widget/pull/1", state: "OPEN",
 *     createdAt: "2026-09-01T09:00:00Z", updatedAt: "2026-09-01T09:00:00Z",
 *     branch: "locale", commit: "c0ffee", base: "main",
 *     draft: false, frozen: false,
 *   }],
 * };
 * const now = new Date("2026-09-02T09:00:00Z");
 *
 * const first = diff({ version: 1, pullRequests: {} }, fetched, now);
 * assertEquals(first.deltas.map((delta) => delta.kind), ["new"]);
 * assertEquals(diff(first.snapshot, fetched, now).deltas, []);
 * ```
 */
export function diff(
  previous: Snapshot,
  fetched: Fetched,
  now: Date,
  options: DiffOptions = {},
): { deltas: Delta[]; snapshot: Snapshot } {
  const settings = { ...DEFAULTS, ...defined(options) };
  const isIgnored = inRepos(settings.ignoreRepos);
  const moment: Moment = {
    ...settings,
    login: fetched.account.login,
    now,
    readAt: fetched.readAt ?? now.toISOString(),
    check: (previous.checks ?? 0) + 1,
  };
  const scan = scanOf(previous);
  const entries = identify(previous, fetched);
  const deltas: Delta[] = [];
  const pruned: Scan["pruned"] = {};
  const deferred = { ...scan?.deferred };

  for (const pull of fetched.pulls) {
    const before = entries.get(pull.id);
    const floor = scan && floorOf(scan, pull.id);
    const finished = pull.state !== "OPEN";
    const outcome = finished && isOutcomeNews(pull, before, scan);
    delete deferred[pull.id];
    if (finished && !before && !outcome) {
      if (!scan) pruned[pull.id] = pull.updatedAt;
      continue;
    }
    const waits = isIgnored(pull.key) || (outcome && !pull.outcome);
    if (finished && (waits || hasUnreadWords(pull, before, scan))) {
      deferred[pull.id] = { key: pull.key, floor: floor ?? EPOCH };
    }
    if (waits) {
      if (before) entries.set(pull.id, { ...before, key: pull.key });
      continue;
    }
    const heard = listen(before, pull, before ? undefined : floor, moment);
    const proof = fetched.proofs?.[pull.id];
    const { entry, changes } = finished
      ? followFinished(pull, heard, { outcome, proof }, now)
      : followOpen(before, pull, heard, moment);
    entries.set(pull.id, defined(entry));
    const about = { ...subjectOf(pull), provenance: provenanceOf(pull, now) };
    deltas.push(...changes.map((change) => ({ ...change, ...about })));
  }

  const seen = new Set(fetched.pulls.map((pull) => pull.id));
  const isKept = (time: string): boolean =>
    daysSince(time, now) < settings.pruneDays;
  for (const [id, entry] of entries) {
    if (isIgnored(entry.key)) continue;
    if (entry.state !== "OPEN") {
      const reportedAt = entry.reportedAt ?? previous.lastCheck ??
        moment.readAt;
      entries.set(id, { ...entry, reportedAt });
      if (isKept(reportedAt) || id in deferred) continue;
      entries.delete(id);
      pruned[id] = entry.updatedAt;
    } else if (!seen.has(id)) {
      const step = followMissing(entry, fetched.refusals?.[id]);
      entries.set(id, step.entry);
      const about = defined({
        ...subjectOf(entry),
        provenance: entry.provenance,
      });
      deltas.push(...step.changes.map((change) => ({ ...change, ...about })));
    }
  }
  for (const id in deferred) {
    if (fetched.refusals?.[id]?.code === "not_found") delete deferred[id];
  }

  const rank = (delta: Delta): number => DELTA_KINDS.indexOf(delta.kind);
  const events = deltas.filter((delta) => !settings.mute.includes(delta.kind))
    .sort((a, b) => rank(a) - rank(b) || compareKeys(a.key, b.key));
  const reportedAt = now.toISOString();
  const log = (previous.log ?? []).filter((it) => isKept(it.reportedAt));
  const reach = fetched.reach ?? {
    newest: latest(fetched.pulls.map((pull) => pull.updatedAt)),
    hidden: false,
    endingHidden: false,
  };
  return {
    deltas: events,
    snapshot: {
      ...previous,
      lastCheck: reportedAt,
      account: fetched.account,
      checks: moment.check,
      pullRequests: fileEntries([...entries.values()]),
      scan: advanceScan(scan, reach, moment.readAt, { pruned, deferred }),
      log: events.length ? [...log, { reportedAt, events }] : log,
    },
  };
}

/** The entries by node id, or by key where no id is known yet. */
export function identify(
  snapshot: Snapshot,
  { pulls, ids }: Pick<Fetched, "pulls" | "ids">,
): Map<string, Tracked> {
  const listed = new Map(pulls.map(({ key, id }) => [key.toLowerCase(), id]));
  return new Map(
    entriesOf(snapshot).map((entry) => [
      entry.id ?? ids?.[entry.key] ?? listed.get(entry.key.toLowerCase()) ??
        entry.key,
      entry,
    ]),
  );
}

/** Whether a finished pull request may have remarks that were not read. */
export function hasUnreadWords(
  pull: Pull,
  entry: Tracked | undefined,
  scan: Scan | undefined,
): boolean {
  if (pull.conversation) return false;
  if (!entry) return true;
  if (pull.words !== undefined) return pull.words !== entry.words;
  return pull.updatedAt !== entry.updatedAt || pull.state !== entry.state ||
    scan?.deferred[pull.id] !== undefined;
}

/** Only a refusal of access makes a pull request unresolved, and only once. */
function followMissing(entry: Tracked, refusal: Refusal | undefined): Step {
  if (!refusal || refusal.code === "failed") return { entry, changes: [] };
  return {
    entry: { ...entry, unreadable: refusal },
    changes: entry.unreadable
      ? []
      : [{ kind: "unresolved", reason: refusal.reason }],
  };
}
