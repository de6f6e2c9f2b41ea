// What labels say about the turn, in their usual spellings.
import type { Policy } from "../model/settings.ts";

/**
 * - `author`: the reviewers have handed it to the author.
 * - `chore`: the author has one task, which says nothing about the review.
 * - `reviewers`: it is with the reviewers, or on its way to the merge.
 * - `hold`: it must not be merged.
 */
export type LabelKind = "author" | "chore" | "reviewers" | "hold";

const AWAITS =
  "(?:awaiting|await|waiting|wait|pending|needs?|requires?|blocked)(?: on| for| by)?";

const KINDS: [LabelKind, RegExp][] = ([
  [
    "author",
    `${AWAITS} (?:pr )?(?:author|contributor|submitter|op|user|reporter)\\b|author (?:action|feedback|input|response)|delegated$|self merge$`,
  ],
  [
    "author",
    `${AWAITS} (?:more )?(?:changes?|revisions?|work|updates?|fix(?:es)?|info|information|response|reply)$|(?:changes?|revisions?|work|info) (?:requested|required|needed)$`,
  ],
  [
    "chore",
    `${AWAITS} (?:rebase|cla|dco|signoff)$|(?:has |merge )?conflicts?$|rebase (?:needed|required)$|(?:cla|dco)(?: signoff)? (?:no|not signed|missing|required|needed)$`,
  ],
  [
    "reviewers",
    `${AWAITS} (?:code |core |re )?(?:review|maintainer|team|merge|bors)|ready (?:for|to) (?:final )?(?:review|merge|land)|(?:maintainer|auto) ?merge\\b|(?:in )?(?:merge|commit) queue$|(?:in|under) review$|lgtm$|approved$`,
  ],
  [
    "hold",
    `(?:do not|don t|dont|no) (?:merge|land|submit)\\b|dnm$|(?:on )?hold$|blocked\\b|wip$|work in progress$`,
  ],
] as const).map((
  [kind, words],
) => [kind, new RegExp(`^(?:\\w+ )?(?:${words})`)]);

/** The user's own words come first. A `waiting` one also holds the merge. */
export function kindsOf(
  label: string,
  { you = [], waiting = [] }: Policy["labels"],
): LabelKind[] {
  const isIt = (own: string): boolean =>
    own.toLowerCase() === label.toLowerCase();
  if (you.some(isIt)) return ["author"];
  if (waiting.some(isIt)) return ["reviewers", "hold"];
  const words = label.toLowerCase().replace(/:\w+:/g, "").split(/[^a-z\d]+/)
    .join(" ").trim();
  // "not blocked" and "no conflicts" say the opposite.
  if (/^(?:not|no|un) (?!merge)/.test(words)) return [];
  const kind = KINDS.find(([, pattern]) => pattern.test(words))?.[0];
  return kind ? [kind] : [];
}

/** The start of a title that marks unfinished work. */
export function unfinishedIn(title: string): string | undefined {
  return title.match(
    /^\W*(?:wip\b|draft\W*[:\])]|dnm\b|do not merge\b)\W?|[[(](?:wip|dnm|do not merge)[\])]/i,
  )?.[0].trim();
}
