import { assertEquals } from "@std/assert";
import { done, log, status } from "../mod.ts";
import { isDelta } from "../model/report.ts";
import { test } from "../testing/harness.ts";

test("done drops what was told, until a new reason comes", async ({ world, check, news, options }) => {
  const pull = world.open("a/b", "A").ci({ lint: "FAILURE" });
  const turn = async () =>
    (await status(options)).open.map((it) =>
      [it.turn, ...it.reasons.map(({ code }) => code)].join(" ")
    )[0];
  await check();
  await done({ ...options, keys: ["1"] });
  assertEquals([await turn(), await news()], ["waiting done", []]);
  await done({ ...options, keys: ["1"], undo: true });
  assertEquals([await turn(), await news()], ["you ci_failed", []]);

  pull.comment("mia", "Why?");
  await done({ ...options, keys: ["1"] });
  assertEquals([await turn(), await news()], ["you commented", [
    "needs_you a/b#1",
    "comment a/b#1",
  ]]);
  pull.comment("ada", "Because");
  pull.rerun({ lint: "SUCCESS" });
  await check();
  pull.rerun({ lint: "FAILURE" });
  assertEquals(await news(), ["needs_you a/b#1"]);
  const { entries } = await log({ ...options, since: "1d" });
  assertEquals(entries.filter((it) => !isDelta(it)).map(({ kind }) => kind), [
    "done",
    "undone",
    "done",
  ]);
});

test("done hides no later ready, and makes no conflict ready", async ({ world, check, news, options }) => {
  const [asked, torn, approved] = ["A", "B", "C"].map((it) =>
    world.open("a/b", it)
  );
  approved.approve();
  for (const pull of [asked, approved]) pull.comment("omar", "Why?");
  torn.mergeable = "CONFLICTING";
  await check();
  await done({ ...options, keys: ["1", "2", "3"] });
  assertEquals((await check()).counts.waiting, 3);
  asked.approve();
  torn.approve();
  assertEquals(await news({ mute: ["comment"] }), ["ready a/b#1"]);
});

test("what another reader was told is not done for this one", async ({ world, check, options }) => {
  const pull = world.open("a/b", "A");
  await check();
  pull.ci({ lint: "FAILURE" });
  await check({ reader: "cron" });
  assertEquals((await done({ ...options, keys: ["1"] })).changed, []);
});
