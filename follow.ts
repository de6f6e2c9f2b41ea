// One pull request from one check to the next: what to report, and what to
// remember so that it is never reported again.
import { isBot } from "./bots.ts";
import { defined, unique } from "./collections.ts";
import type { Entry, Tracked } from "./memory.ts";
import { type Pull, subjectOf } from "./pull.ts";
import type { Proof } from "./release.ts";
import type { Change, Comment, Provenance, Reason } from "./report.ts";
import { standingOf } from "./standing.ts";
import { type Cast, commentOf, digest, markOf } from "./talk.ts";
import { isAfter, latest } from "./time.ts";
import { settleFacts } from "./turn.ts";

/** What holds for every pull request of one check. */
export interface Moment extends Cast {
  now: Date;
  /** No later than GitHub's time when it was read. */
  readAt: string;
  /** The number of this check. */
  check: number;
  staleDays: number;
  mute: Change["kind"][];
}

export interface Step {
  entry: Tracked;
  changes: Change[];
}

export function provenanceOf(pull: Pull, now: Date): Provenance {
  return {
    recordedAt: now.toISOString(),
    headRefName: pull.branch,
    headRefOid: pull.commit,
  };
}

/** The entry with the plain facts of a reading. Nothing is consumed. */
export function refresh(
  before: Entry | undefined,
  pull: Pull,
  now: Date,
): Tracked {
  const unmoved = before?.state === pull.state &&
    before.provenance?.headRefOid === pull.commit &&
    before.provenance.headRefName === pull.branch;
  return {
    ...before,
    ...subjectOf(pull),
    id: pull.id,
    state: pull.state,
    createdAt: pull.createdAt,
    updatedAt: pull.updatedAt,
    staleReported: before?.staleReported ?? false,
    provenance: unmoved ? before.provenance : provenanceOf(pull, now),
    draft: pull.draft || undefined,
    frozen: pull.frozen || undefined,
    unreadable: undefined,
  };
}

/**
 * Refreshes the entry and reports other people's new remarks. Until an entry
 * has ids, those up to `floor` are old; with no floor, all are.
 */
export function listen(
  before: Entry | undefined,
  pull: Pull,
  floor: string | undefined,
  moment: Moment,
): Step {
  const entry = refresh(before, pull, moment.now);
  const until = entry.heardUntil ?? floor;
  if (!pull.conversation) {
    if (!entry.heard) entry.heardUntil = until ?? pull.updatedAt;
    return { entry, changes: [] };
  }
  const others = pull.conversation.remarks
    .filter((remark) => remark.author.login !== moment.login);
  const heard = entry.heard && new Set(entry.heard);
  const comments = others.filter(({ id, at, author }) =>
    (heard ? !heard.has(id) : until !== undefined && isAfter(at, until)) &&
    !isBot(author, moment.bots)
  ).map(commentOf);
  entry.heard = unique([...heard ?? [], ...others.map((remark) => remark.id)]);
  entry.heardUntil = undefined;
  entry.words = pull.conversation.seenAs.words;
  if (!comments.length) return { entry, changes: [] };

  // Nothing comes back without a word.
  const unarchived = entry.archived && !moment.mute.includes("comment") ||
    undefined;
  if (unarchived) entry.archived = undefined;
  return {
    entry,
    changes: [defined({ kind: "comment", comments, unarchived })],
  };
}

/** Whether the stored digest still holds for this reading. */
export function isTalkCurrent(
  { talk }: Entry,
  pull: Pull,
  bots: string[],
): boolean {
  return talk?.mark === markOf(pull, bots) && !talk.reactable &&
    talk.resolved === (pull.resolved ?? "");
}

/** Whether its conversation was never read, or it was updated since. */
export function isTalkOutdated({ talk }: Entry, updatedAt: string): boolean {
  return !talk?.mark.startsWith(updatedAt);
}

export function followOpen(
  before: Entry | undefined,
  pull: Pull,
  heard: Step,
  moment: Moment,
): Step {
  const read = readTurn(heard.entry, before, pull, moment);
  const arrival = !before || before.unannounced
    ? "new"
    : before.state === "OPEN"
    ? undefined
    : "reopened";
  const entry = withActivity(read ?? heard.entry, before, pull);
  const standing = standingOf(entry, moment.staleDays, moment.now);
  const { turn, reasons, activeAt } = standing;
  // An update that was not read may be a person's.
  const stale = standing.stale &&
    (!!read || !entry.talk || !isTalkOutdated(entry, pull.updatedAt));

  const due = !read || pull.draft
    ? []
    : turn === "you"
    ? reasons
    : turn === "ready"
    ? [{ ...reasons[0], id: `ready:${pull.commit}` }]
    : [];
  const told = (entry.told ?? [])
    .filter((id) => id !== "conflict" || entry.facts?.conflict);
  const comments = heard.changes
    .flatMap((change) => change.kind === "comment" ? change.comments : []);
  const fresh = due.filter((reason) =>
    !told.includes(reason.id ?? "") && !isOldNews(reason, before, comments)
  );

  const changes = [...heard.changes];
  if (arrival) {
    const reopenedAt = pull.conversation?.reopenedAt ?? pull.updatedAt;
    const at = arrival === "new" ? pull.createdAt : reopenedAt;
    changes.push({ kind: arrival, at, ...standing });
  } else {
    if (pull.frozen && !before?.frozen) changes.push({ kind: "frozen" });
    if (fresh.length && turn === "ready") {
      changes.push({ kind: "ready", reasons });
    } else if (fresh.length) {
      changes.push({ kind: "needs_you", reasons: fresh });
    }
    if (stale && !entry.staleReported) {
      changes.push({ kind: "stale", at: activeAt, ...standing });
    }
  }
  const partly = turn === "unknown" || (read?.facts?.rollup && !read.facts.ci);
  const foundAt = arrival
    ? (read ? undefined : moment.readAt)
    : (read && !partly ? undefined : entry.foundAt);
  return {
    changes,
    entry: {
      ...entry,
      staleReported: entry.staleReported || stale,
      told: unique([...told, ...due.flatMap((reason) => reason.id ?? [])]),
      foundAt,
      unannounced: undefined,
      outcome: undefined,
      reportedAt: undefined,
      shipping: undefined,
    },
  };
}

/** The entry with this reading's turn, if enough was read to know it. */
function readTurn(
  entry: Tracked,
  before: Entry | undefined,
  pull: Pull,
  moment: Moment,
): Tracked | undefined {
  const { status, conversation } = pull;
  const talk = conversation
    ? digest({ ...pull, conversation }, before, moment, moment.readAt)
    : isTalkCurrent(entry, pull, moment.bots) && entry.talk;
  if (!status || !talk) return undefined;
  const facts = settleFacts(pull, status, entry.facts);
  return { ...entry, talk, facts, readIn: moment.check };
}

/** Moves the start of the quiet spell, and re-arms `stale` if it is later. */
function withActivity(
  entry: Tracked,
  before: Entry | undefined,
  pull: Pull,
): Tracked {
  const known = before?.activeAt ?? before?.updatedAt ?? pull.updatedAt;
  // An old commit that was pushed since the last reading is a recent act.
  const pushed = before?.talk &&
    before.talk.push.commit !== entry.talk?.push.commit;
  const activeAt = entry.talk
    ? latest([
      entry.talk.activeAt,
      before?.talk && known,
      pushed ? pull.updatedAt : undefined,
    ])
    : pull.updatedAt;
  const sameSpell = before?.state === "OPEN" && !isAfter(activeAt, known);
  return {
    ...entry,
    activeAt,
    staleReported: entry.staleReported && sameSpell,
  };
}

/** Whether a reason stood before the pull request's turn was first read. */
function isOldNews(
  reason: Reason,
  before: Entry | undefined,
  comments: Comment[],
): boolean {
  if (comments.some((comment) => comment.id === reason.id)) return false;
  if (!before?.foundAt) return !before?.talk && reason.code === "commented";
  if (reason.code === "conflict") return !before.facts;
  if (reason.code === "approved") return !comments.length;
  return !isAfter(reason.at, before.foundAt);
}

export function followFinished(
  pull: Pull,
  heard: Step,
  news: { outcome: boolean; proof?: Proof },
  now: Date,
): Step {
  const changes = [...heard.changes];
  const entry: Tracked = {
    ...heard.entry,
    outcome: pull.outcome ?? heard.entry.outcome,
    unannounced: undefined,
    archived: undefined,
    foundAt: undefined,
    facts: undefined,
    talk: undefined,
  };
  if (news.outcome && pull.outcome) {
    changes.push(pull.outcome);
    entry.reportedAt = now.toISOString();
    entry.shipping = undefined;
  }
  if (news.proof?.release) {
    const { tag, url, at, prerelease } = news.proof.release;
    changes.push({ kind: "released", at, tag, releaseUrl: url, prerelease });
  }
  entry.shipping = news.proof ?? entry.shipping;
  return { entry, changes };
}
