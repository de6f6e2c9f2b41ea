// The check, and the two ways to look back at one without gh.
import { diff } from "../delta.ts";
import type { Config } from "../disk/config.ts";
import { fetchChanges } from "../fetch/changes.ts";
import { defined } from "../model/collections.ts";
import { inRepos } from "../model/keys.ts";
import type { Log, LogEvent, Report } from "../model/report.ts";
import { entriesOf, type Snapshot } from "../model/snapshot.ts";
import { isAfter, startOf } from "../model/time.ts";
import { unshelve } from "../rules/prune.ts";
import { openState } from "../rules/standing.ts";
import { type Context, reading, recall, writing } from "./session.ts";

/** What kind of check to make. */
export interface CheckArgs {
  /** Adds every open pull request to the report. */
  all?: boolean;
  /** Reports without consuming anything or touching the disk. */
  dryRun?: boolean;
  /** Gives the state as of the last check, and runs no gh. */
  offline?: boolean;
  /** Leaves out the notices that the last check already gave. */
  quiet?: boolean;
}

export function runCheck(
  context: Context<Report>,
  args: CheckArgs,
): Promise<Report> {
  if (args.offline) return runOffline(context);
  const { config } = context;
  const remembers = config.paths !== undefined;
  const consumes = remembers && !args.dryRun;
  return (consumes ? writing : reading)(context, async (session) => {
    const previous = unshelve(session.snapshot, context.now());
    const fetched = await fetchChanges(session.client, previous, config);
    const now = context.now();
    const { deltas, snapshot } = diff(previous, fetched, now, config);
    // A fetch that failed in part may report the rest, but never "no changes".
    if (session.client.gaveUp && !deltas.length) {
      session.notices.push(...fetched.notices);
      throw session.client.gaveUp;
    }
    const standing = args.quiet ? previous.notices ?? [] : [];
    const result: Report = {
      ...stateOf(snapshot, config, now, args.all || !remembers),
      since: previous.lastCheck ?? null,
      mode: consumes ? "check" : "dry-run",
      deltas: remembers ? deltas : [],
      lastNewsAt: lastNewsAt(previous),
      notices: [...session.notices, ...fetched.notices]
        .filter((notice) => !standing.includes(notice)),
    };
    return { result, next: { ...snapshot, notices: fetched.notices } };
  });
}

async function runOffline(context: Context<Report>): Promise<Report> {
  const snapshot = await recall(context.config);
  const report: Report = {
    ...stateOf(snapshot, context.config, context.now(), true),
    since: snapshot.lastCheck ?? null,
    mode: "offline",
    deltas: [],
    lastNewsAt: lastNewsAt(snapshot),
    notices: snapshot.notices ?? [],
  };
  await context.deliver(report);
  return report;
}

function stateOf(
  snapshot: Snapshot,
  config: Config,
  now: Date,
  listOpen: boolean,
): Pick<Report, "account" | "checkedAt" | "counts" | "needYou" | "open"> {
  const isIgnored = inRepos(config.ignoreRepos);
  const entries = entriesOf(snapshot).filter(({ key }) => !isIgnored(key));
  const { open, counts } = openState(entries, config.staleDays, now);
  const { account } = snapshot;
  return defined({
    account: account ? `${account.host}/${account.login}` : null,
    checkedAt: snapshot.lastCheck ?? null,
    counts,
    needYou: open.filter(({ turn }) => turn === "you").map(({ key }) => key),
    open: listOpen ? open : undefined,
  });
}

function lastNewsAt({ log }: Snapshot): string | null {
  return log?.findLast(hasDeltas)?.reportedAt ?? null;
}

function hasDeltas({ events }: { events: LogEvent[] }): boolean {
  return events.some(({ kind }) =>
    kind !== "archived" && kind !== "unarchived"
  );
}

/** Which part of the log to replay. */
export interface LogArgs {
  /** An age such as `7d`, or a date. Default: the last report with deltas. */
  since?: string;
}

export async function runLog(
  context: Context<Log>,
  { since }: LogArgs,
): Promise<Log> {
  const { log = [] } = await recall(context.config);
  const start = since && startOf(since, context.now());
  const reports = start
    ? log.filter(({ reportedAt }) => !isAfter(start, reportedAt))
    : log.slice(Math.max(log.findLastIndex(hasDeltas), 0));
  const result = {
    entries: reports.flatMap(({ reportedAt, events }) =>
      events.map((event) => ({ reportedAt, ...event }))
    ),
  };
  await context.deliver(result);
  return result;
}
