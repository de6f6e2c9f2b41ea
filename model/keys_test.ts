import { assertEquals } from "@std/assert";
import { hostIn, inRepos, parseKey, parseRepo } from "./keys.ts";

Deno.test("a pull request is named by its key or any of its URLs", () => {
  for (
    const text of [
      " acme/widget.js#12 ",
      "https://github.com/acme/widget.js/pull/12",
      "github.com/acme/widget.js/pull/12/files?w=1",
      "https://ghe.example/acme/widget.js/pull/12#issuecomment-3",
    ]
  ) assertEquals(parseKey(text), "acme/widget.js#12", text);
  for (
    const text of [
      "12",
      "acme/widget",
      "a/b#0",
      "a/b#1;x",
      "https://x.y/a/b/issues/1",
    ]
  ) {
    assertEquals(parseKey(text), undefined, text);
  }
});

Deno.test("a repository is named plainly or by a web or clone URL", () => {
  for (
    const text of [
      "acme/widget.js",
      "acme/widget.js/",
      "github.com/acme/widget.js",
      "https://github.com/acme/widget.js/pulls?q=x",
      "git@github.com:acme/widget.js.git",
    ]
  ) assertEquals(parseRepo(text), "acme/widget.js", text);
  for (const text of ["acme", "*/*", "a/b c/d", "a/b#1", "a/b/c"]) {
    assertEquals(parseRepo(text), undefined, text);
  }
});

Deno.test("patterns match whole names in any letter case", () => {
  const keys = ["acme/x#1", "Acme/y#1", "acme2/x#1", "a/B#1", "a/bc#1"];
  assertEquals(keys.filter(inRepos(["ACME/*", "a/b"])), [
    "acme/x#1",
    "Acme/y#1",
    "a/B#1",
  ]);
});

Deno.test("a host counts in either form of a link", () => {
  assertEquals(
    ["https://git.example/a/b/pull/1", "git.example/a/b#1", "a/b#1"].map(
      hostIn,
    ),
    ["git.example", "git.example", undefined],
  );
});
