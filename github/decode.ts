// From GitHub's nodes to the model. Null with an error beneath it becomes
// "unknown", never "none".
import { defined } from "../model/collections.ts";
import type {
  Actor,
  Conversation,
  Outcome,
  Pull,
  Remark,
  Run,
  Status,
} from "../model/pull.ts";
import { compareTimes, latest } from "../model/time.ts";
import { ciStateOf } from "../rules/ci.ts";
import {
  type ActorNode,
  headOf,
  nodesOf,
  type PullNode,
  type RemarkNode,
  rollupOf,
  type RunNode,
} from "./schema.ts";

const WRITERS = ["ADMIN", "MAINTAIN", "WRITE"];
const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];
/** A rename has no old path to look for, so it counts as an addition. */
const NEW_PATH = ["ADDED", "COPIED", "RENAMED"];
const REVIEW_KINDS: Record<string, Remark["kind"]> = {
  APPROVED: "approval",
  CHANGES_REQUESTED: "change_request",
  DISMISSED: "dismissed",
};

/** `failed` has the names of all fields on the paths of errors beneath it. */
export function toPull(node: PullNode, failed: Set<unknown>): Pull {
  const { nameWithOwner, isArchived, viewerPermission } = node.repository;
  const lastRemarks = lastRemarksOf(node);
  const threads = node.reviewThreads ?? node.resolved;
  const checksHidden = failed.has("statusCheckRollup") ||
    failed.has("checkSuites");
  return defined({
    id: node.id,
    key: `${nameWithOwner}#${node.number}`,
    url: node.url,
    title: node.title,
    author: toActor(node.author).login,
    state: node.state,
    createdAt: node.createdAt,
    updatedAt: node.updatedAt,
    closedAt: node.state === "OPEN" ? undefined : closedAtOf(node),
    branch: node.headRefName,
    commit: node.headRefOid,
    base: node.baseRefName,
    draft: node.isDraft,
    frozen: isArchived,
    canMerge: failed.has("viewerPermission")
      ? undefined
      : WRITERS.includes(viewerPermission ?? ""),
    decision: failed.has("reviewDecision") ? undefined : node.reviewDecision,
    outcome: toOutcome(node),
    lastRemarks,
    resolved: threads?.nodes.map((it) => Number(it?.isResolved)).join(""),
    status: toStatus(node, failed),
    conversation: lastRemarks ? toConversation(node, lastRemarks) : undefined,
    ...toContent(node, failed),
    gaps: checksHidden ? ["checks"] : undefined,
  });
}

function toContent(node: PullNode, failed: Set<unknown>): Partial<Pull> {
  const { files: page, closingIssuesReferences: issues, headRepository: repo } =
    node;
  const files = page && !page.nodes.includes(null) ? nodesOf(page) : undefined;
  const headKnown = repo !== undefined && !failed.has("headRepository") &&
    !failed.has("headRef");
  return {
    body: node.body,
    issues: issues && !failed.has("closingIssuesReferences")
      ? nodesOf(issues).map((it) =>
        `${it.repository.nameWithOwner}#${it.number}`
      )
      : undefined,
    files: files?.map(({ path }) => path),
    modified: files?.filter((it) => !NEW_PATH.includes(it.changeType)).map((
      { path },
    ) => path),
    baseTip: node.baseRef?.target?.oid,
    head: headKnown
      ? {
        repo: repo
          ? {
            name: repo.nameWithOwner,
            defaultBranch: repo.defaultBranchRef?.name,
            frozen: repo.isArchived,
          }
          : undefined,
        tip: node.headRef?.target?.oid,
      }
      : undefined,
  };
}

function toActor(actor: ActorNode | undefined): Actor {
  return { login: actor?.login ?? "ghost", app: actor?.__typename === "Bot" };
}

function closedAtOf(node: PullNode): string {
  return node.mergedAt ?? node.closedAt ?? node.updatedAt;
}

function lastRemarksOf(
  { lastComment, lastReview }: PullNode,
): string | undefined {
  if (!lastComment || !lastReview) return undefined;
  return [lastComment, lastReview].flatMap((
    { totalCount, nodes: [last] },
  ) => [totalCount, last?.id, last?.state]).join(",");
}

function toOutcome(node: PullNode): Outcome | undefined {
  const at = closedAtOf(node);
  if (node.state === "MERGED") {
    const [by, commit] = [node.mergedBy?.login, node.mergeCommit?.oid];
    return defined<Outcome>({ kind: "merged", at, by, commit });
  }
  if (node.state === "OPEN" || !node.ending) return undefined;
  const [event] = nodesOf(node.ending);
  const [by, commit] = [event?.actor?.login, event?.closer?.oid];
  const kind = commit ? "landed" : "closed";
  return defined<Outcome>({ kind, at, by, commit });
}

/** It has a key for just what was asked, so a later answer can be laid over it. */
function toStatus(node: PullNode, failed: Set<unknown>): Status | undefined {
  const { mergeable, mergeStateStatus: state, queue } = node;
  const suites = headOf(node)?.checkSuites;
  const rollup = rollupOf(node);
  const status: Status = {};
  if (rollup !== undefined) {
    const unreadable = failed.has("statusCheckRollup") || failed.has("head");
    status.rollup = rollup
      ? ciStateOf(rollup.state)
      : unreadable
      ? undefined
      : "none";
    status.runs = rollup?.contexts?.nodes.map((run) => run && toRun(run));
    status.hasQueue = node.isMergeQueueEnabled || undefined;
    status.queued = node.isInMergeQueue || undefined;
  }
  if (suites) {
    status.held = suites.nodes.some((it) =>
      it?.conclusion === "ACTION_REQUIRED"
    );
  }
  if (mergeable) {
    status.conflict = mergeable === "UNKNOWN"
      ? undefined
      : mergeable === "CONFLICTING";
  }
  if (state) status.mergeState = state === "UNKNOWN" ? undefined : state;
  if (state === "DIRTY") status.conflict = true;
  if (queue) status.ejection = toEjection(node);
  return Object.keys(status).length ? status : undefined;
}

function toRun(run: RunNode): Run {
  if ("context" in run) {
    const { context: name, state: result, createdAt: startedAt } = run;
    return { name, source: "status", result, startedAt };
  }
  const { app, workflowRun } = run.checkSuite;
  return {
    name: run.name,
    source: [app?.slug, workflowRun?.workflow.name, workflowRun?.event].join(),
    result: run.conclusion ?? undefined,
    startedAt: run.startedAt ?? undefined,
    endedAt: run.completedAt ?? undefined,
  };
}

function toEjection({ queue, author }: PullNode): Status["ejection"] {
  const { id, createdAt: at, actor } = nodesOf(queue)[0] ?? {};
  return id && at && actor?.login !== author?.login ? { id, at } : null;
}

/** Absent unless every remark is readable: a gap could hide an answer. */
function toConversation(
  node: PullNode,
  lastRemarks: string,
): Conversation | undefined {
  const { comments, reviews, reviewThreads } = node;
  if (!comments || !reviews || !reviewThreads) return undefined;
  const threads = nodesOf(reviewThreads);
  const pages = [comments, reviews, reviewThreads]
    .concat(threads.map((thread) => thread.comments));
  if (pages.some((page) => page.nodes.includes(null))) return undefined;

  const sent = (remark: RemarkNode): boolean => remark.state !== "PENDING";
  const reviewById = new Map(nodesOf(reviews).map((it) => [it.id, it]));
  const inline = threads.flatMap(({ id, isResolved, comments }) =>
    nodesOf(comments).filter(sent).map((comment): Remark => {
      const review = comment.pullRequestReview?.id;
      return {
        ...toRemark("inline", comment, reviewById.get(review ?? "")),
        thread: { id, resolved: isResolved, review },
      };
    })
  );
  const events = nodesOf(node.events);
  return {
    seenAs: { updatedAt: node.updatedAt, commit: node.headRefOid, lastRemarks },
    remarks: [
      ...nodesOf(comments).map((comment) => toRemark("comment", comment)),
      ...nodesOf(reviews).filter(sent)
        .filter((review) => review.state !== "COMMENTED" || review.body.trim())
        .map((it) => toRemark(REVIEW_KINDS[it.state ?? ""] ?? "review", it)),
      ...inline,
    ].sort((a, b) => compareTimes(a.at, b.at)),
    requests: [
      ...nodesOf(node.reviewRequests)
        .map((it) => ({ reviewer: it.requestedReviewer?.login ?? "" })),
      ...events.map((it) => ({
        reviewer: it.requestedReviewer?.login ?? "",
        by: toActor(it.actor),
        at: it.createdAt,
      })),
    ].filter(({ reviewer }) => reviewer),
    commits: nodesOf(node.commits).map(({ commit }) => {
      const login = commit.author?.user?.login ?? commit.author?.name ?? "";
      const author = { login, app: login.endsWith("[bot]") };
      // GitHub itself commits, as web-flow, what is done in the browser.
      const committer = commit.committer?.user?.login;
      const pusher = committer && committer !== "web-flow"
        ? committer
        : commit.author?.user?.login;
      const own = !pusher || pusher === node.author?.login;
      return { id: commit.oid, at: commit.committedDate, author, own };
    }),
    reopenedAt: events.findLast((it) => it.__typename === "ReopenedEvent")
      ?.createdAt,
  };
}

/** An inline comment counts from the submission of its review. */
function toRemark(
  kind: Remark["kind"],
  node: RemarkNode,
  review: RemarkNode = node,
): Remark {
  return {
    id: node.id,
    kind,
    author: toActor(node.author),
    privileged: INSIDERS.includes(node.authorAssociation) ||
      review.authorCanPushToRepository === true,
    at: review.submittedAt && review === node ? review.submittedAt : latest([
      node.createdAt,
      node.publishedAt ?? undefined,
      review.submittedAt ?? undefined,
    ]),
    body: node.body,
    url: node.url,
    reacted: node.reactionGroups?.some((group) => group.viewerHasReacted),
    commit: node.commit?.oid,
  };
}
