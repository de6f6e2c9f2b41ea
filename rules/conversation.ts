// The rules of the turn that depend on who said what, and when.
import { groupBy, uniqueBy } from "../model/collections.ts";
import type { Conversation, Pull, Remark } from "../model/pull.ts";
import type { Ask, Talk } from "../model/reading.ts";
import type { AskCode, Comment } from "../model/report.ts";
import type { Policy } from "../model/settings.ts";
import { excerpt } from "../model/text.ts";
import { isAfter, latest } from "../model/time.ts";
import { isBareCommand, isBot } from "./bots.ts";
import { EDITION } from "./edition.ts";
import type { Moment } from "./moment.ts";
import { pushesOf } from "./pushes.ts";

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
  before: Talk | undefined,
  moment: Moment,
): Talk {
  const { remarks, reopenedAt, seenAs } = pull.conversation;
  const apps = remarks.filter(({ author }) => author.app).map(({ author }) =>
    author.login
  );
  const byBot = ({ author }: Remark): boolean =>
    isBot(author, moment.policy.bots);
  const { push, anyPush, heads } = pushesOf(pull, before, moment);
  const exchange = exchangeOf(pull.conversation, moment, heads, push.at);

  const threads = unresolvedThreads(exchange);
  const answers = threads.flatMap(({ answeredAt }) => answeredAt ?? []);
  const requests = openRequests(exchange);
  const unanswered = requests.filter((it) => !isRequestAnswered(exchange, it));
  const comments = unansweredComments(exchange, [
    ...moment.policy.bots,
    ...apps,
  ]);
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
    updatedAt: seenAs.updatedAt,
    mark: markOf({ ...pull, ...seenAs }, moment.policy),
    resolved: pull.resolved ?? "",
    asks: uniqueBy(asks, ({ id }) => id),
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

/** What a digest is made from, but for `updatedAt`, threads and reactions. */
export function markOf(
  { commit, lastRemarks, decision }: Pull,
  { bots }: Policy,
): string {
  return [EDITION, commit, lastRemarks, decision, ...bots].join(" ");
}

export function commentOf(remark: Remark): Comment {
  const { id, kind, author, at, body, url } = remark;
  return { id, kind, by: author.login, at, quote: excerpt(body), url };
}

function exchangeOf(
  conversation: Conversation,
  { login, policy: { bots } }: Moment,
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
function openRequests(exchange: Exchange): Remark[] {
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

function ask(code: AskCode, remark: Remark): Ask {
  return { code, ...commentOf(remark) };
}
