// The fields that are asked of a pull request, part by part.
// `nodes.ts` has the shape of the answers.
import { unique } from "../model/collections.ts";
import type { Draft } from "./client.ts";

const ACTOR = "{ __typename login }";
const PAGE = "pageInfo { hasNextPage endCursor }";
const REMARK = `id url body createdAt authorAssociation author ${ACTOR}`;
const REACTED = "reactionGroups { viewerHasReacted }";

/** Scalars only, with all that a merge needs. */
export const CORE = `id number url title state createdAt updatedAt isDraft
  author ${ACTOR} headRefName headRefOid baseRefName reviewDecision
  closedAt mergedAt mergedBy ${ACTOR} mergeCommit { oid }
  repository { nameWithOwner isArchived viewerPermission }`;

/** The connections that can run to further pages, given their arguments. */
export const PAGED = {
  comments: (page: string): string =>
    `comments(${page}) { ${PAGE} nodes { ${REMARK} ${REACTED} } }`,
  reviews: (page: string): string =>
    `reviews(${page}) { ${PAGE} nodes { ${REMARK} ${REACTED}
      state submittedAt authorCanPushToRepository commit { oid } } }`,
  threadComments: (page: string): string =>
    `comments(${page}) { ${PAGE} nodes { ${REMARK}
      state publishedAt pullRequestReview { id } } }`,
  threads: (page: string, draft: Draft): string =>
    `reviewThreads(${page}) { ${PAGE} nodes { id isResolved
      ${PAGED.threadComments(`first: ${draft.shrink(50)}`)} } }`,
  resolved: (page: string): string =>
    `resolved: reviewThreads(${page}) { ${PAGE} nodes { isResolved } }`,
  runs: (page: string, draft: Draft): string =>
    rollup(
      `state contexts(${page}) { ${PAGE} nodes {
        ... on StatusContext { context state createdAt }
        ... on CheckRun { name conclusion startedAt completedAt
          checkSuite { app { slug } workflowRun { event workflow { name } } } } } }`,
      draft,
    ),
  suites: (page: string): string =>
    onHead(`checkSuites(${page}) { ${PAGE} nodes { conclusion } }`),
  releases: (page: string): string =>
    `repository { releases(${page},
      orderBy: { field: CREATED_AT, direction: DESC }) { ${PAGE}
      nodes { tagName url isDraft isPrerelease publishedAt } } }`,
  files: (page: string): string =>
    `files(${page}) { ${PAGE} nodes { path changeType } }`,
};

const PARTS: Record<Part, (page: string, draft: Draft) => string> = {
  pulse: () =>
    `lastComment: comments(last: 1) { totalCount nodes { id } }
      lastReview: reviews(last: 1,
        states: [APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED]
      ) { totalCount nodes { id state } }`,
  status: (_, draft) =>
    `mergeable ${rollup("state", draft)}
      ${draft.reduced ? "" : "isInMergeQueue isMergeQueueEnabled"}`,
  runs: PAGED.runs,
  suites: PAGED.suites,
  mergeState: () => "mergeStateStatus",
  queue: (_, { reduced }) =>
    reduced ? "" : `queue: timelineItems(last: 1, itemTypes: [
        ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT
      ]) { nodes { __typename
        ... on RemovedFromMergeQueueEvent { id createdAt actor ${ACTOR} } } }`,
  resolved: PAGED.resolved,
  // A team's fields need a scope that the token may lack, so none is asked.
  talk: (page, draft) =>
    `${PAGED.comments(page)} ${PAGED.reviews(page)}
      ${PAGED.threads(page, draft)}
      reviewRequests(first: 100) {
        nodes { requestedReviewer { ... on User { login } } } }
      events: timelineItems(last: 100,
        itemTypes: [REVIEW_REQUESTED_EVENT, REOPENED_EVENT]) { nodes {
        __typename ... on ReopenedEvent { createdAt }
        ... on ReviewRequestedEvent { createdAt actor ${ACTOR}
          requestedReviewer { ... on User { login } } } } }
      commits(last: 10) { nodes { commit {
        oid committedDate author { name user { login } }
        committer { user { login } } } } }`,
  ending: () =>
    `ending: timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) { nodes {
        ... on ClosedEvent { actor ${ACTOR} closer { ... on Commit { oid } } } } }`,
  // Left out of a retry, so that releases can never fail what they ride with.
  releases: (_, draft) => draft.attempt ? "" : PAGED.releases("first: 10"),
  content: (page) =>
    `body mergeable baseRef { target { oid } } ${PAGED.files(page)}
      closingIssuesReferences(first: 20) {
        nodes { number repository { nameWithOwner } } }
      progress: reviews(last: 50) { nodes { state author ${ACTOR} } }`,
  branch: () =>
    `headRef { target { oid } }
      headRepository { nameWithOwner isArchived defaultBranchRef { name } }`,
  body: () => "body",
};

export function fieldsOf(parts: Part[], draft: Draft): string {
  const page = `first: ${draft.shrink(100)}`;
  const fields = unique(parts).map((part) => PARTS[part](page, draft));
  return [CORE, ...fields].join(" ").replace(/\s+/g, " ");
}

function onHead(fields: string): string {
  return `head: commits(last: 1) { nodes { commit { ${fields} } } }`;
}

/** Older Enterprise Servers have the rollup only on the commit. */
function rollup(fields: string, { reduced }: Draft): string {
  const field = `statusCheckRollup { ${fields} }`;
  return reduced ? onHead(field) : field;
}

// The groups of fields that can be asked of a pull request, and what each costs
// GitHub in ms, by the model in `docs/performance.md`. `queries.ts` has their text.

const COSTS = {
  /** The count and the last of its comments, and of its reviews. */
  pulse: 12,
  /** Mergeability, and GitHub's summary of CI. */
  status: 20,
  /** Each check run. */
  runs: 20,
  /** Whether workflows are held. */
  suites: 16,
  mergeState: 30,
  /** The last merge queue event. */
  queue: 6,
  /** Which threads are resolved. */
  resolved: 6,
  /** The whole conversation. */
  talk: 36,
  /** Who or what closed it. */
  ending: 6,
  /** Its repository's latest releases. */
  releases: 6,
  /** Its body, files, linked issues and review progress. */
  content: 52,
  /** Where its head branch is now. */
  branch: 0,
  body: 0,
};

/** The scalars that are always asked. */
export const CORE_COST = 3;
export const THREAD_COST = 6;

export type Part = keyof typeof COSTS;

/** What to read of one pull request. */
export interface Want {
  id: string;
  parts: Part[];
  /** How many threads it is known to have; reading each one costs. */
  threads?: number;
}

export function costOf(parts: Part[]): number {
  let cost = CORE_COST;
  for (const part of new Set(parts)) cost += COSTS[part];
  return cost;
}

export function costOfWant({ parts, threads = 0 }: Want): number {
  return costOf(parts) + (parts.includes("talk") ? THREAD_COST * threads : 0);
}
