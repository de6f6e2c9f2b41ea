import { assertEquals } from "@std/assert";
import { shipped } from "../mod.ts";
import { test } from "../testing/harness.ts";

test("shipped needs no earlier check, and names each release", async ({ world, options, files }) => {
  const old = world.open("a/b", "Old").merge();
  world.wait(8);
  old.comment("zed", "Touched since");
  const merged = world.open("c/d", "Merged").merge();
  merged.repository.release("v1");
  world.open("c/d", "Rejected").close();
  world.open("a/b", "[x](y) <b> @mia *hi* #1").close("bors", world.oid());
  const { pulls, markdown } = await shipped({ ...options, markdown: true });
  assertEquals(pulls.map(({ key, kind, tag }) => [key, kind, tag]), [[
    "a/b#2",
    "landed",
    undefined,
  ], ["c/d#1", "merged", "v1"]]);
  assertEquals(markdown?.split("\n\n"), [
    "### a/b",
    String
      .raw`- [\[x\](y) \<b\> \@mia \*hi\* \#1](https://github.com/a/b/pull/2)`,
    "### c/d",
    "- [Merged](https://github.com/c/d/pull/1), released in `v1`",
  ]);
  assertEquals([
    (await shipped({ ...options, since: "2w" })).pulls.length,
    files(),
  ], [3, {}]);
});

test("shipped says what was reverted, with or without a release", async ({ world, options }) => {
  const released = world.open("a/b", "Early").merge();
  released.repository.release("v1");
  released.revert().merge();
  world.open("c/d", "Late").merge().revert().merge();
  const { markdown } = await shipped({ ...options, markdown: true });
  assertEquals(markdown?.match(/(?<=\)), .*/g), [
    ", released in `v1`, reverted in `a/b#2`",
    ", reverted in `c/d#2`",
  ]);
});

test("a revert that cannot be looked for is a notice", async ({ world, options, github }) => {
  world.open("a/b", "A").merge();
  github.deny = (name) => name === "PullRequest.timelineItems" && "INTERNAL";
  const { pulls, notices } = await shipped(options);
  assertEquals([pulls.length, notices], [1, [
    "Cannot read a/b#1 (it may have been reverted).",
  ]]);
});
