// Finds other people's open pull requests that close an issue of the user's.
import { uniqueBy } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import { type Pull, type Subject, subjectOf } from "../model/pull.ts";

/** An open pull request whose issue somebody else's open one closes too. */
export interface Contested extends Subject {
  /** The key of the issue. */
  issue: string;
  /** The other pull request. */
  rival: Subject & { author: string };
}

/** By the key of an issue, the pull requests that close it, where they are known. */
export type Closers = Map<string, Pull[] | undefined>;

export function contestsOf(mine: Pull, closers: Closers): Contested[] {
  const contests = (mine.issues ?? []).flatMap((issue) =>
    (closers.get(issue) ?? []).filter((it) =>
      it.state === "OPEN" && it.author !== mine.author && shareBase(mine, it)
    ).map((it) => ({
      ...subjectOf(mine),
      issue,
      rival: { ...subjectOf(it), author: it.author },
    }))
  );
  return uniqueBy(contests, ({ rival }) => rival.key);
}

/** The same change to another repository or branch is a port. */
export function shareBase(a: Pull, b: Pull): boolean {
  return repoOf(a.key) === repoOf(b.key) && a.base === b.base;
}
