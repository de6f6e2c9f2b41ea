// "Add foo" and "Add bar", "Bump x to 2" and "Bump y to 2": one sentence about
// two things. No score tells such a pair from a duplicate, so this rule does.
import { wordsOf } from "./words.ts";

export interface Mentions {
  /** The stems of the title, in order. */
  title: string[];
  /** Whether the title or the body has this stem. */
  has(stem: string): boolean;
}

const stems = (text: string): string[] => wordsOf(text).map(({ stem }) => stem);

let verbs: { adding: string[]; vague: string[] } | undefined;

/**
 * Whether each title names something that the other work never mentions, in
 * the same place of the same sentence, or as the thing that both add.
 */
export function differInSubject(
  a: Mentions,
  b: Mentions,
  sharedFiles: string[],
): boolean {
  verbs ??= {
    adding: stems("add 添加 新增"),
    vague: stems(
      "add fix handle implement improve support update 添加 新增 支持 修复 更新",
    ),
  };
  const { adding, vague } = verbs;
  const onlyA = a.title.filter((stem) => !b.has(stem));
  const onlyB = b.title.filter((stem) => !a.has(stem));
  if (!onlyA.length || !onlyB.length) return false;
  if ([...onlyA, ...onlyB].every((stem) => vague.includes(stem))) return false;
  if (frame(a, b) === frame(b, a)) return true;

  const [addedA, addedB] = [a, b].map(({ title }) =>
    title.find((_, i) => i < 4 && adding.includes(title[i - 1]))
  );
  if (!addedA || !addedB) return false;
  const extendsList = sharedFiles.length > 0 &&
    sharedFiles.every((path) =>
      /\.(mdx?|rst|adoc|txt|json|ya?ml)$/i.test(path)
    );
  return extendsList || (onlyA.includes(addedA) && onlyB.includes(addedB));
}

/** The title, with a gap for each run of words that the other title lacks. */
function frame(own: Mentions, other: Mentions): string {
  return own.title.map((stem) => other.title.includes(stem) ? stem : "…")
    .join(" ").replace(/…( …)+/g, "…");
}
