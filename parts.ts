// The groups of fields that can be asked of a pull request, and what each costs
// GitHub in ms, by the model in `docs/performance.md`. `queries.ts` has their text.

const COSTS = {
  /** The count and the last of its comments, and of its reviews. */
  pulse: 12,
  /** Mergeability, and GitHub's summary of CI. */
  status: 20,
  /** Each check run. */
  runs: 20,
  /** Whether workflows are held. */
  suites: 16,
  mergeState: 30,
  /** The last merge queue event. */
  queue: 6,
  /** Which threads are resolved. */
  resolved: 6,
  /** The whole conversation. */
  talk: 36,
  /** Who or what closed it. */
  ending: 6,
  /** Its repository's latest releases. */
  releases: 6,
  /** Its body, files, linked issues and review progress. */
  content: 52,
  /** Where its head branch is now. */
  branch: 0,
  body: 0,
};

/** The scalars that are always asked. */
export const CORE_COST = 3;
export const THREAD_COST = 6;

export type Part = keyof typeof COSTS;

/** What to read of one pull request. */
export interface Want {
  id: string;
  parts: Part[];
  /** How many threads it is known to have; reading each one costs. */
  threads?: number;
}

export function costOf(parts: Part[]): number {
  let cost = CORE_COST;
  for (const part of new Set(parts)) cost += COSTS[part];
  return cost;
}

export function costOfWant({ parts, threads = 0 }: Want): number {
  return costOf(parts) + (parts.includes("talk") ? THREAD_COST * threads : 0);
}
