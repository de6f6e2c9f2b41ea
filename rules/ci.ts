import { groupBy, unique } from "../model/collections.ts";
import type { Ci, CiState } from "../model/pull.ts";
import { compareTimes, latest } from "../model/time.ts";

/** One check run or commit status. */
export interface Run {
  name: string;
  /** Runs with one name and one source replace each other. */
  source: string;
  /** A conclusion or a status's state; absent while it runs. */
  result?: string;
  /** Absent while it is queued. */
  startedAt?: string;
  endedAt?: string;
}

const PASSED = ["SUCCESS", "NEUTRAL", "SKIPPED"];
const UNFINISHED = ["PENDING", "EXPECTED", "STALE"];
const NOT_YET = "9999-01-01T00:00:00Z";

/** Reads a conclusion, a commit status or a rollup's state. */
export function ciStateOf(result: string | undefined): CiState {
  if (result === undefined || UNFINISHED.includes(result)) return "pending";
  return PASSED.includes(result) ? "green" : "red";
}

/** The state of CI, in which only the latest run of each check counts. */
export function summarizeRuns(runs: Run[]): Ci {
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
