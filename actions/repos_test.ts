import { assertEquals } from "@std/assert";
import { repos } from "../mod.ts";
import { personVoice } from "../output/terminal.ts";
import { test } from "../testing/harness.ts";
import { reposAction } from "./repos.ts";

test("each repository gets the first tier that fits, in an aligned table", async ({ world, options }) => {
  world.open("a/idle", "Quiet");
  world.open("a/idle", "Rejected").close();
  const core = Array.from({ length: 10 }, () => world.open("a/core", "A"));
  const landed = world.open("a/active", "A");
  for (const pull of core) {
    world.wait(2);
    pull.merge();
  }
  landed.close("bors", "c0ffee");
  world.open("a/declining", "A").close();
  world.open("a/untried", "A");
  assertEquals(reposAction.view(await repos(options), personVoice()).block, [
    "REPOSITORY   OPEN  MERGED  CLOSED  MEDIAN DAYS TO MERGE  TIER",
    "a/core          0      10       0                  11.0  core",
    "a/active        0       1       0                  20.0  active",
    "a/idle          1       0       1                     -  idle",
    "a/untried       1       0       0                     -  untried",
    "a/declining     0       0       1                     -  declining",
  ]);
});

test("only the latest 300 finished ones count", async ({ world, options }) => {
  for (let i = 0; i < 320; i++) {
    world.open(i < 20 ? "a/old" : "a/new", "A").merge();
  }
  assertEquals((await repos(options)).repos.map((it) => [it.repo, it.merged]), [
    ["a/new", 300],
  ]);
});
