// Precision and recall of the two thresholds on the labelled pairs.
import { isSame, profile, type Work } from "../housekeeping/similarity.ts";

const TEMPLATE = `## Description
Thank you for contributing! Please make sure that your entry follows the rules.
I have read the contribution guidelines and searched for duplicates.
- [x] The entry is in alphabetical order
- [x] The description ends with a full stop`;

export interface LabelledPair {
  same: boolean;
  sides: Work[];
}

export function loadPairs(part: "tuning" | "held_back"): LabelledPair[] {
  const text = Deno.readTextFileSync(
    new URL(`pairs_${part}.txt`, import.meta.url),
  );
  return [...text.matchAll(/^([=!]) (.*)\n(.*)/gm)]
    .map(([, label, ...lines]) => ({
      same: label === "=",
      sides: lines.map((line) => {
        const [title, body, files, issues] = line.split("|").map((it) =>
          it.trim()
        );
        return {
          title,
          body: body.replace("TEMPLATE", TEMPLATE),
          files: files.match(/\S+/g) ?? [],
          issues: issues.match(/\S+/g) ?? [],
        };
      }),
    }));
}

/** As `similar` sees a pair: a bare title against a title and a body. */
export function asPlan({ same, sides: [a, b] }: LabelledPair): LabelledPair {
  return {
    same,
    sides: [{ title: a.title }, { title: b.title, body: b.body }],
  };
}

export function measure(
  pairs: LabelledPair[],
  threshold: number,
): { found: number; missed: number; falseAlarms: number } {
  const flagged = pairs.filter(({ sides }) => {
    const [a, b] = profile(sides).values();
    return isSame(a, b, threshold);
  });
  const found = flagged.filter(({ same }) => same).length;
  const missed = pairs.filter(({ same }) => same).length - found;
  return { found, missed, falseAlarms: flagged.length - found };
}
