// Which snapshot file is whose, and which account was used last.
import * as z from "zod";
import { exists, parseJson, readText } from "./files.ts";
import { MAX_CONFIG_BYTES } from "./limits.ts";
import type { Lock } from "./lock.ts";
import { accountSchema, emptySnapshot, type Snapshot } from "./memory.ts";
import type { Account } from "./pull.ts";
import { type Loaded, loadSnapshot, saveAfter, sibling } from "./snapshot.ts";

/** The first account has the main file; each further one has a sibling. */
export async function loadAccount(
  main: string,
  account: Account | undefined,
): Promise<Loaded> {
  if (!account) return loadSnapshot(main);
  const own = sibling(main, `${account.host}.${hex(account.id)}`);
  if (await exists(own)) return loadSnapshot(own);
  const first = await loadSnapshot(main);
  const owner = first.snapshot.account;
  const fits = owner
    ? isSame(owner, account)
    : !isOfOtherHost(first.snapshot, account.host);
  return fits ? first : { path: own, snapshot: emptySnapshot() };
}

/** A file that names no account still shows its host, in its links. */
export function isOfOtherHost(
  { account, pullRequests }: Snapshot,
  host: string,
): boolean {
  const link = Object.values(pullRequests)[0]?.url.match(
    /^https:\/\/([^/]+)\/.+\/pull\//,
  );
  return (account?.host ?? link?.[1].toLowerCase() ?? host) !== host;
}

/** Most recently used first; empty while only the main file has been used. */
export async function recentAccounts(main: string): Promise<Account[]> {
  const text = await readText(sibling(main, "accounts"), MAX_CONFIG_BYTES);
  return z.array(accountSchema).catch([]).parse(parseJson(text ?? ""));
}

export async function markRecent(
  main: string,
  { path, account }: { path: string; account: Account },
  lock: Lock,
): Promise<void> {
  const recent = await recentAccounts(main);
  if (recent.length ? isSame(recent[0], account) : path === main) return;
  const others = recent.filter((other) => !isSame(other, account));
  await saveAfter(sibling(main, "accounts"), [account, ...others], lock);
}

function isSame(a: Account, b: Account): boolean {
  return a.host === b.host && a.id === b.id;
}

/** Node ids are case-sensitive and some file systems are not. */
function hex(text: string): string {
  return [...new TextEncoder().encode(text)]
    .map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
