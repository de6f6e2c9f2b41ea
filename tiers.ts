// How a repository has treated the user's pull requests.
import { groupBy, round } from "./collections.ts";
import { type RepoRecord, TIERS } from "./findings.ts";
import { repoOf } from "./keys.ts";
import type { Pull } from "./pull.ts";
import { compareTimes, DAY } from "./time.ts";

const CORE_MERGES = 10;

/** Most merged first. */
export function rankRepos(
  pulls: Pull[],
  isStale: (pull: Pull) => boolean,
): RepoRecord[] {
  return [...groupBy(pulls, ({ key }) => repoOf(key))].map(([repo, own]) => {
    const open = own.filter(({ state }) => state === "OPEN");
    const days = own.flatMap(({ outcome, createdAt }) =>
      outcome && outcome.kind !== "closed"
        ? compareTimes(outcome.at, createdAt) / DAY
        : []
    );
    const closed = own.length - open.length - days.length;
    const fits = {
      core: days.length >= CORE_MERGES,
      active: days.length > 0,
      idle: open.some(isStale),
      declining: closed > 0,
      untried: true,
    };
    return {
      repo,
      open: open.length,
      merged: days.length,
      closed,
      medianDaysToMerge: days.length ? round(median(days), 1) : null,
      tier: TIERS.find((tier) => fits[tier]) ?? "untried",
    };
  }).sort((a, b) =>
    b.merged - a.merged || b.open - a.open || (a.repo < b.repo ? -1 : 1)
  );
}

function median(numbers: number[]): number {
  const sorted = [...numbers].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
