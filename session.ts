// What every action shares: lock, load the account's memory, work, deliver,
// save, unlock.

import { dirname } from "@std/path";
import { Client, OtherAccount } from "./client.ts";
import { type Config, memoryFlags, permissionDenied } from "./config.ts";
import { isNotCapable, PrWatchError } from "./errors.ts";
import { makeFolder, makePrivate } from "./files.ts";
import type { GhRunner } from "./gh.ts";
import { acquireLock, type Lock } from "./lock.ts";
import { emptySnapshot, type Snapshot } from "./memory.ts";
import type { Account, Subject } from "./pull.ts";
import { unavailable } from "./reply.ts";
import {
  isOfOtherHost,
  loadAccount,
  type Loaded,
  markRecent,
  quarantine,
  recentAccounts,
  saveAfter,
} from "./snapshot.ts";

/** What an action works with. */
export interface Context<Result> {
  config: Config;
  gh: GhRunner;
  now(): Date;
  signal?: AbortSignal;
  onProgress?(requests: number): void;
  /** Asks the user before archiving, where a face can. */
  confirm?(pulls: Subject[]): Promise<boolean>;
  /** Nothing is saved until this resolves. */
  deliver(result: Result): Promise<void>;
}

export interface Session {
  snapshot: Snapshot;
  client: Client;
  /** What the user should know about the snapshot. */
  notices: string[];
}

type Work<Result> = (
  session: Session,
) => Promise<{ result: Result; next?: Snapshot }>;

/** Runs `work` without touching the disk, whatever it returns. */
export async function reading<Result>(
  context: Context<Result>,
  work: Work<Result>,
): Promise<Result> {
  const { result } = await onDisk(
    context.config,
    [],
    () =>
      asViewer(context, work, [], (path, flaw) =>
        Promise.resolve(
          `${path} is corrupt (${flaw}). The next check sets it aside.`,
        )),
  );
  await context.deliver(result);
  return result;
}

/** Runs `work` under the lock, and saves once its result was delivered. */
export async function writing<Result>(
  context: Context<Result>,
  work: Work<Result>,
): Promise<Result> {
  const { config, signal } = context;
  if (!config.paths) throw permissionDenied();
  const { folder, snapshot: main } = config.paths;
  const notices: string[] = [];
  let undelivered: { error: unknown } | undefined;

  const transact = async (lock: Lock): Promise<Result> => {
    const { result, next, path, recent } = await asViewer(
      context,
      work,
      notices,
      async (path, flaw) =>
        `${path} was corrupt (${flaw}). It is kept as ` +
        `${await quarantine(path)}, and pr-watch starts afresh.`,
    );
    const deliver = async (): Promise<void> => {
      signal?.throwIfAborted();
      await context.deliver(result).catch((error) => {
        undelivered = { error };
        throw error;
      });
    };
    if (next?.account && (recent.length || path !== main)) {
      await markRecent(main, recent, next.account, lock);
    }
    await (next ? saveAfter(path, next, lock, deliver) : deliver());
    return result;
  };

  return await onDisk(config, notices, async () => {
    await makeFolder(dirname(main));
    if (dirname(main) === folder) await makePrivate(folder);
    const lock = await acquireLock(main, signal);
    return await transact(lock).finally(lock.release);
  }).catch((error) => {
    // The caller's own failure is not the disk's.
    throw undelivered && !(undelivered.error instanceof PrWatchError)
      ? undelivered.error
      : error;
  });
}

/** The memory of the account that was used last. It runs no gh. */
export function recall(config: Config): Promise<Snapshot> {
  return onDisk(config, [], async () => {
    if (!config.paths) throw permissionDenied();
    const host = config.hostChosen ? config.hostname : undefined;
    const recent = await recentAccounts(config.paths.snapshot);
    const { path, snapshot, flaw } = await loadAccount(
      config.paths.snapshot,
      recent.find((account) => !host || account.host === host),
    );
    if (flaw) {
      throw new PrWatchError(
        "snapshot_unusable",
        `${path} is corrupt (${flaw}). Repair it, or run a check, which sets ` +
          "it aside and starts afresh.",
      );
    }
    return host && isOfOtherHost(snapshot, host) ? emptySnapshot() : snapshot;
  });
}

/** Only GitHub knows the account: starts from the last, and again if wrong. */
async function asViewer<Result>(
  context: Context<Result>,
  work: Work<Result>,
  notices: string[],
  onCorrupt: (path: string, flaw: string) => Promise<string>,
): Promise<
  { result: Result; next?: Snapshot; path: string; recent: Account[] }
> {
  const { hostname: host, paths } = context.config;
  const recent = paths ? await recentAccounts(paths.snapshot) : [];
  let account = recent.find((account) => account.host === host);
  if (!paths) {
    notices.push(
      "Nothing is remembered, so this is the current state and not what " +
        `changed. To remember, add: ${memoryFlags()}`,
    );
  }
  for (let start = 0; start < 3; start++) {
    const { path, snapshot, flaw }: Loaded = paths
      ? await loadAccount(paths.snapshot, account)
      : { path: "", snapshot: emptySnapshot() };
    if (flaw) notices.push(await onCorrupt(path, flaw));
    const expected = snapshot.account ?? account;
    const client = new Client({ ...context, host, expected });
    try {
      // One host's ids are never sent to another.
      if (isOfOtherHost(snapshot, host) && !account) {
        throw new OtherAccount(await client.identify());
      }
      return { ...await work({ snapshot, client, notices }), path, recent };
    } catch (error) {
      if (!(error instanceof OtherAccount)) throw error;
      account = error.account;
    } finally {
      client.close();
    }
  }
  throw unavailable(
    "gh's account keeps changing. Try again when it is settled.",
  );
}

/** Explains a failure of the disk. Any failure carries the notices along. */
async function onDisk<T>(
  { paths }: Config,
  notices: string[],
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const error = isNotCapable(cause)
      ? permissionDenied(paths?.folder, paths?.snapshot)
      : isFileError(cause)
      ? new PrWatchError(
        "snapshot_unusable",
        `Cannot use ${paths?.snapshot}: ${cause.message}. It was left as it ` +
          "is. Check its permissions and the free space, or choose another " +
          "file with --snapshot.",
      )
      : cause;
    if (!(error instanceof PrWatchError) || !notices.length) throw error;
    const message = [error.message, ...notices].join(" ");
    throw new PrWatchError(error.code, message, error.resetAt);
  }
}

function isFileError(error: unknown): error is Error {
  return error instanceof Error && "code" in error &&
    typeof error.code === "string" && /^E[A-Z]+$|^UNKNOWN$/.test(error.code);
}
