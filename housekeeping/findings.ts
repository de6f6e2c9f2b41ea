// What `review`, `similar` and `repos` return: the types, and their schemas.
import * as z from "zod";
import type { Outcome, State, Subject } from "../model/pull.ts";
import {
  outcomeSchema,
  type Provenance,
  provenanceSchema,
  strings,
  subject,
  time,
} from "../model/report.ts";
import type { LeftoverBranch } from "./branches.ts";
import type { Signal } from "./dead.ts";
import type { Collision, Duplicates } from "./duplicates.ts";
import type { Similarity } from "./similarity.ts";
import type { Superseded } from "./superseded.ts";

/** An open pull request that looks dead. */
export interface Candidate extends Subject {
  /** Its highest signal. */
  score: number;
  /** All its signals. */
  reasons: Signal[];
  /** Its head as last recorded, or as it is now if it is not tracked. */
  provenance?: Provenance;
  /** The command that archives it. */
  command: string;
}

/** What there is to tidy up. */
export interface Review {
  /** Pull requests that look dead, highest score first. */
  candidates: Candidate[];
  /** Pull requests that do the same thing. */
  duplicates: Duplicates[];
  /** Pull requests that somebody else's has replaced. */
  superseded: Superseded[];
  /** Pull requests that change the same files. */
  collisions: Collision[];
  /** Head branches that outlived their merge. */
  branches: LeftoverBranch[];
  /** What could not be read. */
  notices: string[];
  /** With `mermaid`: a flowchart of the overlaps. */
  mermaid?: string;
}

/** A pull request that resembles a plan. */
export interface Match extends Subject, Similarity {
  /** `CLOSED` means without a merge. */
  state: State;
  /** The login of whoever opened it. */
  author: string;
  /** How it ended; `null` while it is open. */
  outcome: Outcome["kind"] | null;
  /** When it ended, or else was opened. */
  at: string;
  /** Whether it decides the verdict, rather than being a near miss. */
  counts: boolean;
}

/** Whether a planned change has been made already. */
export interface Similar {
  /** `yours` and `exists` each need a match that counts. */
  verdict: "yours" | "exists" | "clear";
  /** The matches and near misses, closest first. */
  matches: Match[];
}

/** The user's record in one repository. */
export interface RepoRecord {
  /** `owner/repo`. */
  repo: string;
  /** How many are open. */
  open: number;
  /** How many were merged, or landed by a commit. */
  merged: number;
  /** How many were closed otherwise. */
  closed: number;
  /** From opening to merge; `null` where none was merged. */
  medianDaysToMerge: number | null;
  /** The first that fits: 10 merged, any merged, one stale, one closed, else. */
  tier: "core" | "active" | "idle" | "declining" | "untried";
}

export const TIERS = [
  "core",
  "active",
  "idle",
  "declining",
  "untried",
] as const;

/** Where the user's work lands. */
export interface Repos {
  /** Most merged first. */
  repos: RepoRecord[];
  /** What could not be read. */
  notices: string[];
}

const share = z.number().optional();
const similarity = {
  score: z.number(),
  parts: z.object({ text: share, files: share, issues: share }),
  shared: z.object({ words: strings, files: strings, issues: strings }),
};

export const reviewSchema: z.ZodType<Review> = z.object({
  candidates: z.array(z.object({
    ...subject,
    score: z.number(),
    reasons: z.array(z.object({
      signal: z.enum([
        "repo_archived",
        "branch_gone",
        "scope_missing",
        "files_missing",
        "unreachable",
      ]),
      score: z.number(),
      text: z.string(),
      paths: strings.optional(),
    })),
    provenance: provenanceSchema.optional(),
    command: z.string(),
  })),
  duplicates: z.array(
    z.object({
      keys: strings,
      keep: z.string(),
      reasons: strings,
      pulls: z.array(z.object(subject)),
      ...similarity,
    }),
  ),
  superseded: z.array(z.object({
    ...subject,
    by: z.string(),
    winner: z.object({ ...subject, author: z.string(), mergedAt: time }),
    ...similarity,
  })),
  collisions: z.array(z.object({ keys: strings, files: strings })),
  branches: z.array(z.object({
    ...subject,
    repo: z.string(),
    branch: z.string(),
    mergedAt: time,
    command: z.string(),
  })),
  notices: strings,
  mermaid: z.string().optional(),
});

export const similarSchema: z.ZodType<Similar> = z.object({
  verdict: z.enum(["yours", "exists", "clear"]),
  matches: z.array(z.object({
    ...subject,
    state: z.enum(["OPEN", "MERGED", "CLOSED"]),
    author: z.string(),
    outcome: outcomeSchema.shape.kind.nullable(),
    at: time,
    counts: z.boolean(),
    ...similarity,
  })),
});

export const reposSchema: z.ZodType<Repos> = z.object({
  repos: z.array(z.object({
    repo: z.string(),
    open: z.number(),
    merged: z.number(),
    closed: z.number(),
    medianDaysToMerge: z.number().nullable(),
    tier: z.enum(TIERS),
  })),
  notices: strings,
});
