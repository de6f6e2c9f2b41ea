// Finds other people's merged pull requests that replaced one of the user's.
import type { Client } from "../github/client.ts";
import { MAX_WORDS, search } from "../github/search.ts";
import { groupBy, unique } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import {
  type Found,
  isPull,
  type Pull,
  type Subject,
  subjectOf,
} from "../model/pull.ts";
import { compareTimes, isAfter } from "../model/time.ts";
import { type Detailed, readChanges } from "./evidence.ts";
import {
  compare,
  DUPLICATE_THRESHOLD,
  isChore,
  isSame,
  keywords,
  profile,
  scoreOf,
  type Similarity,
} from "./similarity.ts";

/** An open pull request whose work somebody else's merged one has done. */
export interface Superseded extends Subject, Similarity {
  /** The key of the other pull request. */
  by: string;
  /** More about that one. */
  winner: Subject & { author: string; mergedAt: string };
}

const MAX_SEARCHES = 100;
const RESULTS = 10;
/** For each search, the results whose files are read. */
const SHORTLIST = 3;

/** Searches for the suspects: first those in conflict, then the oldest. */
export async function findSuperseded(
  client: Client,
  suspects: Detailed[],
): Promise<{ superseded: Superseded[]; notices: string[] }> {
  const conflicts = (pull: Pull): number => Number(!!pull.status?.conflict);
  const searches = [...groupBy(suspects, ({ key }) => repoOf(key)).values()]
    .flatMap((group) => [...profile(group)])
    .filter(([, it]) => !isChore(it) || it.issues.size > 0)
    .map(([pull, it]) => ({ pull, words: keywords(it, MAX_WORDS) }))
    .filter(({ words }) => words.length)
    .sort(({ pull: a }, { pull: b }) =>
      conflicts(b) - conflicts(a) || compareTimes(a.updatedAt, b.updatedAt)
    );
  const chosen = searches.slice(0, MAX_SEARCHES);
  const results = await search(
    client,
    chosen.map(({ pull, words }) => ({
      repo: repoOf(pull.key),
      qualifiers: [
        "is:merged",
        `-author:${pull.author}`,
        `merged:>=${pull.createdAt.slice(0, 10)}`,
      ],
      words,
      most: RESULTS,
    })),
  );
  const shortlists = chosen.map(({ pull }, i) => shortlist(pull, results[i]));
  const ids = unique(shortlists.flat());
  const rivals = await readChanges(client, ids);

  const failed = rivals.size < ids.length || !results.flat().every(isPull);
  return {
    superseded: chosen.flatMap(({ pull }, i) =>
      bestMatch(pull, shortlists[i].flatMap((id) => rivals.get(id) ?? [])) ?? []
    ),
    notices: [
      ...failed ? ["Some searches for superseding pull requests failed."] : [],
      ...chosen.length < searches.length
        ? [
          `Only ${chosen.length} of ${searches.length} conflicting or stale ` +
          "pull requests were searched for. To reach the rest, leave some " +
          "repositories out with the ignoreRepos setting.",
        ]
        : [],
    ],
  };
}

/** The ids of the closest by text. The index is not trusted with the filters. */
function shortlist(mine: Detailed, results: Found[]): string[] {
  const others = results.filter(isPull)
    .filter((other) =>
      other.state === "MERGED" && other.author !== mine.author &&
      repoOf(other.key) === repoOf(mine.key) && other.base === mine.base &&
      isAfter(other.closedAt, mine.createdAt)
    );
  const { id, title, body } = mine;
  const [[, own], ...rest] = profile([{ id, title, body }, ...others]);
  return rest.map(([{ id }, it]) => ({ id, score: scoreOf(own, it) }))
    .sort((a, b) => b.score - a.score).slice(0, SHORTLIST).map(({ id }) => id);
}

function bestMatch(
  mine: Detailed,
  rivals: Detailed[],
): Superseded | undefined {
  const [[, own], ...rest] = profile([mine, ...rivals]);
  const [best] = rest.filter(([, it]) => isSame(own, it, DUPLICATE_THRESHOLD))
    .sort(([, a], [, b]) => scoreOf(own, b) - scoreOf(own, a));
  if (!best) return undefined;
  const [winner, theirs] = best;
  const { author, closedAt: mergedAt = winner.updatedAt } = winner;
  return {
    ...subjectOf(mine),
    by: winner.key,
    winner: { ...subjectOf(winner), author, mergedAt },
    ...compare(own, theirs),
  };
}
