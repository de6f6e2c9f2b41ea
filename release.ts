// Which release first shipped a commit. Dates only choose what to ask: the
// answer is always proven ancestry.
import type { Entry } from "./memory.ts";
import type { Release } from "./pull.ts";
import { compareTimes, isAfter } from "./time.ts";

/** What one check proved about one merged pull request. */
export interface Proof {
  /** The first release that contains it. */
  release?: Release;
  /** The tags that do not. */
  notIn: string[];
}

/** Tags that move, alone or with a prefix or suffix that is no version. */
const ROLLING =
  /^(nightly|latest|canary|edge|dev|tip|head|main|master|trunk|next|stable|unstable|continuous|snapshot|rolling|preview|prerelease|pre-release)([-_./][a-z-]+)?$|(^|[-_./@])(nightly|canary)(?![a-z])|[-_./@]latest$/i;

export function awaitsRelease(entry: Entry): boolean {
  return entry.outcome?.commit !== undefined && entry.releasedIn === undefined;
}

/** The releases that are still to be asked about, oldest first. */
export function releasesToAsk(
  recent: Release[],
  mergedAt: string,
  notIn: string[],
): Release[] {
  const fixed = recent.filter((release) => !ROLLING.test(release.tag));
  const stable = fixed.filter((release) => !release.prerelease);
  return (stable.length ? stable : fixed)
    .filter(({ at, tag }) => !isAfter(mergedAt, at) && !notIn.includes(tag))
    .sort((a, b) => compareTimes(a.at, b.at));
}

/**
 * Reads answers about `asked`, in order. One that failed (`undefined`) may
 * hide the first release, so no later one is named.
 */
export function proofOf(
  asked: Release[],
  contains: (boolean | undefined)[],
): Proof {
  const first = contains.findIndex((answer) => answer !== false);
  return {
    release: contains[first] ? asked[first] : undefined,
    notIn: asked.filter((_, i) => contains[i] === false).map(({ tag }) => tag),
  };
}
