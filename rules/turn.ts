// Whose turn it is. The first list that matches wins; `talk.ts` supplies the
// reasons that come from the conversation.
import type { Pull, Status } from "../model/pull.ts";
import { type Reason, type Turn, YOU_CAN_MERGE } from "../model/report.ts";
import type { Facts, Talk } from "../model/snapshot.ts";
import { listSome } from "../model/text.ts";
import { isAfter } from "../model/time.ts";

export interface Verdict {
  turn: Turn;
  reasons: Reason[];
}

type Rule = Reason | false | null | undefined;

export function turnOf(facts: Facts, talk: Talk): Verdict {
  const lists: [Turn, Rule[]][] = [
    ["you", reasonsForYou(facts, talk)],
    ["waiting", reasonsToWait(facts, talk)],
    ["unknown", unknowns(facts)],
  ];
  for (const [turn, rules] of lists) {
    const reasons = rules.filter((rule): rule is Reason => Boolean(rule));
    if (reasons.length) return { turn, reasons };
  }
  return { turn: "ready", reasons: [whyReady(facts, talk)] };
}

function reasonsForYou(facts: Facts, talk: Talk): Rule[] {
  const { ci, commit, decision, ejection, mergeState, queued } = facts;
  const mayMerge = facts.canMerge && !queued;
  const ciIsNoObstacle = !facts.held &&
    (ci?.state === "green" || ci?.state === "none");
  const reviewIsNoObstacle = !talk.answeredThread &&
    (decision === null || decision === "APPROVED");
  return [
    ci?.state === "red" && {
      code: "ci_failed",
      text: "CI failed",
      id: `ci_failed:${commit}`,
      at: ci.failedAt,
      checks: ci.failing,
    },
    facts.conflict &&
    { code: "conflict", text: "conflicts with its base", id: "conflict" },
    ...talk.asks,
    ejection && !queued && !isAfter(talk.push.at, ejection.at) &&
    { code: "left_queue", text: "fell out of the merge queue", ...ejection },
    mayMerge && mergeState === "BEHIND" && {
      code: "behind",
      text: "behind its base: update the branch",
      id: `behind:${commit}`,
    },
    mayMerge && mergeState === "BLOCKED" && ciIsNoObstacle &&
    reviewIsNoObstacle && {
      code: "blocked",
      text: "blocked by a rule other than CI or review",
      id: `blocked:${commit}`,
    },
  ];
}

function reasonsToWait(facts: Facts, talk: Talk): Rule[] {
  const { ci, decision, mergeState } = facts;
  const answered = talk.answeredRequest || talk.answeredThread;
  const unreviewed = facts.canMerge
    ? decision === "REVIEW_REQUIRED" && mergeState === "BLOCKED"
    : decision === "REVIEW_REQUIRED" || !isApproved(facts, talk);
  const explained = answered || unreviewed || facts.held ||
    ci?.state === "pending";
  return [
    ci?.state === "pending" && { code: "ci_running", text: "CI is running" },
    facts.held &&
    { code: "ci_held", text: "workflows await a maintainer's approval" },
    facts.queued && { code: "queued", text: "in the merge queue" },
    answered && { code: "answered", text: "you answered the review" },
    unreviewed && !answered && { code: "unreviewed", text: "awaiting review" },
    mergeState === "BEHIND" && { code: "behind", text: "behind its base" },
    mergeState === "BLOCKED" && !explained &&
    { code: "blocked", text: "blocked by a rule of the repository" },
  ];
}

function unknowns({ ci, conflict, mergeState }: Facts): Rule[] {
  return [
    !ci && { code: "ci_unknown", text: "CI could not be read" },
    (conflict === undefined || mergeState === undefined) &&
    { code: "merge_unknown", text: "GitHub has not said if it can be merged" },
  ];
}

function whyReady(facts: Facts, talk: Talk): Reason {
  const by = talk.approvers.length ? ` by ${listSome(talk.approvers, 3)}` : "";
  const who = facts.canMerge ? YOU_CAN_MERGE : "a maintainer can merge it";
  return isApproved(facts, talk)
    ? { code: "approved", text: `approved${by}; ${who}` }
    : { code: "mergeable", text: who };
}

function isApproved(facts: Facts, talk: Talk): boolean {
  return facts.decision === "APPROVED" || talk.approvers.length > 0;
}

/**
 * A reading, with the last known value wherever it has none. A value is kept
 * only while it can still be true: CI belongs to one commit, and the merge
 * state to one commit, review decision and CI result.
 */
export function settleFacts(
  pull: Pull,
  status: Status,
  before: Facts | undefined,
): Facts {
  const sameHead = before?.commit === pull.commit ? before : undefined;
  const decision = pull.decision === undefined
    ? before?.decision
    : pull.decision;
  const ci = status.ci ?? sameHead?.ci;
  const conflict = status.conflict ?? before?.conflict;
  const sameGate = sameHead && sameHead.decision === decision &&
    sameHead.ci?.state === ci?.state && sameHead.conflict === conflict;
  return {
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
  };
}
