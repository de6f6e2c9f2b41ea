// Putting pull requests away and bringing them back. Both change only the
// snapshot, and neither consumes a pending delta.
import * as z from "zod";
import { findByKey } from "../github/pulls.ts";
import { unavailable } from "../github/reply.ts";
import { defined, unique } from "../model/collections.ts";
import { PrWatchError } from "../model/errors.ts";
import { parseKey } from "../model/keys.ts";
import { isPull, type Subject, subjectOf } from "../model/pull.ts";
import { type LogEvent, subjectSchema } from "../model/report.ts";
import { objectOf, strings, time } from "../model/schema.ts";
import { described, parsed } from "../model/settings.ts";
import {
  entriesOf,
  fileEntries,
  type Tracked,
  withOpen,
} from "../model/snapshot.ts";
import { listSome, oneLine } from "../model/text.ts";
import { itemOf, MOST_KEYS, type View, type Voice } from "../output/view.ts";
import { isAside } from "../rules/standing.ts";
import { refresh } from "../rules/transition.ts";
import { floorOf, scanOf } from "../rules/watermark.ts";
import type { Action, Context } from "./action.ts";
import { consult, type Session, transact } from "./session.ts";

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

const KEYS = "one or more pull requests, as owner/repo#1 or a URL";
const reasonSchema = parsed(
  (text) => text.length <= 500 ? oneLine(text) : undefined,
  "text of 1 to 500 characters",
);

export const archiveAction: Action<ArchiveArgs, Archiving> = {
  summary: "Put pull requests away, here and not on GitHub",
  args: objectOf<ArchiveArgs>({
    keys: described(
      z.array(parsed(parseKey, KEYS), KEYS).min(1, KEYS),
      "Pull requests, as owner/repo#1 or URLs",
      "KEY...",
    ),
    reason: described(reasonSchema.optional(), "Why, for the log", "TEXT"),
  }),
  positional: ["keys"],
  result: objectOf<Archiving>({
    kind: z.enum(["archived", "unarchived"]),
    at: time,
    changed: z.array(subjectSchema),
    unchanged: z.array(subjectSchema),
    notices: strings,
  }),
  // The question comes before the lock, which a check may be waiting for.
  run: async (context, args) =>
    await declined(context, args) ?? move("archived", context, args),
  view: archivingView,
};

export const unarchiveAction: Action<ArchiveArgs, Archiving> = {
  ...archiveAction,
  summary: "Bring archived pull requests back",
  run: (context, args) => move("unarchived", context, args),
};

async function declined(
  context: Context<Archiving>,
  { keys }: ArchiveArgs,
): Promise<Archiving | undefined> {
  if (!context.confirm) return undefined;
  const { chosen } = await consult(
    context,
    (session) => choose(session, keys, context.now()),
  );
  const unchanged = chosen.map(subjectOf);
  if (await context.confirm(unchanged)) return undefined;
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
  return transact(context, async (session) => {
    const now = context.now();
    const at = now.toISOString();
    const { snapshot, notices } = session;
    const { entries, chosen, account } = await choose(session, keys, now);
    const moving = chosen.filter((it) =>
      it.state === "OPEN" && isAside(it) === (kind === "unarchived")
    );
    const result: Archiving = {
      kind,
      at,
      changed: moving.map(subjectOf),
      unchanged: chosen.filter((it) => !moving.includes(it)).map(subjectOf),
      notices,
    };
    if (!moving.length) return { result };

    const archived = kind === "archived" ? defined({ at, reason }) : undefined;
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
        .map((it) => moving.includes(it) ? withOpen(it, { archived }) : it),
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

  for (const [key, pull] of await findByKey(client, unknown)) {
    if (!isPull(pull)) {
      if (pull.code === "not_found") continue;
      throw unavailable(
        `Cannot read ${key} (${pull.reason}). Nothing was changed.`,
      );
    }

    const mine = pull.state === "OPEN" && pull.author === client.account.login;
    if (mine && !byId.has(pull.id)) {
      byId.set(pull.id, {
        ...withOpen(refresh(undefined, pull, now), {
          told: { unannounced: true },
        }),
        heard: { until: scan ? floorOf(scan, pull.id) : pull.updatedAt },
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

function archivingView(result: Archiving, voice: Voice): View {
  const { kind, changed, unchanged, notices } = result;
  const keys = changed.slice(0, MOST_KEYS).map(({ key }) => key);
  const heading = kind === "archived" ? "Archived" : "Unarchived";
  const items = changed.map((pull) => itemOf(pull));
  const left = listSome(unchanged.map(({ key }) => key), MOST_KEYS);
  return {
    intro: left && `Left as they were: ${left}.`,
    sections: items.length ? [{ heading, tone: "plain", items }] : [],
    closing: kind === "archived" && changed.length
      ? `Outcomes and new comments are still reported. To undo: ${
        voice.command("unarchive", keys)
      }`
      : undefined,
    notices,
  };
}
