// What is remembered between checks: the types, and the schemas that mirror
// them. Every field beyond those of dsh-pr-watch's format is optional.
import * as z from "zod";
import type { Proof } from "../rules/release.ts";
import { KEY } from "./keys.ts";
import type { Account, Outcome, Refusal, State, Status } from "./pull.ts";
import {
  type Comment,
  commentSchema,
  type LogEvent,
  logEventSchema,
  outcomeSchema,
  type Provenance,
  provenanceSchema,
  type Reason,
  reasonsSchema,
  strings,
  time,
} from "./report.ts";
import { oneLine } from "./text.ts";

/** One account's memory, as it stands in `snapshot.json`. */
export interface Snapshot {
  /** The format. */
  version: 1;
  /** When the last check was; absent before the first. */
  lastCheck?: string | null;
  /** The tracked pull requests, by key. */
  pullRequests: Record<string, Entry>;
  /** Whose memory this is. The first account adopts one that names none. */
  account?: Account;
  /** How many checks there have been. It orders the rotation. */
  checks?: number;
  /** How far finished pull requests have been followed. */
  scan?: Scan;
  /** The notices of the last check. */
  notices?: string[];
  /** What was reported, oldest first. */
  log?: { reportedAt: string; events: LogEvent[] }[];
  /** What was pruned while the local clock was ahead of GitHub's. */
  shelf?: Required<Pick<Snapshot, "pullRequests" | "log">>;
}

/** What is remembered of one pull request. */
export interface Entry {
  /** Its page on GitHub. */
  url: string;
  /** Its title. */
  title: string;
  /** The last state that was reported. */
  state: State;
  /** When it was opened. */
  createdAt: string;
  /** GitHub's `updatedAt` at the last reading. */
  updatedAt: string;
  /** Whether this quiet spell was reported. */
  staleReported: boolean;
  /** GitHub's node id. */
  id?: string;
  /** When its current state and head were first recorded. */
  provenance?: Provenance;
  /** Whether it is a draft. */
  draft?: boolean;
  /** Whether its repository is archived. */
  frozen?: boolean;
  /** Why it cannot be read at present. */
  unreadable?: Refusal;
  /** Present while the user has it archived. */
  archived?: { at: string; reason?: string };
  /** Whether its `new` delta is still to come. */
  unannounced?: boolean;
  /** The last comment, review, push or opening by a person. */
  activeAt?: string;
  /** The fingerprint of the comments and reviews in `heard`. */
  words?: string;
  /** The ids of other people's remarks that are no longer news. */
  heard?: string[];
  /** Until `heard` is known: remarks up to this time are no news. */
  heardUntil?: string;
  /** The occurrences of `needs_you` and `ready` that were reported. */
  told?: string[];
  /** When the first check found it, until its turn is first read. */
  foundAt?: string;
  /** The last known facts that decide its turn. */
  facts?: Facts;
  /** What its conversation comes to. */
  talk?: Talk;
  /** The number of the check that last read its turn. */
  readIn?: number;
  /** How it ended. */
  outcome?: Outcome;
  /** When that was reported. */
  reportedAt?: string;
  /** What is proven about its releases. */
  shipping?: Proof;
}

/** The last known value of each fact, for one head commit. */
export interface Facts extends Status {
  /** The head commit. */
  commit: string;
  /** Whether the user has write access. */
  canMerge?: boolean;
  /** GitHub's review decision. */
  decision?: string | null;
}

/** What a conversation means for the turn. It stands in for reading it again. */
export interface Talk {
  /** What a probe showed when this was made. If that moves, it is made anew. */
  mark: string;
  /** The fingerprint of which threads were resolved. */
  resolved: string;
  /** What maintainers have said and the user has not answered. */
  asks: Reason[];
  /** Whether a change request stands that the user has answered. */
  answeredRequest: boolean;
  /** Whether an answered, unresolved thread awaits its reviewer. */
  answeredThread: boolean;
  /** The maintainers whose approval stands. */
  approvers: string[];
  /** Whether a reaction, dismissal or request, unseen by a probe, may move `asks`. */
  volatile: boolean;
  /** The user's last push. */
  push: Push;
  /** The last push by any person. */
  anyPush: Push;
  /** The last comment, review, push or opening by a person. */
  activeAt: string;
  /** The latest comment by a bot. */
  botComment?: Comment;
}

/** A commit, and the best known time of its push. */
export interface Push {
  /** Its id. */
  commit: string;
  /** When it was pushed. */
  at: string;
}

/** How far finished pull requests have been followed, by GitHub's clock. */
export interface Scan {
  /** The next check lists those updated since this time. */
  from: string;
  /** On an untracked pull request, nothing up to this time is news. */
  floor: string;
  /** By id: the same for pruned ones that `floor` does not cover yet. */
  pruned: Record<string, string>;
  /** By id: news that was seen but not read, and is fetched again. */
  deferred: Record<string, { key: string; floor: string }>;
  /** Whether the last check met pull requests that it could not see. */
  hidden?: boolean;
  /** How many finished pull requests GitHub counted. */
  finished?: number;
}

const flag = z.boolean().optional();
const ciState = z.enum(["green", "red", "pending", "none"]);

const factsSchema = z.object({
  commit: z.string(),
  canMerge: flag,
  decision: z.string().nullish(),
  rollup: ciState.optional(),
  ci: z.object({
    state: ciState,
    failing: strings.optional(),
    failedAt: time.optional(),
  }).optional(),
  held: flag,
  conflict: flag,
  mergeState: z.string().optional(),
  hasQueue: flag,
  queued: flag,
  ejection: z.object({ id: z.string(), at: time }).nullish(),
});

const pushSchema = z.object({ commit: z.string(), at: time });

const talkSchema = z.object({
  mark: z.string(),
  resolved: z.string(),
  asks: reasonsSchema,
  answeredRequest: z.boolean(),
  answeredThread: z.boolean(),
  approvers: strings,
  volatile: z.boolean(),
  push: pushSchema,
  anyPush: pushSchema,
  activeAt: time,
  botComment: commentSchema.optional(),
});

const entrySchema = z.looseObject({
  url: z.string(),
  title: z.string().transform(oneLine),
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  createdAt: time,
  updatedAt: time,
  staleReported: z.boolean().default(false),
  id: z.string().optional(),
  provenance: provenanceSchema.optional(),
  draft: flag,
  frozen: flag,
  unreadable: z.object({
    code: z.enum(["not_found", "forbidden", "failed"]),
    reason: z.string(),
  }).optional(),
  archived: z.object({ at: time, reason: z.string().optional() }).optional(),
  unannounced: flag,
  activeAt: time.optional(),
  words: z.string().optional(),
  heard: strings.optional(),
  heardUntil: time.optional(),
  told: strings.optional(),
  foundAt: time.optional(),
  facts: factsSchema.optional(),
  // Only a cache: in another shape, it is read from GitHub again.
  talk: talkSchema.optional().catch(undefined),
  readIn: z.number().optional(),
  outcome: outcomeSchema.optional(),
  reportedAt: time.optional(),
  shipping: z.object({
    release: z.object({
      tag: z.string(),
      url: z.string(),
      at: time,
      prerelease: z.boolean(),
    }).optional(),
    notIn: strings,
    readTo: time.optional(),
  }).optional(),
});

export const accountSchema = z.object({
  host: z.string(),
  id: z.string(),
  login: z.string(),
});

const entriesSchema = z.record(
  z.string().refine((slot) => KEY.test(keyOfSlot(slot))),
  entrySchema,
);
const reportsSchema = z.array(
  z.object({ reportedAt: time, events: z.array(logEventSchema) }),
);

export const snapshotSchema: z.ZodType<Snapshot> = z.looseObject({
  version: z.literal(1),
  lastCheck: time.nullish(),
  pullRequests: entriesSchema,
  account: accountSchema.optional(),
  checks: z.number().optional(),
  scan: z.object({
    from: time,
    floor: time,
    pruned: z.record(z.string(), time),
    deferred: z.record(z.string(), z.object({ key: z.string(), floor: time })),
    hidden: flag,
    finished: z.number().optional(),
  }).optional(),
  notices: strings.optional(),
  log: reportsSchema.optional(),
  shelf: z.object({ pullRequests: entriesSchema, log: reportsSchema })
    .optional(),
});

/** An entry together with its key. */
export type Tracked = Entry & { key: string };

export function emptySnapshot(): Snapshot {
  return { version: 1, pullRequests: {} };
}

export function entriesOf(snapshot: Pick<Snapshot, "pullRequests">): Tracked[] {
  return Object.entries(snapshot.pullRequests)
    .map(([slot, entry]) => ({ ...entry, key: keyOfSlot(slot) }));
}

/**
 * Files entries by key. Where a repository's name was reused, so that two
 * share a key, the second gets the suffix `@id` and neither is lost.
 */
export function fileEntries(entries: Tracked[]): Record<string, Entry> {
  const slots: Record<string, Entry> = {};
  for (const { key, ...entry } of entries) {
    slots[key in slots ? `${key}@${entry.id}` : key] = entry;
  }
  return slots;
}

function keyOfSlot(slot: string): string {
  return slot.replace(/@.*/, "");
}
