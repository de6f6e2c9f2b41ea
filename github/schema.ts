// The shape of GitHub's answers to `fields.ts`. An aspect that was not asked is
// absent, and other people's one-line texts are cleaned on the way in.
import * as z from "zod";
import { time } from "../model/schema.ts";
import { oneLine } from "../model/text.ts";

export interface Page<T> {
  nodes: (T | null)[];
  pageInfo?: { hasNextPage: boolean; endCursor: string | null };
}

const pageInfo = z.object({
  hasNextPage: z.boolean(),
  endCursor: z.string().nullable(),
});

export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({
    nodes: z.array(node.nullable()),
    pageInfo: pageInfo.optional(),
  });
}

/** The readable nodes of a connection. */
export function nodesOf<T>(page: Page<T> | null | undefined): T[] {
  return page?.nodes.filter((node): node is T => node !== null) ?? [];
}

export const line = z.string().transform(oneLine);
const actor = z.object({ __typename: z.string(), login: line }).nullable();
const reviewer = z.object({ login: line.optional() }).nullish();
const object = z.object({ oid: z.string().optional() }).nullable();
const ref = z.object({ target: object }).nullish();
export const repoName = z.string().regex(/^[\w.-]+\/[\w.-]+$/);

const remark = z.object({
  id: z.string(),
  url: line,
  body: z.string(),
  createdAt: time,
  authorAssociation: z.string(),
  author: actor,
  reactionGroups: z.array(z.object({ viewerHasReacted: z.boolean() }))
    .nullish(),
  state: z.string().optional(),
  submittedAt: time.nullish(),
  publishedAt: time.nullish(),
  authorCanPushToRepository: z.boolean().optional(),
  commit: object.optional(),
  pullRequestReview: z.object({ id: z.string() }).nullish(),
});

export const threadNode = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  comments: pageOf(remark),
});

const run = z.union([
  z.object({ context: line, state: z.string(), createdAt: time }),
  z.object({
    name: line,
    conclusion: z.string().nullable(),
    startedAt: time.nullable(),
    completedAt: time.nullable(),
    checkSuite: z.object({
      app: z.object({ slug: z.string() }).nullable(),
      workflowRun: z.object({
        event: z.string(),
        workflow: z.object({ name: z.string() }),
      }).nullable(),
    }),
  }),
]);

const rollup = z.object({
  state: z.string(),
  contexts: pageOf(run).optional(),
}).nullish();

const tail = z.object({
  totalCount: z.number(),
  nodes: z.array(
    z.object({ id: z.string(), state: z.string().optional() }).nullable(),
  ),
}).nullish();

const event = z.object({
  __typename: z.string(),
  id: z.string().optional(),
  createdAt: time.optional(),
  actor: actor.optional(),
  requestedReviewer: reviewer,
});

/** What `CORE` asks for. */
export const coreNode = z.object({
  id: z.string(),
  number: z.int().min(1).max(999_999_999),
  url: line,
  title: line,
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  createdAt: time,
  updatedAt: time,
  isDraft: z.boolean(),
  author: actor,
  headRefName: z.string(),
  headRefOid: z.string(),
  baseRefName: z.string(),
  reviewDecision: z.string().nullable(),
  closedAt: time.nullable(),
  mergedAt: time.nullable(),
  mergedBy: actor,
  mergeCommit: object,
  repository: z.object({
    nameWithOwner: repoName,
    isArchived: z.boolean(),
    viewerPermission: z.string().nullable(),
  }),
});

export const pullNode = coreNode.extend({
  lastComment: tail,
  lastReview: tail,
  mergeable: z.string().optional(),
  mergeStateStatus: z.string().optional(),
  isInMergeQueue: z.boolean().optional(),
  isMergeQueueEnabled: z.boolean().optional(),
  statusCheckRollup: rollup,
  head: pageOf(z.object({
    commit: z.object({
      statusCheckRollup: rollup,
      checkSuites: pageOf(z.object({ conclusion: z.string().nullable() }))
        .nullish(),
    }),
  })).optional(),
  queue: pageOf(event).optional(),
  resolved: pageOf(z.object({ isResolved: z.boolean() })).optional(),

  comments: pageOf(remark).optional(),
  reviews: pageOf(remark).nullish(),
  reviewThreads: pageOf(threadNode).optional(),
  reviewRequests: pageOf(z.object({ requestedReviewer: reviewer })).nullish(),
  events: pageOf(event).optional(),
  commits: pageOf(z.object({
    commit: z.object({
      oid: z.string(),
      committedDate: time,
      author: z.object({ name: z.string().nullable(), user: reviewer })
        .nullable(),
      committer: z.object({ user: reviewer }).nullable(),
    }),
  })).optional(),
  ending: pageOf(z.object({ actor, closer: object })).optional(),

  body: z.string().optional(),
  baseRef: ref,
  files: pageOf(z.object({ path: z.string(), changeType: z.string() }))
    .nullish(),
  closingIssuesReferences: pageOf(z.object({
    number: z.number(),
    repository: z.object({ nameWithOwner: repoName }),
  })).nullish(),

  headRef: ref,
  headRepository: z.object({
    nameWithOwner: repoName,
    isArchived: z.boolean(),
    defaultBranchRef: z.object({ name: z.string() }).nullable(),
  }).nullish(),
});

export type PullNode = z.infer<typeof pullNode>;
export type RemarkNode = z.infer<typeof remark>;
export type RunNode = z.infer<typeof run>;
export type ActorNode = z.infer<typeof actor>;

export function headOf(
  node: PullNode,
):
  | NonNullable<NonNullable<PullNode["head"]>["nodes"][0]>["commit"]
  | undefined {
  return nodesOf(node.head)[0]?.commit;
}

export function rollupOf(node: PullNode): PullNode["statusCheckRollup"] {
  const { statusCheckRollup = headOf(node)?.statusCheckRollup } = node;
  return statusCheckRollup;
}
