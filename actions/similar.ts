// Asks, before a pull request is opened, whether it exists already.
import * as z from "zod";
import type { Client } from "../github/client.ts";
import { findCandidates, shortlist } from "../housekeeping/candidates.ts";
import { similarityShape } from "../housekeeping/findings.ts";
import type { Similarity } from "../housekeeping/similarity.ts";
import { likeness } from "../housekeeping/wording.ts";
import { wordsOf } from "../housekeeping/words.ts";
import { present } from "../model/collections.ts";
import { parseRepo } from "../model/keys.ts";
import {
  type Outcome,
  type State,
  type Subject,
  subjectOf,
} from "../model/pull.ts";
import { outcomeShape, stateSchema, subjectShape } from "../model/report.ts";
import { objectOf, strings, time } from "../model/schema.ts";
import { described, parsed } from "../model/settings.ts";
import { ago } from "../model/time.ts";
import { itemOf, type View, type Voice } from "../output/view.ts";
import type { Action } from "./action.ts";
import { consult } from "./session.ts";

/** A planned change. */
export interface SimilarArgs {
  /** The repository, as `owner/repo` or a URL. */
  repo: string;
  /** What the pull request would do, in the words of a title. */
  text: string;
  /** The files that it would change, from the repository's root. */
  file?: string[];
  /** The number of the issue that it would close. */
  issue?: number;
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
  /** When it was opened. */
  createdAt: string;
  /** Whether it decides the verdict. */
  counts: boolean;
}

/** Whether a planned change has been made already. */
export interface Similar {
  /** `yours` and `exists` need strong evidence. On `unsure`, read the matches. */
  verdict: "yours" | "exists" | "unsure";
  /** The ten likeliest, in any state, best first. */
  matches: Match[];
  /** What could not be read. */
  notices: string[];
}

const ISSUE = "an issue's number";
const FILES = "a list of 3000 paths at most";

export const similarAction: Action<SimilarArgs, Similar> = {
  group: "Tidy up and plan",
  summary: "List the pull requests that may already do what you plan",
  args: objectOf<SimilarArgs>({
    repo: described(
      parsed(
        (text) => parseRepo(text)?.replace(/.*\*$/, ""),
        "owner/repo or a repository's URL",
      ),
      "The repository, as owner/repo",
      "OWNER/REPO",
    ),
    text: described(
      parsed(
        (text) => text.length <= 2000 && wordsOf(text)[0] ? text : undefined,
        "what you plan to do: words to search for, in 2000 characters at most",
      ),
      "What you plan to do, in the words of a title",
      "TEXT",
    ),
    file: described(
      z.array(
        parsed(
          (text) =>
            text.trim().replaceAll("\\", "/").match(
              /^(?:\.\/)*(?!\.*\/|\w:)(.+)$/,
            )?.[1],
          "one path from the repository's root, such as src/main.ts",
        ),
        FILES,
      ).max(3000, FILES).optional(),
      "A file that you would change; may be repeated",
      "PATH",
    ),
    issue: described(
      z.preprocess(
        (it) => /^#?\d+$/.test(`${it}`) ? Number(`${it}`.replace("#", "")) : it,
        z.int(ISSUE).min(1, ISSUE).max(999_999_999, ISSUE),
      ).optional(),
      "The issue that you would close",
      "N",
    ),
  }),
  positional: ["repo", "text"],
  result: objectOf<Similar>({
    verdict: z.enum(["yours", "exists", "unsure"]),
    matches: z.array(objectOf<Match>({
      ...subjectShape,
      state: stateSchema,
      author: z.string(),
      outcome: outcomeShape.kind.nullable(),
      at: time,
      createdAt: time,
      counts: z.boolean(),
      ...similarityShape,
    })),
    notices: strings,
  }),
  run: (context, args) =>
    consult(context, ({ client }) => similar(client, args, context.now())),
  view: similarView,
};

async function similar(
  client: Client,
  args: SimilarArgs,
  now: Date,
): Promise<Similar> {
  const candidates = await findCandidates(client, args, now);
  const { top, notices } = await shortlist(client, candidates, now);
  const strong = top.filter(({ counts }) => counts);
  const yours = strong.some(({ pull }) => pull.author === client.account.login);
  return {
    verdict: yours ? "yours" : strong.length ? "exists" : "unsure",
    matches: top.map(({ pull, likeness, counts }) => ({
      ...subjectOf(pull),
      state: pull.state,
      author: pull.author,
      outcome: pull.outcome?.kind ?? null,
      at: pull.closedAt ?? pull.createdAt,
      createdAt: pull.createdAt,
      counts,
      ...likeness,
    })),
    notices,
  };
}

const VERDICTS = {
  yours: "Yours: you already have a pull request for this.",
  exists: "Exists: somebody else has a pull request for this.",
  unsure:
    "Unsure: a duplicate is often worded differently. Read this list before you open a pull request.",
};

const NOTHING =
  "Unsure: no pull request was found that has anything in common with this, but a duplicate may be worded differently.";

function similarView(
  { verdict, matches, notices }: Similar,
  voice: Voice,
): View {
  const items = matches.map((it) =>
    itemOf(it, [{ text: factsOf(it, voice) }, likeness(it, voice)])
  );
  return {
    intro: items.length ? VERDICTS[verdict] : NOTHING,
    sections: items.length
      ? [{ heading: "Likeliest first", tone: "plain", items }]
      : [],
    notices,
  };
}

function factsOf(match: Match, { now }: Voice): string {
  const { author, state, outcome, at, createdAt, counts } = match;
  const end = outcome === "closed" ? "closed without merge" : outcome;
  return present([
    counts && "a strong match",
    `by ${author}`,
    `opened ${ago(createdAt, now)}`,
    state === "OPEN" ? "still open" : `${end ?? "closed"} ${ago(at, now)}`,
  ]).join(", ");
}
