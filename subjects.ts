// "Add foo" and "Add bar", "Bump x to 2" and "Bump y to 2": one sentence about
// two things. No score tells such a pair from a duplicate, so this rule does.
import { wordsOf } from "./words.ts";

export interface Mentions {
  /** The stems of the title, in order. */
  title: string[];
  /** The stems of the title and the body. */
  all: Map<string, unknown>;
  files: Set<string>;
}

const stems = (text: string): string[] => wordsOf(text).map(({ stem }) => stem);

// Listed one by one, so that loading this module needs no segmenter.
const ADDING = ["add", "添加", "新增"];
const VAGUE = [
  ...ADDING,
  ...stems("fix handle implement improve support update"),
  ...["支持", "修复", "更新"],
];
const GENERIC = stems("bug changelog dependencies docs md readme tests typo");
const LIST_FILE = /\.(mdx?|rst|adoc|txt|json|ya?ml)$/i;

/**
 * Whether each title names something that the other work never mentions, in
 * the same place of the same sentence, or as the thing that both add.
 */
export function differInSubject(a: Mentions, b: Mentions): boolean {
  const sharedFiles = [...a.files].filter((path) => b.files.has(path));
  if (namesNothing(a) && namesNothing(b)) {
    const [saidA, saidB] = [a, b].map(({ all, title }) =>
      [...all.keys()].filter((stem) => !title.includes(stem))
    );
    const apart = (x: number, y: number, shared: number): boolean =>
      x > 0 && y > 0 && !shared;
    return apart(a.files.size, b.files.size, sharedFiles.length) ||
      apart(
        saidA.length,
        saidB.length,
        saidA.filter((stem) => b.all.has(stem)).length,
      );
  }
  const onlyA = a.title.filter((stem) => !b.all.has(stem));
  const onlyB = b.title.filter((stem) => !a.all.has(stem));
  if (!onlyA.length || !onlyB.length) return false;
  if ([...onlyA, ...onlyB].every((stem) => VAGUE.includes(stem))) return false;
  if (frame(a, b) === frame(b, a)) return true;

  const [addedA, addedB] = [a, b].map(({ title }) =>
    title.find((_, i) => i < 4 && ADDING.includes(title[i - 1]))
  );
  if (!addedA || !addedB) return false;
  const extendsList = sharedFiles.length > 0 &&
    sharedFiles.every((path) => LIST_FILE.test(path));
  return extendsList || (onlyA.includes(addedA) && onlyB.includes(addedB));
}

/** "Fix typo", "Update README": only files and bodies can show a likeness. */
function namesNothing({ title }: Mentions): boolean {
  return title.every((stem) => VAGUE.includes(stem) || GENERIC.includes(stem));
}

/** The title, with a gap for each run of words that the other title lacks. */
function frame(own: Mentions, other: Mentions): string {
  return own.title.map((stem) => other.title.includes(stem) ? stem : "…")
    .join(" ").replace(/…( …)+/g, "…");
}
