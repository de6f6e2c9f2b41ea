// Looks for what is dead, repeated or left over. It changes nothing.
import { identify } from "../delta.ts";
import type { Config } from "../disk/config.ts";
import type { Client } from "../github/client.ts";
import { hiddenNotices, Listing } from "../github/listing.ts";
import { findByKey, isReading, readPulls } from "../github/pulls.ts";
import { leftoverBranches } from "../housekeeping/branches.ts";
import { type Evidence, signalsOf } from "../housekeeping/dead.ts";
import { findOverlap } from "../housekeeping/duplicates.ts";
import {
  goneOf,
  inspect,
  isHeadHidden,
  pathsOnBase,
  toBranched,
} from "../housekeeping/evidence.ts";
import type { Candidate, Review } from "../housekeeping/findings.ts";
import { drawOverlap } from "../housekeeping/mermaid.ts";
import { findSuperseded } from "../housekeeping/superseded.ts";
import { defined } from "../model/collections.ts";
import { hasCode, messageOf } from "../model/errors.ts";
import { inRepos } from "../model/keys.ts";
import { type Subject, subjectOf } from "../model/pull.ts";
import type { Provenance } from "../model/report.ts";
import type { Tracked } from "../model/snapshot.ts";
import { listSome } from "../model/text.ts";
import { DAY, isAfter, shift } from "../model/time.ts";
import { commandLine } from "../output/terminal.ts";
import { isStale } from "../rules/standing.ts";
import { provenanceOf } from "../rules/transition.ts";
import { type Context, reading, type Session } from "./session.ts";

/** What to add to a review. */
export interface ReviewArgs {
  /** Adds a Mermaid flowchart of the overlaps. */
  mermaid?: boolean;
}

export function runReview(
  context: Context<Review>,
  args: ReviewArgs,
): Promise<Review> {
  return reading(context, async (session) => ({
    result: await review(session, context.config, args, context.now()),
  }));
}

async function review(
  { client, snapshot, notices: known }: Session,
  config: Config,
  args: ReviewArgs,
  now: Date,
): Promise<Review> {
  const notices = [...known];
  /** A look-up that fails is no empty answer: it leaves a notice. */
  const attempt = <T>(what: string, work: Promise<T>): Promise<T | undefined> =>
    work.catch((error) => {
      const passing = hasCode(error, "github_unavailable") ||
        hasCode(error, "rate_limited");
      if (!passing) throw error;
      notices.push(`${what} could not be looked up. ${messageOf(error)}`);
      return undefined;
    });

  const horizon = shift(now.toISOString(), -config.pruneDays * DAY);
  const merges = new Listing("merged", ["branch"]);
  const [listing] = await Promise.all([
    new Listing("open", ["branch"]).read(client),
    attempt("Merges", merges.read(client, () => merges.reaches(horizon))),
  ]);
  const open = listing.readings
    .map((reading) => ({ ...toBranched(reading), gone: goneOf(reading) }));
  const entries = identify(snapshot, { pulls: open });
  const isIgnored = inRepos(config.ignoreRepos);
  const active = open.filter(({ id, key }) =>
    !isIgnored(key) && !entries.get(id)?.archived
  );
  const listed = new Set(open.map(({ id }) => id));
  const absent = [...entries].filter(([id, { state, key, archived }]) =>
    state === "OPEN" && !listed.has(id) && !isIgnored(key) && !archived
  ).map(([, entry]) => entry);

  const ids = active.map(({ id }) => id);
  const [inspected, unreachable = []] = await Promise.all([
    attempt("Changed files", inspect(client, ids, config.bots)),
    attempt("Missing pull requests", notFound(client, absent, notices)),
  ]);
  const detailed = ids.flatMap((id) => inspected?.get(id) ?? []);
  const suspects = detailed.filter((pull) =>
    pull.status?.conflict ||
    isStale(pull, entries.get(pull.id), config.staleDays, now)
  );
  const [onBase, replaced] = await Promise.all([
    attempt("Files on base branches", pathsOnBase(client, detailed)),
    attempt("Superseding work", findSuperseded(client, suspects, config.bots)),
  ]);

  const unread = active.filter(({ id }) => {
    const answers = onBase?.get(id);
    return inspected && (!inspected.has(id) ||
      [...answers?.values() ?? []].includes(undefined));
  });
  const headless = listing.readings.filter(isHeadHidden);
  const hidden = listing.hidden();
  notices.push(
    ...hiddenNotices([...hidden, ...merges.hidden(horizon)]),
    ...unjudged("files", unread),
    ...unjudged("linked issues", detailed.filter((it) => it.issuesHidden)),
    ...unjudged("head branch", headless.map(toBranched)),
    ...replaced?.notices ?? [],
  );

  const merged = merges.readings.map(toBranched)
    .filter((pull) => isAfter(pull.closedAt, horizon) && !isIgnored(pull.key));
  const branches = leftoverBranches(merged, open, config.hostname);
  const withheld = hidden.length > 0 && branches.length > 0;
  if (withheld) {
    notices.push(
      "No branch is listed: a hidden pull request may still use it.",
    );
  }
  const candidates = [
    ...unreachable.map((it) =>
      candidate(it, { unreachable: true }, it.provenance)
    ),
    ...active.map((pull) =>
      candidate(pull, {
        ...pull,
        modified: inspected?.get(pull.id)?.modified,
        onBase: onBase?.get(pull.id),
      }, entries.get(pull.id)?.provenance ?? provenanceOf(pull, now))
    ),
  ];
  const dead = candidates.filter(({ score }) =>
    score >= config.reviewThreshold
  );
  const superseded = replaced?.superseded ?? [];
  const doomed = new Set([...dead, ...superseded].map(({ key }) => key));
  const { duplicates, collisions, strongest } = findOverlap(
    detailed,
    doomed,
    now,
  );
  return defined({
    candidates: dead.sort((a, b) => b.score - a.score).map((it) => (
      { ...it, command: commandLine(["archive", it.key], config.given) }
    )),
    duplicates,
    superseded,
    collisions,
    branches: withheld ? [] : branches,
    notices,
    mermaid: args.mermaid ? drawOverlap(active, strongest, notices) : undefined,
  });
}

function candidate(
  pull: Subject,
  evidence: Evidence,
  provenance: Provenance | undefined,
): Omit<Candidate, "command"> {
  const reasons = signalsOf(evidence);
  return defined({
    ...subjectOf(pull),
    score: reasons[0]?.score ?? 0,
    reasons,
    provenance,
  });
}

/** Those of which GitHub itself says "not found". Other refusals are notices. */
async function notFound(
  client: Client,
  entries: Tracked[],
  notices: string[],
): Promise<Tracked[]> {
  const [byId, byKey] = await Promise.all([
    readPulls(client, entries.flatMap(({ id }) => id ? { id, parts: [] } : [])),
    findByKey(client, entries.flatMap(({ id, key }) => id ? [] : key)),
  ]);
  const codeOf = ({ id, key }: Tracked): string | undefined => {
    const found = id ? byId.get(id) : byKey.get(key);
    return found && !isReading(found) ? found.code : undefined;
  };
  const refused = entries.filter((it) =>
    codeOf(it) === "forbidden" || codeOf(it) === "failed"
  );
  notices.push(...unjudged("state", refused));
  return entries.filter((entry) => codeOf(entry) === "not_found");
}

function unjudged(what: string, pulls: Subject[]): string[] {
  const keys = listSome(pulls.map(({ key }) => key), 3);
  return keys
    ? [`Cannot read the ${what} of ${keys}, which gives no signal.`]
    : [];
}
