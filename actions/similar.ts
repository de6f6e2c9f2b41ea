// Asks, before a pull request is opened, whether it exists already.
import * as z from "zod";
import type { Client } from "../github/client.ts";
import { unavailable } from "../github/failures.ts";
import { Listing } from "../github/listing.ts";
import { currentName } from "../github/repository.ts";
import { MAX_WORDS, search } from "../github/search.ts";
import { similarityShape } from "../housekeeping/findings.ts";
import {
  compare,
  isChore,
  isSame,
  keywords,
  profile,
  SIMILAR_THRESHOLD,
  type Similarity,
} from "../housekeeping/similarity.ts";
import { likeness } from "../housekeeping/wording.ts";
import { wordsOf } from "../housekeeping/words.ts";
import { uniqueBy } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { parseRepo, repoOf } from "../model/keys.ts";
import {
  isPull,
  type Outcome,
  type Pull,
  type State,
  type Subject,
  subjectOf,
} from "../model/pull.ts";
import { outcomeShape, stateSchema, subjectShape } from "../model/report.ts";
import { objectOf, time } from "../model/schema.ts";
import { described, parsed } from "../model/settings.ts";
import { ago } from "../model/time.ts";
import {
  type Item,
  itemOf,
  type Section,
  type View,
  type Voice,
} from "../output/view.ts";
import type { Action } from "./action.ts";
import { consult } from "./session.ts";

/** A planned change. */
export interface SimilarArgs {
  /** The repository, as `owner/repo` or a URL. */
  repo: string;
  /** What the pull request would do, in the words of a title. */
  text: string;
}

/** A pull request that resembles a plan. */
export interface Match extends Subject, Similarity {
  /** `CLOSED` means without a merge. */
  state: State;
  /** The login of whoever opened it. */
  author: string;
  /** How it ended; `null` while it is open. */
  outcome: Outcome["kind"] | null;
  /** When it ended, or else was opened. */
  at: string;
  /** Whether it decides the verdict, rather than being a near miss. */
  counts: boolean;
}

/** Whether a planned change has been made already. */
export interface Similar {
  /** `yours` and `exists` each need a match that counts. */
  verdict: "yours" | "exists" | "clear";
  /** The matches and near misses, closest first. */
  matches: Match[];
}

const RESULTS = 50;
/** The user's newest are read directly, since the search index lags. */
const NEWEST = 30;
const NEAR_MISS = 0.15;
const MAX_MATCHES = 10;

export const similarAction: Action<SimilarArgs, Similar> = {
  group: "Tidy up and plan",
  summary: "Ask whether a pull request that you plan exists already",
  args: objectOf<SimilarArgs>({
    repo: described(
      parsed(
        (text) => parseRepo(text)?.replace(/.*\*$/, ""),
        "owner/repo or a repository's URL",
      ),
      "The repository, as owner/repo",
      "OWNER/REPO",
    ),
    text: described(
      parsed(
        (text) => text.length <= 2000 && wordsOf(text)[0] ? text : undefined,
        "what you plan to do: words to search for, in 2000 characters at most",
      ),
      "What you plan to do, in the words of a title",
      "TEXT",
    ),
  }),
  positional: ["repo", "text"],
  result: objectOf<Similar>({
    verdict: z.enum(["yours", "exists", "clear"]),
    matches: z.array(objectOf<Match>({
      ...subjectShape,
      state: stateSchema,
      author: z.string(),
      outcome: outcomeShape.kind.nullable(),
      at: time,
      counts: z.boolean(),
      ...similarityShape,
    })),
  }),
  run: (context, { repo, text }) =>
    consult(
      context,
      async ({ client }) =>
        judge(text, await candidates(client, repo, text), client.account.login),
    ),
  view: similarView,
};

async function candidates(
  client: Client,
  repo: string,
  title: string,
): Promise<Pull[]> {
  const [[, plan]] = profile([{ title }]);
  const words = keywords(plan, MAX_WORDS);
  const own = new Listing("open", ["body"]);
  const [name, [results], newest] = await Promise.all([
    currentName(client, repo),
    search(client, [{ repo, qualifiers: [], words, most: RESULTS }]),
    own.read(client, () => own.found.length > 0, NEWEST),
  ]);
  if (typeof name !== "string") {
    throw new PrWatchError(
      name.code === "not_found" ? "bad_usage" : "github_unavailable",
      `Cannot search ${repo} (${name.reason}). Check its name and your access.`,
    );
  }
  // Search does not follow renames: it would find nothing and look clear.
  if (name.toLowerCase() !== repo.toLowerCase()) {
    return candidates(client, name, title);
  }
  for (const found of results) {
    if (isPull(found)) continue;
    throw unavailable(`Cannot search ${name} (${found.reason}). Try again.`);
  }
  return uniqueBy([...results, ...newest.found].filter(isPull), ({ id }) => id)
    .filter(({ key }) => repoOf(key) === name);
}

function judge(title: string, works: Pull[], login: string): Similar {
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

const STATES = {
  open: "still open, opened",
  merged: "merged",
  landed: "landed",
  closed: "closed without merge",
};

const VERDICTS = {
  yours: "Yours: you already have a pull request for this.",
  exists: "Exists: somebody else has a pull request for this.",
  clear: "Clear: the search found no open or merged pull request for this.",
};

function similarView({ verdict, matches }: Similar, voice: Voice): View {
  const items = (counting: boolean): Item[] =>
    matches.filter(({ counts }) => counts === counting).map((match) => {
      const { author, outcome, at } = match;
      const state = STATES[outcome ?? "open"];
      const text = `by ${author}, ${state} ${ago(at, voice.now)}`;
      return itemOf(match, [{ text }, likeness(match, voice)]);
    });
  const sections: Section[] = [
    { heading: "Matches", tone: "urgent", items: items(true) },
    { heading: "Near misses", tone: "plain", items: items(false) },
  ];
  return {
    intro: VERDICTS[verdict],
    sections: sections.filter(({ items }) => items.length),
  };
}
