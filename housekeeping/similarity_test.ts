import { assertEquals } from "@std/assert";
import { compare, profile, type Work } from "./similarity.ts";

function alike(...works: Work[]) {
  const [a, b] = profile(works).values();
  return compare(a, b);
}

Deno.test("the parts weigh 0.6, 0.25 and 0.15", () => {
  assertEquals(
    alike(
      { title: "Fix retries", files: ["a", "b"], issues: ["#1"] },
      { title: "fixed retry", files: ["a"] },
    ),
    {
      score: Number((0.6 + 0.25 / 2).toFixed(2)),
      parts: { text: 1, files: 0.5, issues: 0 },
      shared: { words: ["fix", "retries"], files: ["a"], issues: [] },
    },
  );
});

Deno.test("a part that neither side has is left out", () => {
  const { score, parts } = alike({ title: "One", files: ["a"] }, {
    title: "Two",
    files: ["a"],
  });
  assertEquals([score, parts], [0.29, { text: 0, files: 1 }]);
  assertEquals(alike({ title: "" }, { title: "!" }).score, 0);
});

Deno.test("Chinese is split into words", () => {
  const { shared } = alike({ title: "添加深色模式" }, {
    title: "删除旧的模式",
  });
  assertEquals(shared.words, ["模式"]);
});

Deno.test("a name in camel case meets its parts, and itself in any case", () => {
  const shared = (a: string, b: string) =>
    alike({ title: a }, { title: b }).shared.words.sort();
  assertEquals(shared("parseHTTPHeader", "the HTTP header"), [
    "header",
    "http",
  ]);
  assertEquals(shared("GitHub", "github"), ["github"]);
});
