// Reads the pull requests that a plan may repeat: many thinly, then the likely
// ones with their files, and the best with how they ended.
import type { Client } from "../github/client.ts";
import { isUnanswered, unavailable } from "../github/failures.ts";
import { type Aspect, ENDING } from "../github/fields.ts";
import { Listing } from "../github/listing.ts";
import { readPulls } from "../github/pulls.ts";
import {
  MAX_WORDS,
  readClosers,
  readNewest,
  type Search,
  search,
} from "../github/search.ts";
import { chunk, present, unique, uniqueBy } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { inRepos } from "../model/keys.ts";
import { isPull, type Pull } from "../model/pull.ts";
import { listSome } from "../model/text.ts";
import { DAY, shift } from "../model/time.ts";
import { type Ranked, ranker } from "./ranking.ts";
import { keywords, profile, type Work } from "./similarity.ts";

const NEWEST = 100;
/** The user's own newest, which a lagging search must not hide. */
const OWN = 30;
const RESULTS = 50;
/** One search looks only this far back, so that old work cannot crowd it. */
const RECENT_DAYS = 180;
const WITH_FILES = 110;
const MATCHES = 10;

interface Candidates {
  plan: Work;
  pulls: Pull[];
  notices: string[];
}

/** Those that a search finds, the newest, and those that close the issue. */
export async function findCandidates(
  client: Client,
  args: { repo: string; text: string; file?: string[]; issue?: number },
  now: Date,
): Promise<Candidates> {
  const { repo, text: title, file: files, issue } = args;
  const issues = issue ? [`${repo}#${issue}`] : [];
  const [newest, results, closers, own] = await Promise.all([
    readNewest(client, repo, NEWEST),
    search(client, searchesFor(repo, title, now)),
    readClosers(client, issues),
    readOwn(client),
  ]);
  if ("code" in newest) {
    throw new PrWatchError(
      newest.code === "not_found" ? "bad_usage" : "github_unavailable",
      `Cannot search ${repo} (${newest.reason}). Check its name and your access.`,
    );
  }
  // Search does not follow renames.
  if (newest.name.toLowerCase() !== repo.toLowerCase()) {
    return findCandidates(client, { ...args, repo: newest.name }, now);
  }
  const found = present([...results.values()]);
  if (found.length < results.size) {
    throw unavailable(`GitHub refused the search in ${repo}. Try again.`);
  }
  const linked = closers.get(issues[0]);
  const isInRepo = inRepos([repo]);
  const pulls = [
    ...(linked ?? []).map((it) => ({ ...it, issues })),
    ...newest.pulls,
    ...found.flat(),
    ...own ?? [],
  ];
  return {
    plan: { title, files, issues },
    pulls: uniqueBy(pulls, ({ id }) => id).filter(({ key }) => isInRepo(key)),
    notices: present([
      !newest.isWhole &&
      `Some of the newest pull requests of ${repo} cannot be read.`,
      !own && "Your own newest pull requests cannot be read.",
      !!issue && !linked &&
      `GitHub does not say what closes ${issues[0]}, so that was left out. ` +
        "Check that it is an issue.",
    ]),
  };
}

/** They are of any repository, so a failure among them fails nothing. */
async function readOwn(client: Client): Promise<Pull[] | undefined> {
  const own = new Listing("open");
  try {
    await own.add(
      client,
      await client.ask(own.askPage(client, OWN), { tries: 1 }),
    );
    return own.pulls;
  } catch (error) {
    if (!isUnanswered(error)) throw error;
  }
}

function searchesFor(repo: string, title: string, now: Date): Search[] {
  const [[, plan]] = profile([{ title }]);
  const [first, second] = chunk(keywords(plan, 2 * MAX_WORDS), MAX_WORDS);
  const since = shift(now.toISOString(), -RECENT_DAYS * DAY).slice(0, 10);
  return present([
    { words: first, qualifiers: [] },
    { words: first, qualifiers: [`created:>=${since}`] },
    second && { words: second, qualifiers: [] },
  ]).map((it) => ({ ...it, repo, most: RESULTS }));
}

/** The likeliest, best first. One that has nothing in common is left out. */
export async function shortlist(
  client: Client,
  { plan, pulls, notices }: Candidates,
  now: Date,
): Promise<{ top: Ranked[]; notices: string[] }> {
  const rank = ranker(plan, pulls, { login: client.account.login, now });
  /** One that closes the issue stays in until it is known whether it landed. */
  const best = (pulls: Pull[], most: number): Pull[] =>
    unique([
      ...rank(pulls, most).map(({ pull }) => pull),
      ...pulls.filter(({ issues }) => issues),
    ]);
  const likely = plan.files?.length
    ? await readMore(client, best(pulls, WITH_FILES), () => ["someFiles"])
    : pulls;
  const finalists = await readMore(
    client,
    best(likely, MATCHES),
    ({ state }) => state === "CLOSED" ? ENDING : [],
  );
  const unread = unique(
    [...likely, ...finalists].flatMap(({ key, gaps }) => gaps ? key : []),
  );
  return {
    top: rank(finalists, MATCHES).filter(({ likeness }) =>
      Object.values(likeness.shared).some((it) => it.length)
    ),
    notices: present([
      ...notices,
      unread.length > 0 &&
      `Cannot read all of ${listSome(unread, 5)}, so a match may be missed.`,
    ]),
  };
}

/** A pull request that cannot be read further has `gaps`. */
async function readMore(
  client: Client,
  pulls: Pull[],
  aspectsOf: (pull: Pull) => Aspect[],
): Promise<Pull[]> {
  const wants = pulls.map((pull) => ({
    id: pull.id,
    aspects: aspectsOf(pull),
  }));
  const found = await readPulls(
    client,
    wants.filter(({ aspects }) => aspects.length),
  );
  return pulls.map((pull) => {
    const more = found.get(pull.id) ?? pull;
    return isPull(more) ? { ...pull, ...more } : { ...pull, gaps: ["details"] };
  });
}
