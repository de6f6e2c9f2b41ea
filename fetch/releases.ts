// Asks GitHub whether new releases contain the user's merged commits.
import type { Client } from "../github/client.ts";
import type { Want } from "../github/fields.ts";
import { readPulls } from "../github/pulls.ts";
import type { Write } from "../github/query.ts";
import {
  askReleases,
  readReleases,
  type ReleaseList,
} from "../github/releases.ts";
import { COMPARE_COST, contains } from "../github/repository.ts";
import { defined, groupBy, uniqueBy } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { repoOf } from "../model/keys.ts";
import { type Found, isPull, type Proof } from "../model/pull.ts";
import type { Tracked } from "../model/snapshot.ts";
import { isAfter, latest } from "../model/time.ts";
import type { Moment } from "../rules/moment.ts";
import {
  awaitsRelease,
  proofOf,
  reachesBack,
  releasesToAsk,
  type Unreleased,
} from "../rules/release.ts";
import { BUDGET, inTurn } from "./budget.ts";
import type { Collected } from "./collected.ts";

/** Releases asked about at once for one commit; the first is usually it. */
const RELEASES_A_WAVE = 5;
/** The first wave brings the lists of this many repositories; the rest follow. */
const EARLY_LISTS = 100;
/** Lists that one check reads for what was merged before the first. */
const OLD_LISTS = 4;

/** A commit that no release is known to contain. */
export interface Merge extends Unreleased {
  id: string;
  key: string;
  commit: string;
}

/**
 * The release lists for the first wave: of the `latest` outcomes, which may be
 * news, and of all that await one. What was merged before the first check takes turns.
 */
export function planReleases(
  entries: Tracked[],
  latest: number,
  moment: Moment,
): Write<ReleaseList[]> {
  if (!moment.scan) return askReleases([]);
  const ids = dueForRelease(entries, moment).flatMap(({ id }) => id ?? []);
  return askReleases(ids.slice(0, EARLY_LISTS), latest);
}

/** One entry for each repository whose releases this check reads. */
function dueForRelease(entries: Tracked[], moment: Moment): Tracked[] {
  const awaiting = groupBy(
    entries.filter(({ ending }) => awaitsRelease(ending)),
    ({ ending }) => !ending?.foundAt,
  );
  const perRepo = (all: Tracked[] = []): Tracked[] =>
    uniqueBy(all, ({ key }) => repoOf(key));
  return perRepo([
    ...awaiting.get(true) ?? [],
    ...inTurn(perRepo(awaiting.get(false)), OLD_LISTS, moment),
  ]);
}

/** Never fails a check: what is left unproven is asked again by the next. */
export async function proveReleases(
  client: Client,
  seen: Collected,
  lists: ReleaseList[],
  moment: Moment,
): Promise<{ proofs: Record<string, Proof>; notices: string[] }> {
  const merges = moment.scan ? mergesOf(seen, moment) : [];
  const { proofs, complete } = await prove(
    client,
    merges,
    lists,
    (wants, found) => seen.addRead(wants, found),
  );
  const notice = "Some releases could not be looked up. The next check will.";
  return { proofs, notices: complete ? [] : [notice] };
}

function mergesOf(seen: Collected, moment: Moment): Merge[] {
  const endings = new Map(
    [...seen.entries].map(([id, { key, ending }]) => [id, { key, ending }]),
  );
  for (
    const { pull: { id, key, outcome }, entry, due } of seen.progress(moment)
  ) {
    endings.set(id, {
      key,
      ending: due && (due.outcome ? { outcome } : entry?.ending),
    });
  }
  const tracked = [...seen.entries.values()].filter(({ key }) =>
    !moment.isIgnored(key)
  );
  const inReach = new Set(
    dueForRelease(tracked, moment).map(({ key }) => repoOf(key)),
  );
  const outOfReach = new Set(
    [...endings].filter(([id]) =>
      (seen.refusals[id]?.code ?? "failed") !== "failed"
    ).map(([, { key }]) => repoOf(key)),
  );
  return [...endings].flatMap(([id, { key, ending }]) => {
    const { commit, at } = ending?.outcome ?? {};
    if (
      !commit || !at || !awaitsRelease(ending) || moment.isIgnored(key) ||
      outOfReach.has(repoOf(key))
    ) return [];
    const { foundAt, shipping } = ending ?? {};
    if (foundAt && !inReach.has(repoOf(key))) return [];
    return { id, key, commit, at, foundAt, notIn: [], ...shipping };
  });
}

/** By id, what is proven about each merge; and whether that is all to know. */
export async function prove(
  client: Client,
  merges: Merge[],
  known: ReleaseList[] = [],
  onRead?: (wants: Want[], found: Map<string, Found>) => void,
): Promise<{ proofs: Record<string, Proof>; complete: boolean }> {
  try {
    const proofs: Record<string, Proof> = {};
    const lists = await listsFor(client, merges, known);
    const complete = await compareAll(client, merges, lists, proofs);
    const shipped = merges.filter(({ id }) => proofs[id]?.release);
    const wants = shipped.map(({ id }): Want => ({ id, aspects: ["revert"] }));
    const found = await readPulls(client, wants);
    onRead?.(wants, found);
    return {
      proofs,
      complete: await silence(client, shipped, found, proofs) && complete,
    };
  } catch (error) {
    if (!(error instanceof PrWatchError)) throw error;
    return { proofs: {}, complete: false };
  }
}

/** Marks the releases that are old, or have the revert too. Tells whether all is known. */
async function silence(
  client: Client,
  shipped: Merge[],
  found: Map<string, Found>,
  proofs: Record<string, Proof>,
): Promise<boolean> {
  const questions = shipped.flatMap(({ id, foundAt }) => {
    const [pull, { release }] = [found.get(id), proofs[id]];
    if (foundAt && !isAfter(release?.at, foundAt)) proofs[id].silent = true;
    if (
      !isPull(pull) || !pull.revert?.commit ||
      !isAfter(release?.at, pull.revert.at)
    ) return [];
    return {
      id,
      repo: repoOf(pull.key),
      ref: `refs/tags/${release?.tag}`,
      commit: pull.revert.commit,
    };
  });
  const answers = await contains(client, questions);
  for (const [{ id }, hasRevert] of answers) {
    if (hasRevert === undefined) delete proofs[id];
    else if (hasRevert) proofs[id].silent = true;
  }
  return ![...answers.values()].includes(undefined);
}

/** Each merge's list, read back as far as the oldest merge in its repository. */
async function listsFor(
  client: Client,
  merges: Merge[],
  known: ReleaseList[],
): Promise<Map<Merge, ReleaseList | undefined>> {
  const groups = [...groupBy(merges, ({ key }) => repoOf(key)).values()];
  const find = (
    group: Merge[],
    lists: ReleaseList[],
  ): ReleaseList | undefined =>
    lists.find(({ via }) => group.some(({ id }) => id === via));
  const lacking = groups.filter((group) => !find(group, known));
  const lists = [
    ...known,
    ...await readReleases(client, lacking.map(([{ id }]) => id)),
  ];

  const byMerge = new Map<Merge, ReleaseList | undefined>();
  await Promise.all(groups.map((group) => {
    const list = find(group, lists);
    for (const merge of group) byMerge.set(merge, list);
    return list?.readOn(client, () => {
      const { releases } = list;
      return !releases || group.every((it) => reachesBack(releases, it));
    });
  }));
  return byMerge;
}

/** Fills in `proofs` as answers come. Tells whether all was answered. */
async function compareAll(
  client: Client,
  merges: Merge[],
  lists: Map<Merge, ReleaseList | undefined>,
  proofs: Record<string, Proof>,
): Promise<boolean> {
  let settled = 0;
  for (let left = merges; left.length;) {
    const room = client.meter.room(BUDGET.releases);
    const questions = left.flatMap((merge) => {
      const { repo, releases } = lists.get(merge) ?? {};
      if (!repo || !releases) return [];
      const { notIn } = proofs[merge.id] ?? merge;
      const next = releasesToAsk(releases, { ...merge, notIn });
      if (!next.length) {
        proofs[merge.id] = {
          notIn,
          readTo: latest([merge.readTo, ...releases.map(({ at }) => at)]),
        };
        settled++;
      }
      return next.slice(0, RELEASES_A_WAVE).map((release) => (
        {
          merge,
          release,
          repo,
          ref: `refs/tags/${release.tag}`,
          commit: merge.commit,
        }
      ));
    }).slice(0, room / COMPARE_COST);

    const answers = await contains(client, questions);
    left = [];
    for (const [merge, own] of groupBy(questions, ({ merge }) => merge)) {
      const { release, notIn } = proofOf(
        own.map(({ release }) => release),
        own.map((it) => answers.get(it)),
      );
      const before = proofs[merge.id] ?? merge;
      proofs[merge.id] = defined({
        release,
        notIn: [...before.notIn, ...notIn],
        readTo: merge.readTo,
      });
      if (release) settled++;
      else if (notIn.length === own.length) left.push(merge);
    }
  }
  return settled === merges.length;
}
