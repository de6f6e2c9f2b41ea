// What a check tells its user: the types, and the schemas that mirror them.
import * as z from "zod";
import type { Outcome, Remark, Subject } from "./pull.ts";

/** Whose move it is. `ready` means that only the merge is left. */
export type Turn = "you" | "waiting" | "ready" | "unknown";

/** One reason for a turn. */
export interface Reason {
  /** The rule that matched; `docs/turn.md` lists them. */
  code: string;
  /** The reason in words, such as `mia requested changes`. */
  text: string;
  /** Of a reason for `you`: what tells this occurrence from the next. */
  id?: string;
  /** When it arose, if GitHub says. */
  at?: string;
  /** The link to the comment or review behind it. */
  url?: string;
  /** A short quote of that comment or review. */
  quote?: string;
  /** The checks that failed. */
  checks?: string[];
}

/** Somebody else's comment or review. */
export interface Comment {
  /** GitHub's node id. */
  id: string;
  /** What kind of remark it is. */
  kind: Remark["kind"];
  /** The login of its writer. */
  by: string;
  /** When it was submitted. */
  at: string;
  /** Its first words. */
  quote: string;
  /** Its link. */
  url: string;
}

/** When something was recorded, and the pull request's head at that time. */
export interface Provenance {
  /** When it was recorded. */
  recordedAt: string;
  /** The head branch. */
  headRefName: string;
  /** The head commit. */
  headRefOid: string;
}

/** Where an open pull request stands. */
export interface Standing {
  /** Absent where it is frozen or archived. */
  turn?: Turn;
  /** Why it is that turn. */
  reasons: Reason[];
  /** The last comment, review, push or opening by a person. */
  activeAt: string;
  /** Whether it has been quiet for `staleDays`. */
  stale: boolean;
  /** Whether it is a draft. */
  draft: boolean;
  /** Whether its repository is archived. */
  frozen: boolean;
  /** Of a stale one: the latest comment by a bot. */
  botComment?: Comment;
}

/** What happened, by kind. */
export type Change =
  | Outcome
  | { kind: "new" | "reopened" | "stale"; at: string } & Standing
  | { kind: "needs_you" | "ready"; reasons: Reason[] }
  | { kind: "comment"; comments: Comment[]; unarchived?: boolean }
  | { kind: "released"; at: string; tag: string; releaseUrl: string } & {
    prerelease: boolean;
  }
  | { kind: "frozen" }
  | { kind: "unresolved"; reason: string };

/** One thing that happened to one pull request. It is reported once. */
export type Delta = Subject & Change & { provenance?: Provenance };

/** A delta, or the user's own archiving. */
export type LogEvent =
  | Delta
  | Subject & { kind: "archived" | "unarchived"; reason?: string } & {
    provenance?: Provenance;
  };

/** An open pull request, as `all` and `offline` list it. */
export type OpenPull = Subject & Standing & { createdAt: string };

/** `open` is the sum of the turns, `draft` and `frozen`, without `archived`. */
export type Counts = Record<
  "open" | Turn | "draft" | "frozen" | "archived",
  number
>;

/** The result of a check. */
export interface Report {
  /** `host/login`; `null` only offline, before any check. */
  account: string | null;
  /** When GitHub was read; `null` only offline, before any check. */
  checkedAt: string | null;
  /** When the check before this one was; `null` for the first. */
  since: string | null;
  /** Only a `check` consumes its deltas. */
  mode: "check" | "dry-run" | "offline";
  /** What changed. */
  deltas: Delta[];
  /** How many pull requests are open, and whose turn they are. */
  counts: Counts;
  /** The keys of all that wait on the user. */
  needYou: string[];
  /** When an earlier check last had deltas. */
  lastNewsAt: string | null;
  /** What could not be read, and other things to know. */
  notices: string[];
  /** With `all` or `offline`: every open pull request. */
  open?: OpenPull[];
}

/** What was reported, oldest first. */
export interface Log {
  /** Each event, with the time of the report that held it. */
  entries: (LogEvent & { reportedAt: string })[];
}

/** Most important first. */
export const DELTA_KINDS = [
  "needs_you",
  "ready",
  "merged",
  "landed",
  "closed",
  "released",
  "reopened",
  "comment",
  "unresolved",
  "frozen",
  "stale",
  "new",
] as const;

/** The groups of open pull requests, most urgent first. */
export const GROUPS = [
  "you",
  "ready",
  "waiting",
  "unknown",
  "draft",
  "frozen",
] as const;

export function groupOf(standing: Standing): typeof GROUPS[number] {
  if (standing.frozen) return "frozen";
  return standing.draft ? "draft" : standing.turn ?? "unknown";
}

/** Ends the reason for `ready` where the merge is the user's to make. */
export const YOU_CAN_MERGE = "you can merge it";

/** For zod: in a run this short, compiling a parser costs more than it saves. */
export const JITLESS = { jitless: true };

export const time = z.iso.datetime({ offset: true });
export const strings = z.array(z.string());
export const subject = { key: z.string(), url: z.string(), title: z.string() };

export const reasonsSchema = z.array(z.object({
  code: z.string(),
  text: z.string(),
  id: z.string().optional(),
  at: time.optional(),
  url: z.string().optional(),
  quote: z.string().optional(),
  checks: strings.optional(),
}));

export const commentSchema = z.object({
  id: z.string(),
  kind: z.enum(
    ["comment", "inline", "review", "approval", "change_request", "dismissed"],
  ),
  by: z.string(),
  at: time,
  quote: z.string(),
  url: z.string(),
});

export const provenanceSchema = z.object({
  recordedAt: time,
  headRefName: z.string(),
  headRefOid: z.string(),
});

export const outcomeSchema = z.object({
  kind: z.enum(["merged", "closed", "landed"]),
  at: time,
  by: z.string().optional(),
  commit: z.string().optional(),
});

const standing = {
  turn: z.enum(["you", "waiting", "ready", "unknown"]).optional(),
  reasons: reasonsSchema,
  activeAt: time,
  stale: z.boolean(),
  draft: z.boolean(),
  frozen: z.boolean(),
  botComment: commentSchema.optional(),
};

const event = z.object({ ...subject, provenance: provenanceSchema.optional() });

const deltaSchema = z.discriminatedUnion("kind", [
  event.extend(outcomeSchema.shape),
  event.extend({
    kind: z.enum(["new", "reopened", "stale"]),
    at: time,
    ...standing,
  }),
  event.extend({
    kind: z.enum(["needs_you", "ready"]),
    reasons: reasonsSchema,
  }),
  event.extend({
    kind: z.literal("comment"),
    comments: z.array(commentSchema),
    unarchived: z.boolean().optional(),
  }),
  event.extend({
    kind: z.literal("released"),
    at: time,
    tag: z.string(),
    releaseUrl: z.string(),
    prerelease: z.boolean(),
  }),
  event.extend({ kind: z.literal("frozen") }),
  event.extend({ kind: z.literal("unresolved"), reason: z.string() }),
]);

export const logEventSchema = z.discriminatedUnion("kind", [
  ...deltaSchema.options,
  event.extend({
    kind: z.enum(["archived", "unarchived"]),
    reason: z.string().optional(),
  }),
]) satisfies z.ZodType<LogEvent>;

export const reportSchema: z.ZodType<Report> = z.object({
  account: z.string().nullable(),
  checkedAt: time.nullable(),
  since: time.nullable(),
  mode: z.enum(["check", "dry-run", "offline"]),
  deltas: z.array(deltaSchema),
  counts: z.object({
    open: z.number(),
    you: z.number(),
    ready: z.number(),
    waiting: z.number(),
    unknown: z.number(),
    draft: z.number(),
    frozen: z.number(),
    archived: z.number(),
  }),
  needYou: strings,
  lastNewsAt: time.nullable(),
  notices: strings,
  open: z.array(z.object({ ...subject, ...standing, createdAt: time }))
    .optional(),
});

export const logSchema = z.object({
  entries: z.array(z.union(
    logEventSchema.options.map((option) =>
      z.object({ ...option.shape, reportedAt: time })
    ),
  )),
}) as z.ZodType<Log>;
