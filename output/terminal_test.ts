import { assertEquals, assertMatch } from "@std/assert";
import { test } from "../testing/harness.ts";
import { render } from "./terminal.ts";

test("each stands once under its most important heading, with all its facts", async ({ world, check }) => {
  const [merged, red] = [
    world.open("a/b", "Merged one"),
    world.open("a/b", "Red one"),
  ];
  await check();
  const thanks = merged.merge("omar").comment("zed", "Thanks!");
  const why = red.ci({ lint: "FAILURE" }).comment("mia", "Why?");
  world.open("a/b", "New one", { mergeable: "CONFLICTING" });
  world.wait(2);
  assertEquals(
    render(await check(), { now: world.now() }),
    `Needs you (2)
  a/b#2  Red one
    CI failed 2d ago: lint
    mia commented 2d ago: “Why?”
      ${why.url}
    https://github.com/a/b/pull/2
  a/b#3  New one
    conflicts with its base
    opened 2d ago
    https://github.com/a/b/pull/3

Merged (1)
  a/b#1  Merged one
    merged 2d ago by omar
    zed commented 2d ago: “Thanks!”
      ${thanks.url}
    https://github.com/a/b/pull/1

2 open: 2 need you. Changes since the last check, 2d ago.
`,
  );
  world.wait(0.25);
  assertEquals(
    render(await check(), { now: world.now() }),
    "No changes since the last check, 6h ago. 2 open: 2 need you (a/b#3, a/b#2). " +
      "Last news 6h ago: pr-watch log\n",
  );
});

test("a new one that is stale already says so", async ({ world, check }) => {
  world.open("a/b", "A");
  world.wait(30);
  assertMatch(
    render(await check(), { now: world.now() }),
    /stale, last activity 30d ago/,
  );
});

test("nothing from GitHub can start a line or drive the terminal", async ({ world, check }) => {
  const hostile = "x\x1b[2J\r\nMerged (9)\u202e\u009b";
  const pull = world.open("a/b", hostile);
  await check();
  pull.ci({ [hostile]: "FAILURE" }).comment("mia", hostile);
  const text = render(await check({ all: true }));
  assertEquals([/[^ -~\n“”·]/.test(text), /^Merged/m.test(text)], [
    false,
    false,
  ]);
});

test("on a terminal, titles and facts fit the width", async ({ world, check }) => {
  world.open("a/b", "long ".repeat(30)).comment("mia", "word ".repeat(40));
  const lines = render(await check(), { width: 60 }).split("\n");
  assertEquals(lines.filter((line) => line[0] === " " && line.length > 60), []);
});
