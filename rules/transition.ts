// One pull request from one check to the next: what to report, and what to
// remember so that it is never reported again.
import { defined, groupBy, unique } from "../model/collections.ts";
import {
  type Commit,
  type Proof,
  type Pull,
  type Refusal,
  subjectOf,
} from "../model/pull.ts";
import type { Change, Provenance, Reason, Standing } from "../model/report.ts";
import {
  type Ending,
  type Entry,
  type Tracked,
  withOpen,
} from "../model/snapshot.ts";
import { EPOCH, isAfter, latest } from "../model/time.ts";
import { botsIn } from "./bots.ts";
import { commentOf } from "./comment.ts";
import type { Moment } from "./moment.ts";
import { isTalkOutdated, readingOf } from "./reading.ts";
import { activeAtOf, isAside, standingOf } from "./standing.ts";
import { tell } from "./told.ts";
import { type Due, floorOf } from "./watermark.ts";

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

/** The entry with the plain facts of a pull request. Nothing is consumed. */
export function refresh(
  before: Entry | undefined,
  pull: Pull,
  now: Date,
): Tracked {
  const unmoved = before?.state === pull.state &&
    before.provenance?.headRefOid === pull.commit &&
    before.provenance.headRefName === pull.branch;
  return withOpen({
    ...before,
    ...subjectOf(pull),
    id: pull.id,
    state: pull.state,
    createdAt: pull.createdAt,
    updatedAt: pull.updatedAt,
    staleReported: before?.staleReported ?? false,
    provenance: unmoved ? before.provenance : provenanceOf(pull, now),
  }, {
    draft: pull.draft || undefined,
    frozen: pull.frozen || undefined,
    unreadable: undefined,
  });
}

/**
 * Refreshes the entry and reports other people's new remarks. Until an entry
 * has their ids, those up to the scan's floor are old; at the first check all are.
 */
export function hear(
  before: Entry | undefined,
  pull: Pull,
  { now, scan, login, policy }: Moment,
): Step {
  const entry = refresh(before, pull, now);
  const { ids, until = !before && scan ? floorOf(scan, pull.id) : undefined } =
    before?.heard ?? {};
  if (!pull.conversation) {
    if (!ids) entry.heard = { until: until ?? pull.updatedAt };
    return { entry, changes: [] };
  }
  const { remarks, seenAs: { lastRemarks } } = pull.conversation;
  const isBot = botsIn(pull, policy.bots);
  const others = remarks.filter(({ author }) => author.login !== login);
  const foreign = pull.conversation.commits.filter(({ own, by }) =>
    !own && !isBot(by)
  );
  const heard = new Set(ids);
  const comments = others.filter(({ id, at, author }) =>
    (ids ? !heard.has(id) : until !== undefined && isAfter(at, until)) &&
    !isBot(author)
  ).map(commentOf);
  entry.heard = {
    ids: unique([...heard, ...[...others, ...foreign].map(({ id }) => id)]),
    lastRemarks,
  };
  const pushed = pushedBy(
    foreign.filter(({ id }) => !heard.has(id)),
    pull,
    before,
  );
  if (!comments.length) return { entry, changes: pushed };

  // Nothing comes back without a word.
  if (!isAside(entry) || policy.mute.includes("comment")) {
    return { entry, changes: [...pushed, { kind: "comment", comments }] };
  }
  return {
    entry: withOpen(entry, { archived: undefined }),
    changes: [...pushed, { kind: "comment", comments, unarchived: true }],
  };
}

/** Other people's commits that came after the head that was last read. */
function pushedBy(
  unheard: Commit[],
  { state, conversation }: Pull,
  before: Entry | undefined,
): Change[] {
  const known = before?.open?.reading?.facts.commit;
  if (state !== "OPEN" || !known || !conversation) return [];
  const { commits } = conversation;
  const added = commits.slice(commits.findIndex(({ id }) => id === known) + 1)
    .filter((it) => unheard.includes(it));
  return [...groupBy(added, ({ by }) => by.login)].map(([by, own]) => (
    {
      kind: "pushed",
      at: latest(own.map(({ at }) => at)),
      by,
      commits: own.map(({ id }) => id),
    }
  ));
}

export function stepOpen(
  before: Entry | undefined,
  pull: Pull,
  heard: Step,
  moment: Moment,
): Step {
  const read = readingOf(pull, before?.open?.reading, moment);
  const entry = read ? withOpen(heard.entry, { reading: read }) : heard.entry;
  const { reading } = entry.open ?? {};
  const standing = standingOf(entry, moment.policy, moment.now);
  const { turn, reasons, activeAt } = standing;
  // An update that was not read may be a person's.
  const stale = standing.stale &&
    (!!read || !reading || !isTalkOutdated(entry, pull.updatedAt));
  const staleTold = isSpellTold(before, standing, moment);

  const told = entry.open?.told?.ids ?? [];
  const { fresh: untold, ids } = read
    ? tell(standing, pull.commit, told)
    : { fresh: [], ids: told };
  const fresh = untold.filter((it) => !isOldNews(it, before, heard.changes));

  const changes = [...heard.changes];
  const arrival = arrivalOf(before);
  if (arrival && !moment.policy.mute.includes(arrival)) {
    const reopenedAt = pull.conversation?.acts?.findLast(({ kind }) =>
      kind === "reopened"
    )?.at ?? pull.updatedAt;
    const at = arrival === "new" ? pull.createdAt : reopenedAt;
    changes.push({ kind: arrival, at, ...standing });
  } else {
    if (pull.frozen && !before?.open?.frozen) changes.push({ kind: "frozen" });
    if (fresh.length && turn === "ready") {
      changes.push({ kind: "ready", reasons });
    } else if (fresh.length) {
      changes.push({ kind: "needs_you", reasons: fresh });
    }
    if (stale && !staleTold) {
      changes.push({ kind: "stale", at: activeAt, ...standing });
    }
  }

  const lacksRuns = reading?.facts.rollup === "red" && !reading.facts.ci;
  let foundAt = entry.open?.told?.foundAt;
  if (read && turn !== "unknown" && !lacksRuns) foundAt = undefined;
  if (!read && !moment.lastCheck) foundAt = moment.readAt;

  return {
    changes,
    entry: {
      ...withOpen(entry, { told: defined({ ids, foundAt }) }),
      staleReported: staleTold || stale,
      ending: undefined,
    },
  };
}

function arrivalOf(before: Entry | undefined): "new" | "reopened" | undefined {
  if (!before || before.open?.told?.unannounced) return "new";
  return before.state === "OPEN" ? undefined : "reopened";
}

/** Whether this quiet spell was reported, and not by a clock that ran ahead. */
function isSpellTold(
  before: Entry | undefined,
  { activeAt, stale }: Standing,
  { lastCheck, now }: Moment,
): boolean {
  if (before?.state !== "OPEN" || !before.staleReported) return false;
  if (!stale && isAfter(lastCheck, now.toISOString())) return false;
  return !isAfter(activeAt, activeAtOf(before));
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
  const foundAt = before.open?.told?.foundAt;
  if (!foundAt) return !before.provenance && reason.code === "commented";
  if (reason.code === "approved") return !comments.length;
  return reason.at !== undefined && !isAfter(reason.at, foundAt);
}

export function stepFinished(
  pull: Pull,
  heard: Step,
  due: Due,
  { now, readAt, lastCheck }: Moment,
): Step {
  const known = heard.entry.ending;
  const { outcome } = pull;
  const changes = [...heard.changes];
  let ending: Ending = {
    ...known,
    outcome: known?.outcome ?? outcome,
    reportedAt: known?.reportedAt ?? lastCheck,
  };
  if (due.baseline) {
    ending = { outcome, reportedAt: pull.closedAt, foundAt: readAt };
  }
  if (due.outcome && outcome) {
    changes.push(outcome);
    // A clock that is behind must not shorten the time for which it is kept.
    ending = {
      outcome,
      reportedAt: latest([now.toISOString(), pull.updatedAt]),
    };
  }
  if (pull.revert && !ending.revert && ending.outcome?.kind !== "closed") {
    const { key: revert, url: revertUrl, at, by } = ending.revert = pull.revert;
    if (isAfter(at, ending.foundAt ?? EPOCH)) {
      changes.push({ kind: "reverted", at, by, revert, revertUrl });
    }
  }
  return {
    entry: { ...heard.entry, open: undefined, ending: defined(ending) },
    changes,
  };
}

/** Adds what was proven about releases, whether or not it was read itself. */
export function withProof(step: Step, proof: Proof | undefined): Step {
  if (!proof) return step;
  const entry = {
    ...step.entry,
    ending: { ...step.entry.ending, shipping: proof },
  };
  if (!proof.release || proof.silent) return { ...step, entry };
  const { tag, url: releaseUrl, at, prerelease } = proof.release;
  return {
    entry,
    changes: [...step.changes, {
      kind: "released",
      at,
      tag,
      releaseUrl,
      prerelease,
    }],
  };
}

/** Only a refusal of access makes an open pull request unresolved, and only once. */
export function stepUnseen(
  entry: Tracked,
  refusal: Refusal | undefined,
  moment: Moment,
): Step {
  if (entry.state !== "OPEN") {
    const reportedAt = entry.ending?.reportedAt ?? moment.lastCheck;
    return {
      entry: { ...entry, ending: { ...entry.ending, reportedAt } },
      changes: [],
    };
  }
  if (!refusal || refusal.code === "failed") return { entry, changes: [] };
  return {
    entry: withOpen(entry, { unreadable: refusal }),
    changes: entry.open?.unreadable
      ? []
      : [{ kind: "unresolved", reason: refusal.reason }],
  };
}
