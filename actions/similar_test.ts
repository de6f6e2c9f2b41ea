import { assertEquals } from "@std/assert";
import { similar } from "../mod.ts";
import { OUTAGES } from "../testing/fake_github.ts";
import { actor } from "../testing/fake_pull.ts";
import { failureOf, hurry, test } from "../testing/harness.ts";

const plan = { repo: "a/b", text: "retry uploads after a timeout" };
const TITLE = "Retry an upload on timeout";

test("the verdict goes by whose match is open or merged", async ({ world, options }) => {
  const ask = async () => {
    const { verdict, matches } = await similar({ ...options, ...plan });
    return [
      verdict,
      ...matches.map(({ state, author }) => `${state} ${author}`).sort(),
    ];
  };
  world.open("c/d", TITLE);
  world.open("a/b", "Speed up the parser");
  assertEquals(await ask(), ["clear"]);
  world.open("a/b", TITLE, { author: actor("zed") }).close();
  assertEquals(await ask(), ["clear", "CLOSED zed"]);
  world.open("a/b", TITLE, { author: actor("yan") }).merge();
  assertEquals(await ask(), ["exists", "CLOSED zed", "MERGED yan"]);
  world.open("a/b", TITLE);
  assertEquals(await ask(), ["yours", "CLOSED zed", "MERGED yan", "OPEN ada"]);
});

test("the user's own is found while the search index lags", async ({ world, options, github }) => {
  world.open("a/b", TITLE);
  const body = JSON.stringify({
    data: { viewer: actor("ada"), s0: { nodes: [] } },
  });
  github.fault = ({ query }) =>
    query.includes("search(") && { status: 200, body };
  assertEquals((await similar({ ...options, ...plan })).verdict, "yours");
});

test("a renamed repository is searched under its new name", async ({ world, options }) => {
  world.open("a/b", TITLE, { author: actor("zed") }).repository.rename("a/c");
  assertEquals((await similar({ ...options, ...plan })).verdict, "exists");
});

test("a failed search or an unknown repository is an error", async ({ world, options, github }) => {
  using _ = hurry(20);
  assertEquals(
    (await failureOf(similar({ ...options, ...plan }))).code,
    "bad_usage",
  );
  world.repo("a/b");
  github.fault = ({ query }) => query.includes("search(") && OUTAGES.json504;
  assertEquals(
    (await failureOf(similar({ ...options, ...plan }))).code,
    "github_unavailable",
  );
});

test("the user's words cannot become qualifiers or operators", async ({ world, options, github }) => {
  world.repo("a/b");
  await similar({
    ...options,
    repo: "a/b",
    text: '" NOT repo:x/y -author：zed',
  });
  const searches = github.requests.filter(({ query }) =>
    query.includes("search(")
  );
  assertEquals(searches.map((it) => it.variables), [
    { v0: "repo:a/b is:pr author OR repo OR zed OR x OR y" },
  ]);
});

test("a landed one counts, but a finished chore does not", async ({ world, options }) => {
  const verdict = async (text: string) =>
    (await similar({ ...options, repo: "a/b", text })).verdict;
  world.open("a/b", TITLE, { author: actor("zed") }).close("bors", "c0ffee");
  world.open("a/b", "Update dependencies").merge();
  assertEquals(
    [await verdict(plan.text), await verdict("update dependencies")],
    ["exists", "clear"],
  );
  world.open("a/b", "Update dependencies");
  assertEquals(await verdict("update dependencies"), "yours");
});
