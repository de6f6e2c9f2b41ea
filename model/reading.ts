// What was last read of an open pull request, in the form that decides its
// turn. It is only a cache: all of it can be read from GitHub again.
import * as z from "zod";
import type { CiState, Status } from "./pull.ts";
import {
  type AskCode,
  type Comment,
  commentSchema,
  commentShape,
} from "./report.ts";
import {
  maybeFlag,
  maybeText,
  maybeTime,
  objectOf,
  strings,
  time,
} from "./schema.ts";
import { EPOCH } from "./time.ts";

/** All that the rules need to give a turn. */
export interface Reading {
  /** What CI and the merge button said. */
  facts: Facts;
  /** What the conversation came to. */
  talk: Talk;
  /** The number of the check that read it, which orders the rotation. */
  check: number;
}

/** The last known value of each fact, for one head commit. */
export interface Facts extends Omit<Status, "runs"> {
  /** The head commit. */
  commit: string;
  /** Whether the user has write access. */
  canMerge?: boolean;
  /** GitHub's review decision. */
  decision?: string | null;
  /** The real state of CI. */
  ci?: Ci;
}

/** CI as the user would read it, without superseded runs. */
export interface Ci {
  /** The overall state. */
  state: CiState;
  /** The names of the checks that failed. */
  failing?: string[];
  /** When the last of them failed. */
  failedAt?: string;
}

/** The digest of a conversation. It stands in for reading that again. */
export interface Talk {
  /** The pull request's `updatedAt` when this was made. */
  updatedAt: string;
  /** What else it was made from: fingerprints, rules and settings. */
  mark: string;
  /** The fingerprint of which threads were resolved. */
  resolved: string;
  /** What maintainers have said and the user has not answered. */
  asks: Ask[];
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

/** A remark that waits for the user. */
export interface Ask extends Comment {
  /** In what way. */
  code: AskCode;
}

/** A commit, and the best known time of its push. */
export interface Push {
  /** Its id. */
  commit: string;
  /** When it was pushed. */
  at: string;
}

const NEVER: Push = { commit: "", at: EPOCH };

/** The reading of a pull request of which nothing is known. */
export const BLANK: Reading = {
  facts: { commit: "" },
  talk: {
    updatedAt: EPOCH,
    mark: "",
    resolved: "",
    asks: [],
    answeredRequest: false,
    answeredThread: false,
    approvers: [],
    volatile: false,
    push: NEVER,
    anyPush: NEVER,
    activeAt: EPOCH,
  },
  check: 0,
};

const ciState = z.enum(["green", "red", "pending", "none"]);

const factsSchema = objectOf<Facts>({
  commit: z.string(),
  canMerge: maybeFlag,
  decision: z.string().nullish(),
  rollup: ciState.optional(),
  ci: objectOf<Ci>({
    state: ciState,
    failing: strings.optional(),
    failedAt: maybeTime,
  }).optional(),
  held: maybeFlag,
  conflict: maybeFlag,
  mergeState: maybeText,
  hasQueue: maybeFlag,
  queued: maybeFlag,
  ejection: objectOf<NonNullable<Facts["ejection"]>>({
    id: z.string(),
    at: time,
  }).nullish(),
});

const pushSchema = objectOf<Push>({ commit: z.string(), at: time });

const talkSchema = objectOf<Talk>({
  updatedAt: time,
  mark: z.string(),
  resolved: z.string(),
  asks: z.array(objectOf<Ask>({
    ...commentShape,
    // A later version's code matches no rule here.
    code: z.string() as z.ZodType<AskCode>,
  })),
  answeredRequest: z.boolean(),
  answeredThread: z.boolean(),
  approvers: strings,
  volatile: z.boolean(),
  push: pushSchema,
  anyPush: pushSchema,
  activeAt: time,
  botComment: commentSchema.optional(),
});

export const readingSchema = objectOf<Reading>({
  facts: factsSchema,
  talk: talkSchema,
  check: z.number(),
});
