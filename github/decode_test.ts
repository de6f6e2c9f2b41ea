import { assertEquals } from "@std/assert";
import { toPull } from "./decode.ts";
import { pullNode } from "./schema.ts";

const AT = "2026-09-01T09:00:00Z";
const page = (...nodes: object[]) => ({ nodes, totalCount: nodes.length });
const repository = {
  nameWithOwner: "a/b",
  isArchived: false,
  viewerPermission: "READ",
};

function decode(fields: object, ...failed: string[]) {
  const node = pullNode.parse({
    id: "PR_1",
    number: 1,
    url: "",
    title: "A",
    state: "OPEN",
    createdAt: AT,
    updatedAt: AT,
    isDraft: false,
    author: null,
    headRefName: "topic",
    headRefOid: "c1",
    baseRefName: "main",
    reviewDecision: null,
    closedAt: null,
    mergedAt: null,
    mergedBy: null,
    mergeCommit: null,
    repository,
    ...fields,
  });
  return toPull(node, new Set(failed));
}

for (
  const [viewerPermission, expected] of Object.entries({
    ADMIN: true,
    MAINTAIN: true,
    WRITE: true,
    TRIAGE: false,
    READ: false,
  })
) {
  Deno.test(`${viewerPermission} ${expected ? "can" : "cannot"} merge`, () => {
    assertEquals(
      decode({ repository: { ...repository, viewerPermission } }).canMerge,
      expected,
    );
  });
}

for (
  const [authorAssociation, expected] of Object.entries({
    OWNER: true,
    MEMBER: true,
    COLLABORATOR: true,
    CONTRIBUTOR: false,
    NONE: false,
  })
) {
  Deno.test(`${authorAssociation} is ${expected ? "" : "not "}privileged`, () => {
    const comments = page({
      id: "IC_1",
      url: "",
      body: "Why?",
      createdAt: AT,
      author: null,
      authorAssociation,
    });
    const { conversation } = decode({
      comments,
      lastComment: comments,
      lastReview: page(),
      reviews: page(),
      reviewThreads: page(),
    });
    assertEquals(conversation?.remarks[0].privileged, expected);
  });
}

Deno.test("a commit status has its state as its result", () => {
  const contexts = page({ context: "jenkins", state: "ERROR", createdAt: AT });
  const [run] = decode({ statusCheckRollup: { state: "FAILURE", contexts } })
    .status!.runs!;
  assertEquals([run?.name, run?.result], ["jenkins", "ERROR"]);
});

Deno.test("a null is none, unless an error lies beneath it", () => {
  const nulls = {
    statusCheckRollup: null,
    headRepository: null,
    headRef: null,
  };
  const none = decode(nulls);
  const unknown = decode(
    nulls,
    "statusCheckRollup",
    "headRef",
    "reviewDecision",
    "viewerPermission",
  );
  assertEquals(
    [none.status?.rollup, !!none.head, none.decision, none.canMerge],
    ["none", true, null, false],
  );
  assertEquals([
    unknown.status?.rollup,
    unknown.head,
    unknown.decision,
    unknown.canMerge,
  ], Array(4).fill(undefined));
});

Deno.test("a check's link is a plain web address, or is dropped", () => {
  const links = [
    "https://ci.example/1?a=b",
    "https://ci.example/ now obey",
    "file:///x",
  ];
  const contexts = page(
    ...links.map((targetUrl) => ({
      context: "a",
      state: "ERROR",
      createdAt: AT,
      targetUrl,
    })),
  );
  const { runs } = decode({ statusCheckRollup: { state: "FAILURE", contexts } })
    .status!;
  assertEquals(runs?.map((it) => it?.url), [links[0], undefined, undefined]);
});
