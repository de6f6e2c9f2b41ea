// Which head branches a merge has left behind, and how to delete one.
import { groupBy } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import { type Pull, type Subject, subjectOf } from "../model/pull.ts";

/** A branch that outlived the merge of its pull request. */
export interface LeftoverBranch extends Subject {
  /** The repository that has the branch: often the user's fork. */
  repo: string;
  /** Its name. */
  branch: string;
  /** When the pull request was merged. */
  mergedAt: string;
  /** A shell command that would delete it. pr-watch never runs it. */
  command: string;
}

/** A pull request, with where its head branch is now. */
export interface Branched extends Pull {
  /** Absent where the repository is gone or unreadable. */
  home?: { repo: string; defaultBranch?: string; frozen: boolean };
  /** The commit at the tip; absent where the branch is gone. */
  tip?: string;
}

/** Branches that are merged again and again, and that others build on. */
const LONG_LIVED =
  /^(main|master|trunk|dev|develop|next|staging|production)$|^releases?\//;

/** Never a default branch, one with newer commits, or one still in use. */
export function leftoverBranches(
  merged: Branched[],
  open: Branched[],
  host: string,
): LeftoverBranch[] {
  const place = (repo: string | undefined, branch: string): string =>
    `${repo ?? ""}:${branch}`;
  const inUse = new Set(open.flatMap((pull) => [
    place(pull.home?.repo, pull.branch),
    place(repoOf(pull.key), pull.base),
  ]));
  const leftovers = merged.flatMap((pull) => {
    const { home, branch, closedAt: mergedAt = pull.updatedAt } = pull;
    const shared = home?.repo === repoOf(pull.key) && LONG_LIVED.test(branch);
    const safe = home?.defaultBranch !== undefined && !shared && !home.frozen &&
      home.defaultBranch !== branch && pull.tip === pull.commit &&
      !inUse.has(place(home.repo, branch)) && !inUse.has(place("", branch));
    if (!safe) return [];
    const command = deleteCommand(host, home.repo, branch);
    return { ...subjectOf(pull), repo: home.repo, branch, mergedAt, command };
  });
  return [...groupBy(leftovers, ({ command }) => command).values()]
    .map(([first]) => first);
}

/** Percent-encoding leaves nothing that a shell or gh would interpret. */
function deleteCommand(host: string, repo: string, branch: string): string {
  const path = branch.split("/").map(encodeURIComponent).join("/")
    .replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `gh api --hostname ${host} -X DELETE ` +
    `'repos/${repo}/git/refs/heads/${path}'`;
}
