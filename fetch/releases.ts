// Asks GitHub whether new releases contain the user's merged commits.
import * as z from "zod";
import { lookUp } from "../github/batch.ts";
import type { Client } from "../github/client.ts";
import { toPull } from "../github/decode.ts";
import type { Want } from "../github/fields.ts";
import { readMore } from "../github/paging.ts";
import { readPulls, repositoryField } from "../github/pulls.ts";
import { defined, groupBy } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { repoOf } from "../model/keys.ts";
import type { Release } from "../model/pull.ts";
import type { Scan, Tracked } from "../model/snapshot.ts";
import { latest } from "../model/time.ts";
import {
  type Awaited,
  awaitsRelease,
  type Proof,
  proofOf,
  reachesBack,
  releasesToAsk,
} from "../rules/release.ts";
import { isOutcomeNews } from "../rules/watermark.ts";
import { BUDGET } from "./budget.ts";
import type { Sightings } from "./collected.ts";

/** Releases asked about at once for one commit; the first is usually it. */
const RELEASES_A_WAVE = 5;
const COMPARE_COST = 30;

interface Commit extends Awaited {
  id: string;
  key: string;
  repo: string;
  commit: string;
}

/** Never fails a check: what is left unproven is asked again by the next. */
export async function proveReleases(
  client: Client,
  seen: Sightings,
  entries: Map<string, Tracked>,
  scan: Scan | undefined,
  isIgnored: (key: string) => boolean,
): Promise<{ proofs: Record<string, Proof>; notices: string[] }> {
  const all = awaitedCommits(seen, entries, scan);
  const outOfReach = new Set(
    all.filter(({ id }) => seen.refusals[id] && !seen.pulls.has(id))
      .map(({ repo }) => repo),
  );
  const awaited = all
    .filter(({ key, repo }) => !outOfReach.has(repo) && !isIgnored(key));
  const proofs: Record<string, Proof> = {};
  let complete = false;
  try {
    const releases = await releasesByRepo(client, seen, awaited);
    complete = await compareAll(client, awaited, releases, proofs);
  } catch (error) {
    if (!(error instanceof PrWatchError)) throw error;
  }
  const notice = "Some releases could not be looked up. The next check will.";
  return { proofs, notices: complete ? [] : [notice] };
}

function awaitedCommits(
  seen: Sightings,
  entries: Map<string, Tracked>,
  scan: Scan | undefined,
): Commit[] {
  const ids = new Set([...entries.keys(), ...seen.pulls.keys()]);
  return [...ids].flatMap((id) => {
    const [pull, entry] = [seen.pulls.get(id), entries.get(id)];
    if (pull?.state === "OPEN") return [];
    const news = pull && isOutcomeNews(pull, entry, scan);
    const known = entry && awaitsRelease(entry) ? entry.outcome : undefined;
    const { commit, at } = (news ? pull.outcome : known) ?? {};
    const key = (pull ?? entry)?.key;
    if (!commit || !at || !key) return [];
    const proof = news ? undefined : entry?.shipping;
    const { notIn = [], readTo } = proof ?? {};
    return { id, key, repo: repoOf(key), commit, at, notIn, readTo };
  });
}

/** Mostly the first wave has brought them. Pages back to the oldest merge. */
async function releasesByRepo(
  client: Client,
  seen: Sightings,
  awaited: Commit[],
): Promise<Map<string, Release[] | undefined>> {
  const byRepo = [...groupBy(awaited, ({ repo }) => repo)];
  const wants = byRepo.filter(([repo]) => !seen.releases.has(repo))
    .map(([, [{ id }]]): Want => ({ id, parts: ["releases"] }));
  seen.addRead(wants, await readPulls(client, wants));

  return new Map(
    await Promise.all(byRepo.map(async ([repo, group]) => {
      // The repository may have been renamed since its entries were read.
      const renamed = seen.pulls.get(group[0].id)?.key;
      const reading = seen.releases.get(renamed ? repoOf(renamed) : repo);
      if (!reading) return [repo, undefined] as const;
      const { node } = reading;
      const enough = (): boolean => {
        const { releases } = toPull(reading);
        return !releases || group.every((it) => reachesBack(releases, it));
      };
      await readMore(
        client,
        node,
        "releases",
        (it) => it.repository.releases,
        enough,
      );
      return [repo, toPull(reading).releases] as const;
    })),
  );
}

/** Fills in `proofs` as answers come. Tells whether all was answered. */
async function compareAll(
  client: Client,
  awaited: Commit[],
  releases: Map<string, Release[] | undefined>,
  proofs: Record<string, Proof>,
): Promise<boolean> {
  const settled = new Set<Commit>();
  for (let left = awaited; left.length;) {
    const questions = left.flatMap((it) => {
      const recent = releases.get(it.repo);
      const next = recent ? releasesToAsk(recent, it) : [];
      if (recent && !next.length) {
        const readTo = latest([it.readTo, ...recent.map(({ at }) => at)]);
        proofs[it.id] = { notIn: it.notIn, readTo };
        settled.add(it);
      }
      return next.slice(0, RELEASES_A_WAVE).map((release) => ({
        awaited: it,
        release,
      }));
    }).slice(0, Math.max((BUDGET.releases - client.spent) / COMPARE_COST, 0));

    const answers = await contains(client, questions);
    left = [];
    for (const [it, own] of groupBy(questions, ({ awaited }) => awaited)) {
      const said = own.map((question) => answers.get(question));
      const { release, notIn } = proofOf(
        own.map(({ release }) => release),
        said,
      );
      it.notIn = [...it.notIn, ...notIn];
      proofs[it.id] = defined({ release, notIn: it.notIn, readTo: it.readTo });
      if (release) settled.add(it);
      else if (notIn.length === own.length) left.push(it);
    }
  }
  return settled.size === awaited.length;
}

/** The tag is the base, so a contained commit is behind it or identical. */
async function contains<Q extends { awaited: Commit; release: Release }>(
  client: Client,
  questions: Q[],
): Promise<Map<Q, boolean | undefined>> {
  const answers = await lookUp(client, questions, {
    name: "Contains",
    cost: () => COMPARE_COST,
    field({ awaited, release }, draft): string {
      const tag = draft.bind("String!", `refs/tags/${release.tag}`);
      const commit = draft.bind("String!", awaited.commit);
      return `${repositoryField(awaited.repo, draft)} {
        ref(qualifiedName: ${tag}) { compare(headRef: ${commit}) { status } } }`;
    },
    schema: z.object({
      ref: z.object({ compare: z.object({ status: z.string() }).nullable() })
        .nullable(),
    }),
  });
  return new Map([...answers].map(([question, { value, refusal }]) => {
    // A release whose tag was deleted can prove nothing, now or later.
    if (!refusal && value?.ref === null) return [question, false];
    const status = value?.ref?.compare?.status;
    return [question, status ? /^(BEHIND|IDENTICAL)$/.test(status) : undefined];
  }));
}
