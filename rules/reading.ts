// Brings what was last read of an open pull request up to date.
import { defined } from "../model/collections.ts";
import type { Pull } from "../model/pull.ts";
import type { Facts, Reading, Talk } from "../model/reading.ts";
import type { Policy } from "../model/settings.ts";
import type { Entry } from "../model/snapshot.ts";
import { ciOf } from "./ci.ts";
import { digest, markOf } from "./conversation.ts";
import type { Moment } from "./moment.ts";

/** The reading of this pull request, if enough was read to make one. */
export function readingOf(
  pull: Pull,
  before: Reading | undefined,
  moment: Moment,
): Reading | undefined {
  const { status, conversation } = pull;
  const talk = conversation
    ? digest({ ...pull, conversation }, before?.talk, moment)
    : isTalkCurrent(before?.talk, pull, moment.policy) && before?.talk;
  if (!status || !talk) return undefined;
  return { facts: settleFacts(pull, before?.facts), talk, check: moment.check };
}

/** Whether a stored digest still holds for this pull request and this policy. */
export function isTalkCurrent(
  talk: Talk | undefined,
  pull: Pull,
  policy: Policy,
): boolean {
  return talk?.updatedAt === pull.updatedAt &&
    talk.mark === markOf(pull, policy) && !talk.volatile &&
    talk.resolved === (pull.resolved ?? "");
}

/** Whether its conversation was never read, or it was updated since. */
export function isTalkOutdated(
  entry: Entry | undefined,
  updatedAt: string,
): boolean {
  return entry?.open?.reading?.talk.updatedAt !== updatedAt;
}

/**
 * The facts, with the last known value wherever GitHub gave none. A value is
 * kept only while it can still be true: CI belongs to one commit, and the merge
 * state to one commit, review decision and CI result.
 */
export function settleFacts(pull: Pull, before: Facts | undefined): Facts {
  const { runs: _, ...status } = pull.status ?? {};
  const sameHead = before?.commit === pull.commit ? before : undefined;
  const decision = pull.decision === undefined
    ? before?.decision
    : pull.decision;
  const ci = ciOf(pull.status ?? {}) ?? sameHead?.ci;
  const conflict = status.conflict ?? before?.conflict;
  const sameGate = sameHead && sameHead.decision === decision &&
    sameHead.ci?.state === ci?.state && sameHead.conflict === conflict;
  return defined({
    ...status,
    commit: pull.commit,
    canMerge: pull.canMerge ?? before?.canMerge,
    decision,
    ci,
    conflict,
    held: status.held ?? sameHead?.held,
    mergeState: status.mergeState ??
      (sameGate ? sameHead.mergeState : undefined),
    ejection: status.ejection === undefined
      ? sameHead?.ejection
      : status.ejection,
  });
}
