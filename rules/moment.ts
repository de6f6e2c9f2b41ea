import { inRepos } from "../model/keys.ts";
import type { Fetched } from "../model/pull.ts";
import type { Policy } from "../model/settings.ts";
import type { Scan, Snapshot } from "../model/snapshot.ts";
import { earliest } from "../model/time.ts";
import { learnMaintainers, type Maintainers } from "./maintainers.ts";
import { scanOf } from "./watermark.ts";

/** What holds for every pull request of one check. */
export interface Moment {
  policy: Policy;
  /** The user's. */
  login: string;
  /** The local clock. */
  now: Date;
  /** No later than the local time, or GitHub's, when GitHub was read. */
  readAt: string;
  /** The number of this check. */
  check: number;
  /** Absent at the first check. */
  lastCheck?: string;
  /** Where the last check left off. */
  scan?: Scan;
  /** Those that were remembered, and those that this check has met. */
  maintainers: Maintainers;
  /** Whether other readers hear what this check finds. */
  shared: boolean;
  isIgnored(key: string): boolean;
}

export function momentOf(
  snapshot: Snapshot,
  fetched: Partial<Pick<Fetched, "account" | "readAt" | "pulls">>,
  now: Date,
  policy: Policy,
): Moment {
  const local = now.toISOString();
  return {
    policy,
    login: (fetched.account ?? snapshot.account)?.login ?? "",
    now,
    readAt: earliest(local, fetched.readAt ?? local),
    check: (snapshot.checks ?? 0) + 1,
    lastCheck: snapshot.lastCheck ?? undefined,
    scan: scanOf(snapshot),
    maintainers: learnMaintainers(
      snapshot,
      fetched.pulls ?? [],
    ),
    shared: !!policy.reader || !!snapshot.readers,
    isIgnored: inRepos(policy.ignoreRepos),
  };
}
