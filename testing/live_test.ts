// The live test itself, tried on the fake GitHub.
import { assertEquals, assertMatch } from "@std/assert";
import { untidy } from "./accounts.ts";
import { endToEnd, ROOT, run } from "./commands.ts";

endToEnd(
  "the live test passes on sound answers, and fails on an odd value",
  async ({ env }, { world }) => {
    untidy(world, 10, 1);
    const live = () =>
      run([
        Deno.execPath(),
        "run",
        "-A",
        "--import-map",
        "npm/imports.json",
        "--node-modules-dir=manual",
        "testing/live.ts",
      ], { cwd: ROOT, env });
    const sound = await live();
    assertEquals([sound.code, sound.stderr], [0, ""]);
    assertMatch(
      sound.stdout,
      /ok first check[^]*ok show[^]*ok similar[^]*ok repos/,
    );
    world.pulls[0].comment("mia", "Why?").createdAt = "soon";
    const odd = await live();
    assertEquals(odd.code, 1);
    assertMatch(odd.stderr, /org\/repo\d+#1/);
  },
);
