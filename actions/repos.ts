// Reads the user's open and latest finished pull requests, to rank their
// repositories.
import { identify } from "../delta.ts";
import { Sightings } from "../fetch/collected.ts";
import { toPull } from "../github/decode.ts";
import type { Want } from "../github/fields.ts";
import { hiddenNotices, Listing } from "../github/listing.ts";
import { readPulls } from "../github/pulls.ts";
import {
  type RepoRecord,
  type Repos,
  TIERS,
} from "../housekeeping/findings.ts";
import { groupBy, round } from "../model/collections.ts";
import { inRepos, repoOf } from "../model/keys.ts";
import type { Pull } from "../model/pull.ts";
import { compareTimes, DAY } from "../model/time.ts";
import { isStale } from "../rules/standing.ts";
import { type Context, reading } from "./session.ts";

const LATEST_FINISHED = 300;

export function runRepos(context: Context<Repos>): Promise<Repos> {
  const { ignoreRepos, staleDays } = context.config;
  return reading(context, async ({ client, snapshot, notices }) => {
    const seen = new Sightings();
    const finished = new Listing("finished");
    const readFinished = async (): Promise<void> => {
      await finished.read(
        client,
        () => finished.found.length >= LATEST_FINISHED,
      );
      const latest = finished.readings.slice(0, LATEST_FINISHED);
      // Only its closing event tells a landed one from a rejected one.
      const wants = latest.map(toPull).filter(({ outcome }) => !outcome)
        .map(({ id }): Want => ({ id, parts: ["ending"] }));
      seen.addListed(latest);
      seen.addRead(wants, await readPulls(client, wants));
    };
    const [open] = await Promise.all([
      new Listing("open").read(client),
      readFinished(),
    ]);
    seen.addListed(open.readings);

    const isIgnored = inRepos(ignoreRepos);
    const pulls = seen.all.filter(({ key }) => !isIgnored(key));
    const entries = identify(snapshot, { pulls });
    const now = context.now();
    const hidden = hiddenNotices([
      ...open.hidden(),
      ...finished.hidden(),
      ...Object.values(seen.refusals),
    ]);
    return {
      result: {
        repos: rankRepos(
          pulls,
          (pull) => isStale(pull, entries.get(pull.id), staleDays, now),
        ),
        notices: [...notices, ...hidden],
      },
    };
  });
}

// How a repository has treated the user's pull requests.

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
