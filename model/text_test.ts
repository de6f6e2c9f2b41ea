import { assertEquals } from "@std/assert";
import { clip, oneLine, toJson } from "./text.ts";

const HOSTILE = "a\x1b[2J\r\nb\u009b\u202ec\u2028d\b\u{e0041}e";

Deno.test("other people's text becomes one harmless line", () => {
  assertEquals(oneLine(HOSTILE), "a [2J b c d e");
  assertEquals(oneLine("修复 👩‍💻 café"), "修复 👩‍💻 café");
});

Deno.test("JSON escapes what a terminal would obey, and loses none of it", () => {
  assertEquals(/[^ -~]/.test(toJson(HOSTILE)), false);
  assertEquals(JSON.parse(toJson({ text: HOSTILE })), { text: HOSTILE });
});

Deno.test("clipping never splits a character", () => {
  assertEquals([clip("😀😀😀😀", 3), clip("😀😀😀", 3)], ["😀😀…", "😀😀😀"]);
});
