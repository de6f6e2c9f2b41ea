// One pull request from one check to the next: what to report, and what to
// remember so that it is never reported again.
import { defined, unique } from "../model/collections.ts";
import { type Pull, type Refusal, subjectOf } from "../model/pull.ts";
import type { Change, Provenance, Reason, Standing } from "../model/report.ts";
import type { Entry, Tracked } from "../model/snapshot.ts";
import { isAfter, latest } from "../model/time.ts";
import { isBot } from "./bots.ts";
import { commentOf, digest, markOf } from "./conversation.ts";
import type { Viewpoint } from "./pushes.ts";
import type { Proof } from "./release.ts";
import { standingOf } from "./standing.ts";
import { settleFacts } from "./turn.ts";

/** What holds for every pull request of one check. */
export interface Moment extends Viewpoint {
  now: Date;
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
  return talk?.mark === markOf(pull, bots) && !talk.volatile &&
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
  const current = read ?? heard.entry;
  const activeAt = current.talk?.activeAt ?? pull.updatedAt;
  const entry = { ...current, activeAt };
  const standing = standingOf(entry, moment.staleDays, moment.now);
  const { turn, reasons } = standing;
  // An update that was not read may be a person's.
  const stale = standing.stale &&
    (!!read || !entry.talk || !isTalkOutdated(entry, pull.updatedAt));
  const staleTold = isSpellTold(before, standing, moment);

  const due = read ? occurrences(standing, pull.commit) : [];
  const told = (entry.told ?? [])
    .filter((id) => id !== "conflict" || entry.facts?.conflict);
  const fresh = due.filter((reason) =>
    !told.includes(reason.id ?? "") && !isOldNews(reason, before, heard.changes)
  );

  const changes = [...heard.changes];
  const arrival = arrivalOf(before);
  if (arrival && !moment.mute.includes(arrival)) {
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
    if (stale && !staleTold) {
      changes.push({ kind: "stale", at: activeAt, ...standing });
    }
  }

  const lacksRuns = entry.facts?.rollup === "red" && !entry.facts.ci;
  let { foundAt } = entry;
  if (read && turn !== "unknown" && !lacksRuns) foundAt = undefined;
  if (!read && !moment.lastCheck) foundAt = moment.readAt;
  return {
    changes,
    entry: {
      ...entry,
      staleReported: staleTold || stale,
      told: unique([...told, ...due.flatMap((reason) => reason.id ?? [])]),
      foundAt,
      unannounced: undefined,
      outcome: undefined,
      reportedAt: undefined,
      shipping: undefined,
    },
  };
}

function arrivalOf(before: Entry | undefined): "new" | "reopened" | undefined {
  if (!before || before.unannounced) return "new";
  return before.state === "OPEN" ? undefined : "reopened";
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
    ? digest({ ...pull, conversation }, before, moment)
    : isTalkCurrent(entry, pull, moment.bots) && entry.talk;
  if (!status || !talk) return undefined;
  const facts = settleFacts(pull, status, entry.facts);
  return { ...entry, talk, facts, readIn: moment.check };
}

/** What is worth a delta in a standing, each with the id that is told once. */
function occurrences({ turn, reasons }: Standing, commit: string): Reason[] {
  if (turn === "ready") return [{ ...reasons[0], id: `ready:${commit}` }];
  return turn === "you" ? reasons : [];
}

/** Whether this quiet spell was reported, and not by a clock that ran ahead. */
function isSpellTold(
  before: Entry | undefined,
  { activeAt, stale }: Standing,
  { lastCheck, now }: Moment,
): boolean {
  if (before?.state !== "OPEN" || !before.staleReported) return false;
  if (!stale && isAfter(lastCheck, now.toISOString())) return false;
  return !isAfter(activeAt, before.activeAt ?? before.updatedAt);
}

/**
 * Whether a reason is known to have stood when tracking began. One without a
 * time, such as a conflict, may have come since, and is reported.
 */
function isOldNews(
  reason: Reason,
  before: Entry | undefined,
  changes: Change[],
): boolean {
  const comments = changes.flatMap((it) =>
    it.kind === "comment" ? it.comments : []
  );
  if (!before || comments.some(({ id }) => id === reason.id)) return false;
  if (!before.foundAt) return !before.provenance && reason.code === "commented";
  if (reason.code === "approved") return !comments.length;
  return reason.at !== undefined && !isAfter(reason.at, before.foundAt);
}

export function followFinished(
  pull: Pull,
  heard: Step,
  isNews: boolean,
  { now, lastCheck }: Moment,
): Step {
  const changes = [...heard.changes];
  const entry: Tracked = {
    ...heard.entry,
    outcome: pull.outcome ?? heard.entry.outcome,
    reportedAt: heard.entry.reportedAt ?? lastCheck,
    unannounced: undefined,
    archived: undefined,
    foundAt: undefined,
    facts: undefined,
    talk: undefined,
  };
  if (isNews && pull.outcome) {
    changes.push(pull.outcome);
    // A clock that is behind must not shorten the time for which it is kept.
    entry.reportedAt = latest([now.toISOString(), pull.updatedAt]);
    entry.shipping = undefined;
  }
  return { entry, changes };
}

/** Adds what was proven about releases, whether or not it was read itself. */
export function withProof(step: Step, proof: Proof | undefined): Step {
  if (!proof) return step;
  const entry = { ...step.entry, shipping: proof };
  if (!proof.release) return { ...step, entry };
  const { tag, url: releaseUrl, at, prerelease } = proof.release;
  const released: Change = {
    kind: "released",
    at,
    tag,
    releaseUrl,
    prerelease,
  };
  return { entry, changes: [...step.changes, released] };
}

/** Only a refusal of access makes an open one unresolved, and only once. */
export function followUnseen(
  entry: Tracked,
  refusal: Refusal | undefined,
  moment: Moment,
): Step {
  if (entry.state !== "OPEN") {
    const reportedAt = entry.reportedAt ?? moment.lastCheck;
    return { entry: { ...entry, reportedAt }, changes: [] };
  }
  if (!refusal || refusal.code === "failed") return { entry, changes: [] };
  return {
    entry: { ...entry, unreadable: refusal },
    changes: entry.unreadable
      ? []
      : [{ kind: "unresolved", reason: refusal.reason }],
  };
}
