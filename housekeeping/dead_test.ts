import { assertEquals } from "@std/assert";
import { scopeOf, signalsOf } from "./dead.ts";

Deno.test("the scope is the deepest common folder, but never the root", () => {
  const cases = [["a/b/x", "a/b/c/y"], ["a/b/x", "a/bc/y"], ["a/b/x", "a/b"], [
    "a/x",
    "y",
  ], []];
  assertEquals(cases.map(scopeOf), ["a/b", "a", "a", undefined, undefined]);
});

Deno.test("missing files score their share, unless a look-up failed", () => {
  const scores = (...answers: (boolean | undefined)[]) => {
    const onBase = new Map(answers.map((answer, i) => [`file${i}`, answer]));
    return signalsOf({ modified: [...onBase.keys()], onBase }).map((it) =>
      it.score
    );
  };
  assertEquals(scores(false, true, true, true), [0.25]);
  assertEquals([scores(true), scores(false, undefined), scores()], [
    [],
    [],
    [],
  ]);
});
