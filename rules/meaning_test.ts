import { assertEquals } from "@std/assert";
import { aPull } from "../testing/models.ts";
import { botsIn } from "./bots.ts";
import { type Meaning, meaningOf } from "./meaning.ts";

const isBot = botsIn(aPull(), []);

const BY_A_MAINTAINER: Partial<Record<Meaning, string[]>> = {
  approval: [
    "LGTM once CI passes",
    "LGTM, cc @max",
    "No objections here",
    "RSLGTM",
    "Comments addressed, LGTM",
    "LGTM, this fixes an old crash.",
    "Looks great, can't wait for it!",
    "LGTM, should be safe to backport.",
    "ACK 9e1f0aa\n\nVerified that the new test fails without it.",
    "LGTM, merging once the tests pass, thanks!",
    "LGTM",
    "ACK 9e1f0aa",
    "utACK",
    "Looks good to me, thanks!",
    "LGTM. I tried it on a large project.",
    "LGTM, no further comments",
    "/lgtm",
    "> Please add a test\n\nLGTM",
  ],
  nothing: [
    "Friendly ping @max",
    "CI: https://ci.example/job/1",
    "Concept ACK",
    "Thanks, much appreciated!",
    "Thanks! It should be in the next release.",
    "Thanks! Sorry, I didn't see it sooner.",
    "No action needed from you.",
    "Thanks for explaining, that works for me.",
    "What do you think @max?",
    "I'd like @max to take a look too.",
    "Could a maintainer please have a look?",
    "Can we get this merged please?",
    "/assign @max\nfor approval",
    "The failure on the Windows runner looks unrelated.",
    "I've restarted the CI job.",
    "Thanks, @max and @zed!",
    "Thanks!\n\nOn Tue, 3 Mar 2026 at 9:15, Ada <\nada@example.com> wrote:\n\n> Why not?",
    "Thanks!",
    "Thanks for fixing the broken build 🎉",
    "Nice work",
    "👍",
    "Makes sense",
    "cc @max",
    "@max can you review this?",
    "@max\nPlease look. Is it safe?",
    "What do you think, @max?",
  ],
  merge: [
    "Thanks! @bors r+",
    "Thanks!\nbors merge",
    "@bors r+ rollup",
    "@bors: r=mia,omar p=1",
    "/merge",
    '@pytorchbot merge -f "all of it is fine here"',
  ],
  delegate: ["bors d+", "Please fix the typo.\nbors d=ada", "@bors delegate+"],
  hand_back: ["@rustbot author", "bors r-", "/wait"],
  hand_over: ["@rustbot ready"],
  promise: [
    "Thanks, will look next week",
    "I'll review it tonight.",
    "Will gladly merge once the CI has settled.",
    "Sorry for the delay. Let me check.",
  ],
  request: [
    "Thanks for the PR - please sign the CLA",
    "Thanks for this; needs tests",
    "Can you address the comments from @max?",
    "Please add a test, cc @max",
    "LGTM after a rebase",
    "Looks good. A changelog entry is required before it goes in.",
    "Looks good! All that's left is the docs.",
    "r=me with the commits squashed",
    "I'll merge after a rebase.",
    "@max thanks for the report.\n\nPlease add a test.",
    "@ada why did the lock go?",
    "The failure is unrelated, please rebase",
    "That was a long wait for such a small change, and so I wonder if you\ncould split it",
    "LGTM, but please add a test",
    "Looks good modulo the naming",
    "Thanks! Could you rebase?",
    "Rename this.",
    "I'll merge once you squash",
    "@ada ping",
    "cc @max. Please add a test.",
    "@max fine by me. @ada please rebase",
    "```suggestion\nconst a = 1;\n```",
    "/hold\nPlease add a test",
    "@bors r- this breaks the build, please fix it",
  ],
  concern: [
    "This leaks and will break Windows",
    "I will not merge this as it is",
    "I cannot approve this",
    "No need for this import.",
    "@deprecated should be here",
    "Why this way?",
    "LGTM once CI is fixed",
    "Is that failure unrelated?",
    "The failure is not unrelated",
    "Wait, this breaks Windows",
    "LGTM. Does it work offline?",
    "@max said that it fails",
  ],
  statement: [
    "I think the archive is in here by accident",
    "Ditto",
    "`parseAll`",
  ],
  unknown: [
    "Thanks 请添加测试",
    "Bitte noch einen Test dazu",
    "LGTM, aber ohne Test geht nichts",
    "谢谢，请添加测试",
    "```\npanic: oops\n```",
  ],
  command: [
    "r? @max",
    "bors d=max",
    "@coderabbitai please have another good look at this",
    "ok to test",
    "@bors retry",
    "/retest",
    "!bench",
    "/label kind/bug area/a",
  ],
};

const BY_THE_AUTHOR: Partial<Record<Meaning, string[]>> = {
  promise: [
    "I'll get this fixed tomorrow",
    "will do at the weekend",
    "I'll rework it tonight",
    "Oops, I didn't see that. Will fix.",
    "Sorry, I haven't had time for it yet",
    "@mia Good call. I'll fix it tomorrow.",
  ],
  statement: [
    "No, we will never get null here.",
    "Updated, will check CI",
    "I'll leave it as it is",
    "Fixed that part. I'll do the rest in a follow-up.",
  ],
  hand_over: ["Ready for review"],
  command: ["/retest"],
};

for (
  const [mine, table] of [[false, BY_A_MAINTAINER], [
    true,
    BY_THE_AUTHOR,
  ]] as const
) {
  for (const [expected, remarks] of Object.entries(table)) {
    for (const remark of remarks) {
      Deno.test(`${expected}: ${JSON.stringify(remark)}`, () => {
        assertEquals(
          meaningOf(remark, { author: "ada", mine, isBot }),
          expected,
        );
      });
    }
  }
}
