import { groupBy, present, unique } from "../model/collections.ts";
import type { CiState, Run, Status } from "../model/pull.ts";
import type { Ci } from "../model/reading.ts";
import { compareTimes, latest } from "../model/time.ts";

const PASSED = ["SUCCESS", "NEUTRAL", "SKIPPED"];
const UNFINISHED = ["PENDING", "EXPECTED", "STALE"];
const NOT_YET = "9999-01-01T00:00:00Z";

/** Reads a conclusion, a commit status or a rollup's state. */
export function ciStateOf(result: string | undefined): CiState {
  if (result === undefined || UNFINISHED.includes(result)) return "pending";
  return PASSED.includes(result) ? "green" : "red";
}

/** A red rollup stands unless every run is readable and says otherwise. */
export function ciOf({ rollup, runs }: Status): Ci | undefined {
  if (rollup !== "red") return rollup && { state: rollup };
  if (!runs) return undefined;
  const ci = summarizeRuns(present(runs));
  const complete = runs.length > 0 && !runs.includes(null);
  return complete || ci.state === "red" ? ci : { state: "red" };
}

/** Only the latest run of each check counts. */
function summarizeRuns(runs: Run[]): Ci {
  const start = (run: Run): string => run.startedAt ?? run.endedAt ?? NOT_YET;
  const checks = groupBy(runs, (run) => `${run.source}\n${run.name}`);
  const current = [...checks.values()].map((attempts) =>
    attempts.reduce((a, b) => compareTimes(start(a), start(b)) > 0 ? a : b)
  );
  const failed = current.filter((run) => ciStateOf(run.result) === "red");
  if (failed.length) {
    return {
      state: "red",
      failing: unique(failed.map((run) => run.name)),
      failedAt: latest(failed.map((run) => run.endedAt ?? run.startedAt)),
    };
  }
  const running = current.some((run) => ciStateOf(run.result) === "pending");
  return { state: running ? "pending" : "green" };
}
