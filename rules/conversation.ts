// The rules of the turn that depend on who said what, and when.
import { groupBy } from "../model/collections.ts";
import type { Conversation, Pull, Remark } from "../model/pull.ts";
import type { Comment, Reason } from "../model/report.ts";
import type { Entry, Talk } from "../model/snapshot.ts";
import { excerpt } from "../model/text.ts";
import { isAfter, latest } from "../model/time.ts";
import { isBareCommand, isBot } from "./bots.ts";
import { pushesOf, type Viewpoint } from "./pushes.ts";

/** The words of the user and the maintainers, and what answers them. */
interface Exchange {
  /** Oldest first. */
  remarks: Remark[];
  threads: Remark[][];
  isMine(remark: Remark): boolean;
  /** When its writer was asked to review again, if after this remark. */
  askedAgainAt(remark: Remark): string | undefined;
  /** Whether the user commented, pushed or asked again after this remark. */
  isAnswered(remark: Remark): boolean;
}

/** What a conversation means for the turn. */
export function digest(
  pull: Pull & { conversation: Conversation },
  before: Entry | undefined,
  viewpoint: Viewpoint,
): Talk {
  const { remarks, reopenedAt, seenAs } = pull.conversation;
  const apps = remarks.filter(({ author }) => author.app).map(({ author }) =>
    author.login
  );
  const byBot = ({ author }: Remark): boolean => isBot(author, viewpoint.bots);
  const { push, anyPush, heads } = pushesOf(pull, before, viewpoint);
  const exchange = exchangeOf(pull.conversation, viewpoint, heads, push.at);

  const threads = unresolvedThreads(exchange);
  const answers = threads.flatMap(({ answeredAt }) => answeredAt ?? []);
  const requests = standingRequests(exchange);
  const unanswered = requests.filter((it) => !isRequestAnswered(exchange, it));
  const comments = unansweredComments(exchange, [...viewpoint.bots, ...apps]);
  const asks = [
    ...unanswered.map((it) => ask("changes_requested", it)),
    ...threads.filter((it) => !it.answeredAt)
      .map(({ word }) => ask("thread", word)),
    ...reviewsAfterAnswer(exchange, answers)
      .filter((it) => !unanswered.includes(it))
      .map((it) => ask("still_unresolved", it)),
    ...comments.filter((it) => !it.reacted).map((it) => ask("commented", it)),
  ];
  const botRemark = remarks.findLast((it) => byBot(it) && it.body.trim());
  return {
    mark: markOf({ ...pull, ...seenAs }, viewpoint.bots),
    resolved: pull.resolved ?? "",
    asks: [...groupBy(asks, (it) => it.id).values()].map(([first]) => first),
    answeredRequest: unanswered.length < requests.length,
    answeredThread: answers.length > 0,
    approvers: [...verdicts(exchange)]
      .filter(([, reviews]) => reviews.at(-1)?.kind === "approval")
      .map(([login]) => login),
    volatile: asks.length + comments.length > 0,
    push,
    anyPush,
    activeAt: latest([
      pull.createdAt,
      reopenedAt,
      anyPush.at,
      remarks.findLast((it) => !byBot(it))?.at,
    ]),
    botComment: botRemark && commentOf(botRemark),
  };
}

/** While this is unchanged, so is the digest, but for threads and reactions. */
export function markOf(
  pull: Pick<Pull, "updatedAt" | "commit" | "words" | "decision">,
  bots: string[],
): string {
  return [pull.updatedAt, pull.commit, pull.words, pull.decision, ...bots].join(
    " ",
  );
}

export function commentOf(remark: Remark): Comment {
  const { id, kind, author, at, body, url } = remark;
  return { id, kind, by: author.login, at, quote: excerpt(body), url };
}

function exchangeOf(
  conversation: Conversation,
  { login, bots }: Viewpoint,
  heads: string[],
  pushedAt: string,
): Exchange {
  const isMine = (remark: Remark): boolean => remark.author.login === login;
  const maintainers = new Set([
    ...conversation.requests.map((request) => request.reviewer),
    ...conversation.remarks.filter((remark) => remark.privileged)
      .map((remark) => remark.author.login),
  ]);
  const remarks = conversation.remarks.filter((remark) =>
    isMine(remark) ||
    (maintainers.has(remark.author.login) && !isBot(remark.author, bots))
  );
  const beforeMyLast = new Set(
    remarks.slice(0, remarks.findLastIndex(isMine) + 1),
  );
  const askedAgainAt = ({ author, at }: Remark): string | undefined =>
    conversation.requests.find(({ reviewer, by, at: askedAt }) =>
      reviewer === author.login && isAfter(askedAt, at) &&
      !(by && (by.login === reviewer || isBot(by, bots)))
    )?.at;
  const pushedAfter = ({ commit, at }: Remark): boolean =>
    commit ? !heads.includes(commit) : isAfter(pushedAt, at);
  const inline = remarks.filter((remark) => remark.thread);
  return {
    remarks,
    threads: [...groupBy(inline, (remark) => remark.thread?.id).values()],
    isMine,
    askedAgainAt,
    isAnswered: (remark) =>
      beforeMyLast.has(remark) || pushedAfter(remark) ||
      askedAgainAt(remark) !== undefined,
  };
}

/** For each unresolved thread: a maintainer's last word, and its answer. */
function unresolvedThreads(
  { threads, isMine, askedAgainAt }: Exchange,
): { word: Remark; answeredAt?: string }[] {
  return threads.flatMap((thread) => {
    const index = thread.findLastIndex((remark) => !isMine(remark));
    const word = thread[index];
    if (!word || word.thread?.resolved) return [];
    return { word, answeredAt: thread[index + 1]?.at ?? askedAgainAt(word) };
  });
}

/** Each maintainer's reviews that took a side, oldest first. */
function verdicts({ remarks, isMine }: Exchange): Map<string, Remark[]> {
  const sided = ["approval", "change_request", "dismissed"];
  return groupBy(
    remarks.filter((remark) => !isMine(remark) && sided.includes(remark.kind)),
    (remark) => remark.author.login,
  );
}

/** Change requests that no dismissal or approval has ended. */
function standingRequests(exchange: Exchange): Remark[] {
  return [...verdicts(exchange).values()].flatMap((reviews) =>
    reviews.slice(
      reviews.findLastIndex((it) => it.kind !== "change_request") + 1,
    )
  );
}

function isRequestAnswered(exchange: Exchange, request: Remark): boolean {
  const isPart = (remark: Remark): boolean =>
    remark.thread?.review === request.id;
  const threads = exchange.threads.filter((thread) => thread.some(isPart));
  if (!threads.length) return exchange.isAnswered(request);
  return exchange.askedAgainAt(request) !== undefined ||
    threads.every((thread) =>
      thread[0].thread?.resolved ||
      thread.findLastIndex(exchange.isMine) > thread.findLastIndex(isPart)
    );
}

/** Reviews that came after an answer and still left its thread unresolved. */
function reviewsAfterAnswer(exchange: Exchange, answers: string[]): Remark[] {
  const reviews = ["approval", "change_request", "review"];
  return exchange.remarks.filter((remark) =>
    reviews.includes(remark.kind) && !exchange.isAnswered(remark) &&
    answers.some((answeredAt) => isAfter(remark.at, answeredAt))
  );
}

/** Maintainers' comments that nothing but a reaction may have answered. */
function unansweredComments(exchange: Exchange, bots: string[]): Remark[] {
  const { remarks, isAnswered } = exchange;
  const approval = remarks.findLastIndex((it) => it.kind === "approval");
  return remarks.slice(approval + 1).filter((remark) =>
    (remark.kind === "comment" || remark.kind === "review") &&
    !isAnswered(remark) && !isBareCommand(remark.body, bots)
  );
}

const DEEDS = {
  changes_requested: "requested changes",
  thread: "has the last word in a thread",
  still_unresolved: "reviewed again and left threads unresolved",
  commented: "commented",
};

function ask(code: keyof typeof DEEDS, remark: Remark): Reason {
  const { id, by, at, quote, url } = commentOf(remark);
  const deed = remark.kind === "approval"
    ? "approved and left threads unresolved"
    : DEEDS[code];
  return { code, text: `${by} ${deed}`, id, at, url, quote };
}
