// One row for each action. The flags, the help, the library's checks on its
// options and the dsh schema all come from here.
import * as z from "zod";
import { loadConfig } from "../disk/config.ts";
import { type GhRunner, runGh } from "../gh.ts";
import {
  reposSchema,
  reviewSchema,
  similarSchema,
} from "../housekeeping/findings.ts";
import {
  archivingView,
  reposView,
  reviewView,
  similarView,
} from "../housekeeping/wording.ts";
import { wordsOf } from "../housekeeping/words.ts";
import { parseKey, parseRepo } from "../model/keys.ts";
import type { Subject } from "../model/pull.ts";
import { logSchema, reportSchema } from "../model/report.ts";
import {
  parsed,
  parseInput,
  repoPatterns,
  type Settings,
  settingsSchema,
  type Source,
} from "../model/settings.ts";
import { oneLine } from "../model/text.ts";
import { startOf } from "../model/time.ts";
import { logView, reportView } from "../output/report.ts";
import type { View, Voice } from "../output/view.ts";
import { archivingSchema, runArchive, runUnarchive } from "./archive.ts";
import { runCheck, runLog } from "./check.ts";
import { runRepos } from "./repos.ts";
import { runReview } from "./review.ts";
import type { Context } from "./session.ts";
import { runSimilar } from "./similar.ts";

/** What every action takes: the settings, and stand-ins for the outside. */
export interface Options<Result> extends Settings {
  /** Takes the result before anything is saved. If it throws, nothing is. */
  deliver?(result: Result): unknown;
  /** Runs gh. Default: the `gh` on `PATH`. */
  gh?: GhRunner;
  /** The clock. */
  now?(): Date;
  /** Stops the action: gh is killed and nothing is consumed. */
  signal?: AbortSignal;
  /** The state folder. Default: `$DSH_HOME/pr-watch` or `~/.dsh/pr-watch`. */
  stateDir?: string;
  /** Hears how many requests GitHub has answered. */
  onProgress?(requests: number): void;
  /** Is asked before `archive` changes anything. */
  confirm?(pulls: Subject[]): Promise<boolean>;
}

/** The settings, and a flag that adds to one rather than replacing it. */
export const overridesSchema = settingsSchema.extend({
  ignoreRepo: repoPatterns.optional()
    .describe("Also leave this repository out; its news waits"),
});

export interface Action<Args = unknown, Result = unknown> {
  summary: string;
  args: z.ZodObject & z.ZodType<Args>;
  /** The arguments that the command line takes by position. */
  positional?: string[];
  /** The settings that have flags, beyond `snapshotPath` and `hostname`. */
  flags?: (keyof typeof overridesSchema.shape)[];
  result: z.ZodType<Result>;
  run(context: Context<Result>, args: Args): Promise<Result>;
  view(result: Result, voice: Voice): View;
}

function action<Args, Result>(row: Action<Args, Result>): Action<Args, Result> {
  return row;
}

const flag = (help: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean("true or false").optional().describe(help);

const KEYS = "one or more pull requests, as owner/repo#1 or a URL";
const archiveArgs = z.object({
  keys: z.array(parsed(parseKey, KEYS), KEYS).min(1, KEYS)
    .describe("Pull requests, as owner/repo#1 or URLs"),
  reason: parsed(
    (text) => text.length <= 500 ? oneLine(text) : undefined,
    "text of 1 to 500 characters",
  ).optional().describe("Why, for the log"),
});

export const ACTIONS = {
  check: action({
    summary: "Report what changed since the last check, each thing once",
    args: z.object({
      all: flag("Also list every open pull request and its turn"),
      dryRun: flag("Report, but consume nothing"),
      offline: flag("Show the state as of the last check, without gh"),
      quiet: flag("Say nothing unless there is something new"),
    }),
    flags: ["staleDays", "ignoreRepo"],
    result: reportSchema,
    run: runCheck,
    view: reportView,
  }),
  log: action({
    summary: "Replay what was reported, without gh",
    args: z.object({
      since: parsed(
        (text) => startOf(text.trim(), new Date()) && text.trim(),
        "an age such as 12h, 7d or 2w, or a date such as 2026-09-01",
      ).optional().describe("An age (7d) or a date; default: the last report"),
    }),
    result: logSchema,
    run: runLog,
    view: logView,
  }),
  review: action({
    summary: "List dead, duplicate and superseded work, and leftover branches",
    args: z.object({ mermaid: flag("Draw the overlaps as a Mermaid diagram") }),
    flags: ["reviewThreshold", "staleDays", "ignoreRepo"],
    result: reviewSchema,
    run: runReview,
    view: reviewView,
  }),
  archive: action({
    summary: "Put pull requests away, here and not on GitHub",
    args: archiveArgs,
    positional: ["keys"],
    result: archivingSchema,
    run: runArchive,
    view: archivingView,
  }),
  unarchive: action({
    summary: "Bring archived pull requests back",
    args: archiveArgs,
    positional: ["keys"],
    result: archivingSchema,
    run: runUnarchive,
    view: archivingView,
  }),
  similar: action({
    summary: "Ask whether a pull request that you plan exists already",
    args: z.object({
      repo: parsed(
        (text) => parseRepo(text)?.replace(/.*\*$/, ""),
        "owner/repo or a repository's URL",
      ).describe("The repository, as owner/repo"),
      text: parsed(
        (text) => text.length <= 2000 && wordsOf(text)[0] ? text : undefined,
        "what you plan to do: words to search for, in 2000 characters at most",
      ).describe("What you plan to do, in the words of a title"),
    }),
    positional: ["repo", "text"],
    result: similarSchema,
    run: runSimilar,
    view: similarView,
  }),
  repos: action({
    summary: "Show in which repositories your work gets merged",
    args: z.object({}),
    flags: ["staleDays", "ignoreRepo"],
    result: reposSchema,
    run: runRepos,
    view: reposView,
  }),
};

export type ActionName = keyof typeof ACTIONS;

export function isAction(name: unknown): name is ActionName {
  return typeof name === "string" && Object.hasOwn(ACTIONS, name);
}

/** Checks the options, loads the config and runs the action. */
export async function perform<Args, Result>(
  action: Action<Args, Result>,
  options: Options<Result>,
  name?: Source["name"],
): Promise<Result> {
  const { deliver, gh, now, signal, stateDir, onProgress, confirm, ...input } =
    options;
  const schema = overridesSchema.extend(action.args.shape);
  const values = parseInput(schema, input, { code: "bad_usage", name });
  const { ignoreRepo = [], ...overrides } = z.object(overridesSchema.shape)
    .parse(values);
  const config = await loadConfig(overrides, stateDir);
  signal?.throwIfAborted();
  return await action.run({
    config: { ...config, ignoreRepos: [...config.ignoreRepos, ...ignoreRepo] },
    gh: gh ?? runGh,
    now: now ?? (() => new Date()),
    signal,
    onProgress,
    confirm,
    deliver: async (result) => void await deliver?.(result),
  }, action.args.parse(values));
}
