// The reasons for a turn, one row each. `turn.ts` applies them in this order.
//
// A check reads from GitHub only the facts that a row looks at, so a test puts
// its cheap conditions first and names each fact only where it needs it.
import type { Ask, Facts, Talk } from "../model/reading.ts";
import type { AskCode, Reason, ReasonCode, Turn } from "../model/report.ts";
import type { Policy } from "../model/settings.ts";
import { listSome } from "../model/text.ts";
import { isAfter } from "../model/time.ts";

/** What a row may look at. */
export interface Situation {
  facts: Facts;
  talk: Talk;
  policy: Policy;
  draft: boolean;
}

/** What a test may add to a reason, or say in place of the row's words. */
export type Finding = Partial<Omit<Reason, "code">>;

export interface Row {
  code: ReasonCode;
  turn: Turn;
  /** Tested only while no earlier row of this turn has matched. */
  otherwise?: boolean;
  /** Whether it holds, or what it finds: one reason for each finding. */
  test(it: Situation): boolean | null | undefined | Finding | Finding[];
  /** Its words, unless a finding has its own. */
  text?: string;
  /** What makes it a new occurrence, unless a finding has its own `id`. */
  per?: "commit" | "spell";
  /** What to do once it is stale. Each turn has a default. */
  advice?(it: Situation): string | undefined;
}

export const REASONS: Row[] = [
  {
    code: "draft",
    turn: "waiting",
    test: (it) => it.draft,
    text: "a draft",
    advice: () => "finish it or close it",
  },

  {
    code: "ci_failed",
    turn: "you",
    test: ({ facts: { ci } }) =>
      ci?.state === "red" && { at: ci.failedAt, checks: ci.failing },
    text: "CI failed",
    per: "commit",
  },
  {
    code: "conflict",
    turn: "you",
    test: ({ facts }) => facts.conflict,
    text: "conflicts with its base",
    per: "spell",
  },
  asked("changes_requested", () => "requested changes"),
  asked("thread", () => "has the last word in a thread"),
  asked(
    "still_unresolved",
    ({ kind }) =>
      `${
        kind === "approval" ? "approved" : "reviewed again"
      } and left threads unresolved`,
  ),
  asked("commented", () => "commented"),
  {
    code: "left_queue",
    turn: "you",
    test(it) {
      const { facts, talk } = it;
      const fall = (facts.hasQueue || isMergeInSight(it)) && !facts.queued &&
        facts.ejection;
      return fall && !isAfter(talk.push.at, fall.at) && fall;
    },
    text: "fell out of the merge queue",
  },
  {
    code: "behind",
    turn: "you",
    test: ({ facts }) =>
      facts.canMerge && !facts.queued && facts.mergeState === "BEHIND",
    text: "behind its base: update the branch",
    per: "commit",
  },
  {
    code: "blocked",
    turn: "you",
    test: ({ facts, talk }) =>
      facts.canMerge && !facts.queued && !talk.answeredThread &&
      (facts.decision === null || facts.decision === "APPROVED") &&
      (facts.ci?.state === "green" || facts.ci?.state === "none") &&
      facts.mergeState === "BLOCKED" && !facts.held,
    text: "blocked by a rule other than CI or review",
    per: "commit",
  },

  {
    code: "ci_running",
    turn: "waiting",
    test: ({ facts }) => facts.ci?.state === "pending",
    text: "CI is running",
  },
  {
    code: "ci_held",
    turn: "waiting",
    test: ({ facts }) => facts.held,
    text: "workflows await a maintainer's approval",
  },
  {
    code: "queued",
    turn: "waiting",
    test: ({ facts }) => facts.queued,
    text: "in the merge queue",
  },
  {
    code: "answered",
    turn: "waiting",
    test: isAnswered,
    text: "you answered the review",
  },
  {
    code: "unreviewed",
    turn: "waiting",
    test: (it) => !isAnswered(it) && lacksReview(it),
    text: "awaiting review",
  },
  {
    code: "behind",
    turn: "waiting",
    test: (it) => isMergeInSight(it) && it.facts.mergeState === "BEHIND",
    text: "behind its base",
  },
  {
    code: "blocked",
    turn: "waiting",
    otherwise: true,
    test: ({ facts }) => facts.mergeState === "BLOCKED",
    text: "blocked by a rule of the repository",
  },

  {
    code: "ci_unknown",
    turn: "unknown",
    test: ({ facts }) => !facts.ci,
    text: "CI could not be read",
  },
  {
    code: "merge_unknown",
    turn: "unknown",
    test: ({ facts }) =>
      facts.mergeState === undefined || facts.conflict === undefined,
    text: "GitHub has not said if it can be merged",
  },

  {
    code: "approved",
    turn: "ready",
    test(it) {
      const by = listSome(it.talk.approvers, 3);
      return isApproved(it) &&
        { text: `approved${by && ` by ${by}`}; ${whoMerges(it)}` };
    },
    advice: mergeAdvice,
  },
  {
    code: "mergeable",
    turn: "ready",
    otherwise: true,
    test: (it) => ({ text: whoMerges(it) }),
    advice: mergeAdvice,
  },
];

/** The row for remarks that wait for the user. Each is its own occurrence. */
function asked(code: AskCode, deed: (ask: Ask) => string): Row {
  return {
    code,
    turn: "you",
    test: ({ talk }) =>
      talk.asks.filter((ask) => ask.code === code).map((ask) => {
        const { id, by, at, url, quote } = ask;
        return { text: `${by} ${deed(ask)}`, id, at, url, quote };
      }),
  };
}

/** Whether GitHub calls it approved, or a maintainer's approval stands. */
export function isApproved(
  { facts, talk }: { facts: Pick<Facts, "decision">; talk: Talk },
): boolean {
  return facts.decision === "APPROVED" || talk.approvers.length > 0;
}

/** Without an approval or write access, no merge state can end the wait. */
function isMergeInSight(it: Situation): boolean {
  return it.facts.canMerge || isApproved(it);
}

function isAnswered({ talk }: Situation): boolean {
  return talk.answeredRequest || talk.answeredThread;
}

function lacksReview(it: Situation): boolean {
  const required = it.facts.decision === "REVIEW_REQUIRED";
  return it.facts.canMerge
    ? required && it.facts.mergeState === "BLOCKED"
    : required || !isApproved(it);
}

function whoMerges({ facts }: Situation): string {
  return `${facts.canMerge ? "you" : "a maintainer"} can merge it`;
}

function mergeAdvice({ facts }: Situation): string | undefined {
  return facts.canMerge ? "merge it" : undefined;
}
