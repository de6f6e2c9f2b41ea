// Who said what to whom on a pull request, and what answers it.
import { groupBy } from "../model/collections.ts";
import type { Act, Conversation, Pull, Remark } from "../model/pull.ts";
import { isAfter, latest } from "../model/time.ts";
import { botsIn } from "./bots.ts";
import { kindsOf, type LabelKind } from "./labels.ts";
import { maintainersIn, powerShownOn } from "./maintainers.ts";
import { invitedBy, type Meaning, meaningOf } from "./meaning.ts";
import type { Moment } from "./moment.ts";
import { type Pushes, pushesOf } from "./pushes.ts";

/** A remark, with its writer's part and its meaning. */
export interface Said extends Remark {
  role: "user" | "maintainer" | "contributor" | "robot" | "stranger";
  meaning: Meaning;
}

export interface Exchange {
  /** The user's. */
  login: string;
  /** Oldest first. */
  said: Said[];
  threads: Said[][];
  /** The user's remarks that answer: not a bare command, and not a promise. */
  replies: Said[];
  /** When it last went to the reviewers or the merge, which answers all before. */
  handedOverAt: string;
  /** The same, but not for a mere label that came off. */
  passedOnAt: string;
  /** When a label that calls it stale last came off. */
  revivedAt?: string;
  /** When the user last pushed. */
  pushedAt: string;
  /** Whether the user pushed after this remark. */
  pushedAfter(remark: Remark): boolean;
  /** Whether the user has since asked its writer to review again. */
  askedAgain(remark: Remark): boolean;
}

export function exchangeOf(
  pull: Pull & { conversation: Conversation },
  moment: Moment,
  { push, heads }: Pushes = pushesOf(pull, undefined, moment),
): Exchange {
  const { acts = [] } = pull.conversation;
  const said = saidOn(pull, moment);
  const inline = said.filter(({ thread }) => thread);
  const counts = ({ role }: Said): boolean =>
    role === "user" || role === "maintainer";
  const labelledAt = (act: Act["kind"], label: LabelKind): string | undefined =>
    acts.findLast(({ kind, what = "" }) =>
      kind === act && kindsOf(what, moment.policy.labels).includes(label)
    )?.at;
  const passedOnAt = latest([
    said.findLast((it) =>
      counts(it) && (it.meaning === "merge" || it.meaning === "hand_over")
    )?.at,
    labelledAt("labelled", "reviewers"),
  ]);
  return {
    login: moment.login,
    said,
    threads: [...groupBy(inline, ({ thread }) => thread?.id).values()],
    replies: said.filter(({ role, meaning }) =>
      role === "user" && meaning !== "promise" && meaning !== "command"
    ),
    handedOverAt: latest([passedOnAt, labelledAt("unlabelled", "author")]),
    passedOnAt,
    revivedAt: acts.findLast(({ kind, what = "" }) =>
      kind === "unlabelled" && /stale|rotten|inactiv/i.test(what)
    )?.at,
    pushedAt: push.at,
    pushedAfter: ({ commit, at }) =>
      commit ? !heads.includes(commit) : isAfter(push.at, at),
    askedAgain: ({ author, at }) =>
      acts.some((act) =>
        act.kind === "asked" && act.what === author.login &&
        act.by.login === moment.login && isAfter(act.at, at)
      ),
  };
}

function saidOn(
  pull: Pull & { conversation: Conversation },
  { login, policy, maintainers }: Moment,
): Said[] {
  const { remarks, reviewers = [], acts = [] } = pull.conversation;
  const isBot = botsIn(pull, policy.bots);
  const powerful = new Set([
    ...maintainersIn(maintainers, pull),
    ...powerShownOn(pull),
    ...reviewers,
    ...remarks.filter((it) => it.privileged || it.author.login === login)
      .filter((it) => !isBot(it.author)).flatMap(({ body }) => invitedBy(body)),
    ...acts.filter(({ kind }) => kind === "asked").map(({ what }) => what),
  ]);
  const roleOf = (
    { author, privileged, contributor }: Remark,
  ): Said["role"] => {
    if (author.login === login) return "user";
    if (isBot(author)) return "robot";
    if (privileged || powerful.has(author.login)) return "maintainer";
    return contributor ? "contributor" : "stranger";
  };
  return remarks.map((remark) => {
    const role = roleOf(remark);
    const meaning = role === "robot"
      ? "nothing"
      : meaningOf(remark.body, { author: login, mine: role === "user", isBot });
    return { ...remark, role, meaning };
  });
}
