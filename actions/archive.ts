// Putting pull requests away and bringing them back. Both change only the
// snapshot, and neither consumes a pending delta.
import * as z from "zod";
import { toPull } from "../github/decode.ts";
import { findByKey, isReading } from "../github/pulls.ts";
import { unavailable } from "../github/reply.ts";
import { defined, unique } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { type Subject, subjectOf } from "../model/pull.ts";
import { type LogEvent, strings, subject, time } from "../model/report.ts";
import { entriesOf, fileEntries, type Tracked } from "../model/snapshot.ts";
import { listSome } from "../model/text.ts";
import { refresh } from "../rules/transition.ts";
import { floorOf, scanOf } from "../rules/watermark.ts";
import { type Context, reading, type Session, writing } from "./session.ts";

/** Which pull requests to archive or bring back. */
export interface ArchiveArgs {
  /** Keys or URLs, in any letter case. */
  keys: string[];
  /** Why, for the log. */
  reason?: string;
}

/** What `archive` or `unarchive` did. */
export interface Archiving {
  /** What was asked. */
  kind: "archived" | "unarchived";
  /** When. */
  at: string;
  /** Those that it moved. */
  changed: Subject[];
  /** Those that were there already, have finished, or were not confirmed. */
  unchanged: Subject[];
  /** Things to know. */
  notices: string[];
}

export const archivingSchema: z.ZodType<Archiving> = z.object({
  kind: z.enum(["archived", "unarchived"]),
  at: time,
  changed: z.array(z.object(subject)),
  unchanged: z.array(z.object(subject)),
  notices: strings,
});

export async function runArchive(
  context: Context<Archiving>,
  args: ArchiveArgs,
): Promise<Archiving> {
  // The question comes before the lock, which a check may be waiting for.
  const refusal = context.confirm && await askFirst(context, args);
  if (!refusal) return move("archived", context, args);
  await context.deliver(refusal);
  return refusal;
}

export function runUnarchive(
  context: Context<Archiving>,
  args: ArchiveArgs,
): Promise<Archiving> {
  return move("unarchived", context, args);
}

async function askFirst(
  context: Context<Archiving>,
  { keys }: ArchiveArgs,
): Promise<Archiving | undefined> {
  const unchanged = await reading<Subject[]>(
    { ...context, deliver: () => Promise.resolve() },
    async (session) => {
      const { chosen } = await choose(session, keys, context.now());
      return { result: chosen.map(subjectOf) };
    },
  );
  if (await context.confirm?.(unchanged)) return undefined;
  const notices = [
    "Nothing was archived: the user declined, or could not be asked from here.",
  ];
  const at = context.now().toISOString();
  return { kind: "archived", at, changed: [], unchanged, notices };
}

function move(
  kind: Archiving["kind"],
  context: Context<Archiving>,
  { keys, reason }: ArchiveArgs,
): Promise<Archiving> {
  return writing(context, async (session) => {
    const now = context.now();
    const at = now.toISOString();
    const { snapshot, notices } = session;
    const { entries, chosen, account } = await choose(session, keys, now);
    const moving = chosen
      .filter(({ state, archived }) =>
        kind === "archived" ? state === "OPEN" && !archived : archived
      );
    const result: Archiving = {
      kind,
      at,
      changed: moving.map(subjectOf),
      unchanged: chosen.filter((it) => !moving.includes(it)).map(subjectOf),
      notices,
    };
    if (!moving.length) return { result };

    const archived = kind === "archived" ? { at, reason } : undefined;
    const events = moving.map((entry): LogEvent =>
      defined({
        kind,
        ...subjectOf(entry),
        reason,
        provenance: entry.provenance && { ...entry.provenance, recordedAt: at },
      })
    );
    const pullRequests = fileEntries(
      unique([...entries, ...moving])
        .map((it) => moving.includes(it) ? { ...it, archived } : it),
    );
    const log = [...snapshot.log ?? [], { reportedAt: at, events }];
    return { result, next: { ...snapshot, account, pullRequests, log } };
  });
}

/** The entry for each key. GitHub is asked only about those not tracked. */
async function choose(
  { snapshot, client }: Session,
  keys: string[],
  now: Date,
): Promise<
  { entries: Tracked[]; chosen: Tracked[] } & Pick<typeof snapshot, "account">
> {
  const entries = entriesOf(snapshot);
  const known = new Map(entries.map((it) => [it.key.toLowerCase(), it]));
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const unknown = keys.filter((key) => !known.has(key.toLowerCase()));
  const scan = scanOf(snapshot);

  for (const [key, found] of await findByKey(client, unknown)) {
    if (!isReading(found)) {
      if (found.code === "not_found") continue;
      throw unavailable(
        `Cannot read ${key} (${found.reason}). Nothing was changed.`,
      );
    }
    const pull = toPull(found);
    const mine = pull.state === "OPEN" && pull.author === client.account.login;
    if (mine && !byId.has(pull.id)) {
      byId.set(pull.id, {
        ...refresh(undefined, pull, now),
        unannounced: true,
        heardUntil: scan ? floorOf(scan, pull.id) : pull.updatedAt,
      });
    }
    const entry = byId.get(pull.id);
    if (entry) known.set(key.toLowerCase(), entry);
  }

  const strangers = keys.filter((key) => !known.has(key.toLowerCase()));
  if (strangers.length) {
    throw new PrWatchError(
      "bad_usage",
      "Not among your open or tracked pull requests: " +
        `${listSome(strangers, 20)}. Nothing was changed. ` +
        "Take the key from a report, or use the URL.",
    );
  }
  return {
    entries,
    chosen: unique(keys.flatMap((key) => known.get(key.toLowerCase()) ?? [])),
    account: unknown.length ? client.account : snapshot.account,
  };
}
