// Asks, before a pull request is opened, whether it exists already.
import * as z from "zod";
import { lookUp } from "../github/batch.ts";
import type { Client } from "../github/client.ts";
import { toPull } from "../github/decode.ts";
import { Listing } from "../github/listing.ts";
import { isReading, repositoryField } from "../github/pulls.ts";
import { unavailable } from "../github/reply.ts";
import type { Reading } from "../github/schema.ts";
import { MAX_WORDS, search } from "../github/search.ts";
import type { Match, Similar } from "../housekeeping/findings.ts";
import {
  compare,
  isChore,
  isSame,
  keywords,
  profile,
  SIMILAR_THRESHOLD,
} from "../housekeeping/similarity.ts";
import { PrWatchError } from "../model/errors.ts";
import { subjectOf } from "../model/pull.ts";
import { type Context, reading } from "./session.ts";

/** A planned change. */
export interface SimilarArgs {
  /** The repository, as `owner/repo` or a URL. */
  repo: string;
  /** What the pull request would do, in the words of a title. */
  text: string;
}

const RESULTS = 50;
/** The user's newest are read directly, since the search index lags. */
const NEWEST = 30;
const NEAR_MISS = 0.15;
const MAX_MATCHES = 10;

export function runSimilar(
  context: Context<Similar>,
  { repo, text }: SimilarArgs,
): Promise<Similar> {
  return reading(context, async ({ client }) => {
    const readings = await candidates(client, repo, text);
    return { result: judge(text, readings, client.account.login) };
  });
}

async function candidates(
  client: Client,
  repo: string,
  title: string,
): Promise<Reading[]> {
  const [[, plan]] = profile([{ title }]);
  const words = keywords(plan, MAX_WORDS);
  const newest = new Listing("open", ["body"]);
  const [name, [results]] = await Promise.all([
    currentName(client, repo),
    search(client, [{ repo, qualifiers: [], words, most: RESULTS }]),
    Listing.turn(client, [[newest, NEWEST]]),
  ]);
  // Search does not follow renames: it would find nothing and look clear.
  if (name.toLowerCase() !== repo.toLowerCase()) {
    return candidates(client, name, title);
  }
  for (const found of results) {
    if (isReading(found)) continue;
    throw unavailable(`Cannot search ${name} (${found.reason}). Try again.`);
  }
  const all = [...results.filter(isReading), ...newest.readings];
  return [...new Map(all.map((it) => [it.node.id, it])).values()]
    .filter(({ node }) => node.repository.nameWithOwner === name);
}

async function currentName(client: Client, repo: string): Promise<string> {
  const [[, { value, refusal }]] = await lookUp(client, [repo], {
    name: "Repository",
    cost: () => 1,
    field: (repo, draft) => `${repositoryField(repo, draft)} { nameWithOwner }`,
    schema: z.object({ nameWithOwner: z.string() }),
  });
  if (value) return value.nameWithOwner;
  throw new PrWatchError(
    refusal?.code === "not_found" ? "bad_usage" : "github_unavailable",
    `Cannot search ${repo} (${refusal?.reason}). Check its name and your access.`,
  );
}

function judge(title: string, readings: Reading[], login: string): Similar {
  const works = readings.map((it) => ({ ...toPull(it), body: it.node.body }));
  const [plan, ...profiles] = profile([{ title }, ...works]).values();
  const ranked = works.map((pull, i): Match => ({
    ...subjectOf(pull),
    state: pull.state,
    author: pull.author,
    outcome: pull.outcome?.kind ?? null,
    at: pull.closedAt ?? pull.createdAt,
    counts: pull.outcome?.kind !== "closed" &&
      (pull.state === "OPEN" || !isChore(plan)) &&
      isSame(plan, profiles[i], SIMILAR_THRESHOLD),
    ...compare(plan, profiles[i]),
  })).filter(({ score }) => score >= NEAR_MISS)
    .sort((a, b) => b.score - a.score);
  const live = ranked.filter(({ counts }) => counts);
  const yours = live.some(({ author }) => author === login);
  return {
    verdict: yours ? "yours" : live.length ? "exists" : "clear",
    matches: ranked.filter((it, i) => i < MAX_MATCHES || live.includes(it)),
  };
}
