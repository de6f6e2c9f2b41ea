import { defined } from "./model/collections.ts";
import { compareKeys, inRepos } from "./model/keys.ts";
import {
  type Account,
  type Pull,
  type Refusal,
  subjectOf,
} from "./model/pull.ts";
import { type Delta, DELTA_KINDS, type Provenance } from "./model/report.ts";
import { DEFAULTS, type DiffOptions } from "./model/settings.ts";
import { entriesOf, type Snapshot, type Tracked } from "./model/snapshot.ts";
import { EPOCH } from "./model/time.ts";
import { prune } from "./rules/prune.ts";
import type { Proof } from "./rules/release.ts";
import {
  followFinished,
  followOpen,
  followUnseen,
  listen,
  type Moment,
  provenanceOf,
  type Step,
  withProof,
} from "./rules/transition.ts";
import {
  advanceScan,
  floorOf,
  hasUnreadWords,
  isOutcomeNews,
  type Reach,
  reachOf,
  scanOf,
} from "./rules/watermark.ts";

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
    lastCheck: previous.lastCheck ?? undefined,
    check: (previous.checks ?? 0) + 1,
  };
  const scan = scanOf(previous);
  const entries = identify(previous, fetched);
  const deferred = { ...scan?.deferred };
  const deltas: Delta[] = [];
  const record = (id: string, step: Step, provenance?: Provenance): void => {
    const { entry, changes } = withProof(step, fetched.proofs?.[id]);
    entries.set(id, defined(entry));
    const about = defined({ ...subjectOf(entry), provenance });
    deltas.push(...changes.map((change) => ({ ...change, ...about })));
  };

  const seen = new Set(fetched.pulls.map(({ id }) => id));
  for (const [id, entry] of entries) {
    if (seen.has(id) || isIgnored(entry.key)) continue;
    record(
      id,
      followUnseen(entry, fetched.refusals?.[id], moment),
      entry.provenance,
    );
  }
  for (const id in deferred) {
    if (seen.has(id) || fetched.refusals?.[id]?.code === "not_found") {
      delete deferred[id];
    }
  }

  const bygone: Pull[] = [];
  for (const pull of fetched.pulls) {
    const { id, key } = pull;
    const before = entries.get(id);
    const floor = scan && floorOf(scan, id);
    const finished = pull.state !== "OPEN";
    const outcome = finished && isOutcomeNews(pull, before, scan);
    if (finished && !before && !outcome) {
      if (!scan) bygone.push(pull);
      continue;
    }
    const waits = isIgnored(key) || (outcome && !pull.outcome);
    const unread = finished && hasUnreadWords(pull, before, scan);
    if ((waits || unread) && (floor || before)) {
      deferred[id] = { key, floor: floor ?? EPOCH };
    }
    if (waits) {
      if (before) entries.set(id, { ...before, key });
      continue;
    }
    const heard = listen(before, pull, before ? undefined : floor, moment);
    const step = finished
      ? followFinished(pull, heard, outcome, moment)
      : followOpen(before, pull, heard, moment);
    record(id, step, provenanceOf(pull, now));
  }

  const rank = (delta: Delta): number => DELTA_KINDS.indexOf(delta.kind);
  const events = deltas.filter((delta) => !settings.mute.includes(delta.kind))
    .sort((a, b) => rank(a) - rank(b) || compareKeys(a.key, b.key));
  const { kept, pruned } = prune(previous, [...entries.values()], {
    ...settings,
    ...moment,
    waits: ({ id = "", key }) => isIgnored(key) || id in deferred,
  });
  const reportedAt = now.toISOString();
  if (events.length) kept.log?.push({ reportedAt, events });
  const reach = fetched.reach ?? reachOf(fetched.pulls);
  return {
    deltas: events,
    snapshot: defined({
      ...previous,
      ...kept,
      lastCheck: reportedAt,
      account: fetched.account,
      checks: moment.check,
      scan: advanceScan(scan, reach, moment.readAt, {
        deferred,
        untracked: [...bygone, ...pruned],
      }),
    }),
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
