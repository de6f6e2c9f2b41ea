import { assertEquals } from "@std/assert";
import { ciOf } from "./ci.ts";

const RESULTS = {
  green: ["SUCCESS", "NEUTRAL", "SKIPPED"],
  pending: ["PENDING", "EXPECTED", "STALE", undefined],
  red: ["FAILURE", "ERROR", "TIMED_OUT", "ACTION_REQUIRED"],
};

for (const [state, results] of Object.entries(RESULTS)) {
  for (const result of results) {
    Deno.test(`a run that ends in ${result} is ${state}`, () => {
      const runs = [{ name: "test", source: "ci", result }];
      assertEquals(ciOf({ rollup: "red", runs })?.state, state);
    });
  }
}
