import { assertEquals } from "@std/assert";
import type { FakePull } from "../testing/fake_pull.ts";
import { test } from "../testing/harness.ts";

type Act = (pull: FakePull) => unknown;

const set = (fields: Partial<FakePull>): Act => (it) =>
  Object.assign(it, fields);
const owner: Act = (it) => {
  it.repository.viewerPermission = "WRITE";
  it.reviewDecision = null;
  it.mergeStateStatus = "CLEAN";
};
const approve: Act = (it) => it.approve();
const red: Act = (it) => it.ci({ lint: "FAILURE", test: "SUCCESS" });
const push: Act = (it) => it.push();
const says = (by: string, body = "Why this way?"): Act => (it) =>
  it.comment(by, body);
const requests = (...threads: string[]): Act => (it) => {
  it.reviewDecision = "CHANGES_REQUESTED";
  it.review("mia", "CHANGES_REQUESTED", "Please fix", threads);
};
const reviews =
  (by: string, state: string, body = "", ...threads: string[]): Act => (it) =>
    it.review(by, state, body, threads);
const nit = reviews("mia", "COMMENTED", "", "Nit");
const reply = (thread: number, by = "ada", state?: string): Act => (it) =>
  it.reply(thread, by, "Done", state);
const resolve = (thread: number, to = true): Act => (it) =>
  it.reviewThreads[thread].isResolved = to;
const ask = (reviewer: string, by?: string): Act => (it) =>
  it.requestReview(reviewer, by);
const react = (viewerHasReacted: boolean): Act => (it) =>
  it.comments[0].reactionGroups = [{ viewerHasReacted }];
const eject = (by: string): Act => (it) => {
  it.event("AddedToMergeQueue", "mia");
  it.event("RemovedFromMergeQueue", by);
};
const [blocked, behind] = ["BLOCKED", "BEHIND"]
  .map((mergeStateStatus) => set({ mergeStateStatus }));

const CASES: [string, Act[], string][] = [
  ["green and unreviewed", [], "waiting unreviewed"],
  ["CI failed", [red], "you ci_failed"],
  ["CI failed beside a running check", [
    (it) => it.ci({ a: "FAILURE", b: null }),
  ], "you ci_failed"],
  ["a failed run was superseded", [
    approve,
    red,
    (it) => it.rerun({ lint: "SUCCESS" }),
  ], "ready approved"],
  ["a failed run is queued again", [
    approve,
    red,
    (it) => it.rerun({ lint: null }),
  ], "waiting ci_running"],
  ["a conflict", [approve, set({ mergeable: "CONFLICTING" })], "you conflict"],
  ["a maintainer's thread", [nit], "you thread"],
  ["a resolved thread", [nit, resolve(0)], "waiting unreviewed"],
  [
    "a thread that was unresolved again",
    [nit, resolve(0), resolve(0, false)],
    "you thread",
  ],
  ["an answered thread", [nit, reply(0)], "waiting answered"],
  ["a push does not answer a thread", [nit, push], "you thread"],
  [
    "the maintainer answered back",
    [nit, reply(0), reply(0, "mia")],
    "you thread",
  ],
  ["an outsider or a bot has the last word", [
    nit,
    reply(0),
    reply(0, "zed"),
    reply(0, "ci[bot]"),
  ], "waiting answered"],
  ["an unsubmitted reply", [nit, reply(0, "ada", "PENDING")], "you thread"],
  ["the user's own annotation", [
    approve,
    reviews("ada", "COMMENTED", "", "Note"),
  ], "ready approved"],
  ["a change request", [requests()], "you changes_requested"],
  ["a summary answered by a push", [requests(), push], "waiting answered"],
  ["a summary answered by an old commit", [
    requests(),
    (it) => it.push({ date: "2020-01-01T00:00:00Z" }),
  ], "waiting answered"],
  [
    "a summary answered by a comment",
    [requests(), says("ada")],
    "waiting answered",
  ],
  ["a maintainer's push answers nothing", [
    requests(),
    says("mia"),
    (it) => it.push({ by: "mia" }),
  ], "you changes_requested commented"],
  ["two apps' checks of one name", [approve, (it) => {
    it.ci({ build: "FAILURE" }).rerun({ build: "SUCCESS" });
    it.runs.forEach((run, i) => run.checkSuite = { app: { slug: `app${i}` } });
  }], "you ci_failed"],
  ["a dismissal that leaves updatedAt alone", [
    requests(),
    (it) => it.approve("omar"),
    (it) => it.reviews[0].state = "DISMISSED",
  ], "ready approved"],
  ["longer commands", [
    says("rabbit[bot]"),
    ...[
      "@rabbit review",
      "@bors: r=mia,omar p=1 rollup=never squash",
      "/label kind/bug area/a area/b sig/c",
    ].map((body) => says("mia", body)),
  ], "waiting unreviewed"],
  ["a bot's push answers nothing", [
    requests(),
    (it) => it.push({ by: "fixer[bot]" }),
  ], "you changes_requested"],
  [
    "one of two threads answered",
    [requests("A", "B"), reply(0), push],
    "you changes_requested thread",
  ],
  ["each thread answered or resolved", [
    requests("A", "B"),
    reply(0),
    resolve(1),
  ], "waiting answered"],
  ["a dismissed request", [requests(), (it) => {
    it.reviews[0].state = "DISMISSED";
    it.reviewDecision = "REVIEW_REQUIRED";
  }], "waiting unreviewed"],
  ["the same reviewer approves", [requests(), approve], "ready approved"],
  [
    "another reviewer approves",
    [requests(), reviews("omar", "APPROVED")],
    "you changes_requested",
  ],
  [
    "asking again answers everything",
    [requests("A"), says("mia"), ask("mia")],
    "waiting answered",
  ],
  [
    "asking somebody else answers nothing",
    [requests(), ask("omar")],
    "you changes_requested",
  ],
  [
    "a reviewer who asks herself",
    [says("mia"), ask("mia", "mia")],
    "you commented",
  ],
  [
    "approved with a thread left",
    [nit, reply(0), approve],
    "you still_unresolved",
  ],
  ["reviewed with a thread left", [
    nit,
    reply(0),
    reviews("omar", "COMMENTED", "Hm"),
  ], "you still_unresolved"],
  [
    "approved and then resolved",
    [nit, reply(0), approve, resolve(0)],
    "ready approved",
  ],
  ["a maintainer's comment", [says("mia")], "you commented"],
  [
    "a comment-only review",
    [reviews("mia", "COMMENTED", "Hm")],
    "you commented",
  ],
  ["an empty review", [reviews("mia", "COMMENTED")], "waiting unreviewed"],
  [
    "a comment answered by a comment",
    [says("mia"), says("ada")],
    "waiting unreviewed",
  ],
  ["a comment answered by a push", [says("mia"), push], "waiting unreviewed"],
  [
    "a comment answered by a reaction",
    [says("mia"), react(true)],
    "waiting unreviewed",
  ],
  [
    "a reaction that was taken back",
    [says("mia"), react(true), react(false)],
    "you commented",
  ],
  ["a comment before an approval", [says("omar"), approve], "ready approved"],
  ["a comment after an approval", [approve, says("omar")], "you commented"],
  ["bare commands", [
    says("mia", "/lgtm\r\n/assign @omar"),
    says("omar", "@bors r+"),
  ], "waiting unreviewed"],
  [
    "a command with words",
    [says("mia", "/hold\nPlease add a test")],
    "you commented",
  ],
  ["prose that starts with a bot's name", [
    says("mia", "@bors r- this breaks the build, please fix it"),
  ], "you commented"],
  ["a maintainer's rebase answers nothing", [
    requests(),
    (it) => it.push({ committer: "omar" }),
  ], "you changes_requested"],
  ["a mention is no command", [says("mia", "@ada ping")], "you commented"],
  ["an outsider's words", [
    says("zed"),
    reviews("zed", "CHANGES_REQUESTED", "No", "A"),
  ], "waiting unreviewed"],
  ["an outsider's approval", [
    set({ reviewDecision: null, mergeStateStatus: "CLEAN" }),
    reviews("zed", "APPROVED"),
  ], "waiting unreviewed"],
  ["someone asked to review", [ask("zed"), says("zed")], "you commented"],
  [
    "a person whose name ends in bot",
    [ask("talbot"), says("talbot")],
    "you commented",
  ],
  ["a robot that is a member", [says("k8s-ci-robot")], "waiting unreviewed"],
  [
    "in the merge queue",
    [approve, set({ isInMergeQueue: true })],
    "waiting queued",
  ],
  ["fell out of the queue", [approve, eject("queue[bot]")], "you left_queue"],
  [
    "pushed after falling out",
    [approve, eject("queue[bot]"), push],
    "ready approved",
  ],
  ["left the queue by choice", [approve, eject("ada")], "ready approved"],
  ["can merge", [owner], "ready mergeable"],
  ["can merge, behind", [owner, behind], "you behind"],
  ["can merge, blocked", [owner, blocked], "you blocked"],
  [
    "can merge, blocked, no CI",
    [owner, (it) => it.ci({}), blocked],
    "you blocked",
  ],
  [
    "can merge, blocked by CI",
    [owner, (it) => it.ci({ a: null }), blocked],
    "waiting ci_running",
  ],
  ["can merge, blocked by review", [
    owner,
    set({ reviewDecision: "REVIEW_REQUIRED" }),
    blocked,
  ], "waiting unreviewed"],
  [
    "can merge, blocked by an answered thread",
    [owner, nit, reply(0), blocked],
    "waiting answered",
  ],
  ["cannot merge, behind", [approve, behind], "waiting behind"],
  ["cannot merge, blocked", [approve, blocked], "waiting blocked"],
  ["workflows are held", [approve, set({ held: true })], "waiting ci_held"],
  ["approved where no review is required", [
    set({ reviewDecision: null, mergeStateStatus: "CLEAN" }),
    reviews("mia", "APPROVED"),
  ], "ready approved"],
  ["approved with an unknown merge state", [(it) => {
    it.approve();
    it.mergeStateStatus = "UNKNOWN";
  }], "unknown merge_unknown"],
  ["a red draft", [red, set({ isDraft: true })], "waiting draft"],
  ["a frozen one", [red, (it) => it.repository.isArchived = true], "none"],
];

// A check after each act proves that the cheap probe notices each of them.
for (const [name, acts, expected] of CASES) {
  test(`turn: ${name}`, async ({ world, check, stateDir }) => {
    const pull = world.open("acme/widget", "Add a locale");
    for (const act of acts) {
      await check();
      act(pull);
    }
    for (const snapshotPath of [undefined, `${stateDir}/first.json`]) {
      const [{ turn = "none", reasons }] =
        (await check({ all: true, snapshotPath })).open!;
      assertEquals(
        [turn, ...reasons.map(({ code }) => code)].join(" "),
        expected,
      );
    }
  });
}

/** Each step is an act, and the kinds of delta in the check after it. */
const STORIES: Record<string, [Act, string][]> = {
  "CI fails once for each head commit": [
    [red, "needs_you"],
    [(it) => it.rerun({ lint: "SUCCESS" }), ""],
    [(it) => it.rerun({ lint: "FAILURE" }), ""],
    [(it) => red(it.push()), "needs_you"],
  ],
  "a conflict is one occurrence until it is solved": [
    [set({ mergeable: "CONFLICTING" }), "needs_you"],
    [push, ""],
    [set({ mergeable: "UNKNOWN" }), ""],
    [set({ mergeable: "CONFLICTING" }), ""],
    [set({ mergeable: "MERGEABLE" }), ""],
    [set({ mergeable: "CONFLICTING" }), "needs_you"],
  ],
  "ready comes once for a head commit, and never from an unknown": [
    [approve, "ready comment"],
    [behind, ""],
    [set({ mergeStateStatus: "CLEAN" }), ""],
    [set({ mergeStateStatus: "UNKNOWN" }), ""],
    [push, ""],
    [set({ mergeStateStatus: "CLEAN" }), "ready"],
  ],
  "each remark is its own occurrence": [
    [requests("A"), "needs_you comment"],
    [resolve(0), ""],
    [resolve(0, false), ""],
    [reply(0), ""],
    [reply(0, "mia"), "needs_you comment"],
    [says("zed"), "comment"],
    [says("ci[bot]"), ""],
  ],
  "a draft's turn waits until it leaves draft": [
    [set({ isDraft: true }), ""],
    [red, ""],
    [says("mia"), "comment"],
    [set({ isDraft: false }), "needs_you"],
  ],
  "each fall from the queue is an occurrence": [
    [approve, "ready comment"],
    [eject("queue[bot]"), "needs_you"],
    [eject("queue[bot]"), "needs_you"],
  ],
  "a reopened one carries its turn and brings no second delta": [
    [(it) => it.close(), "closed"],
    [says("mia"), "comment"],
    [(it) => red(it.reopen()), "reopened"],
  ],
};

for (const [name, steps] of Object.entries(STORIES)) {
  test(name, async ({ world, check }) => {
    const pull = world.open("acme/widget", "Add a locale");
    await check();
    for (const [i, [act, expected]] of steps.entries()) {
      act(pull);
      const { deltas } = await check();
      assertEquals(
        deltas.map(({ kind }) => kind).join(" "),
        expected,
        `step ${i}`,
      );
      assertEquals((await check()).deltas, [], `after step ${i}`);
    }
  });
}
