// Which of several duplicates to keep: the one that is hardest to replace.
import { groupBy, present } from "../model/collections.ts";
import { plural } from "../model/text.ts";
import { compareTimes, daysSince } from "../model/time.ts";
import type { Detailed, Reviewed } from "./evidence.ts";

const PROGRESS = { none: 0, reviewed: 0.5, approved: 1 };
/** The days of quiet over which freshness falls to a half. */
const HALF_LIFE = 30;

/** A `doomed` pull request, which is dead or superseded, is kept only if all are. */
export function keeper(
  pulls: Detailed[],
  reviews: Map<string, Reviewed>,
  doomed: Set<string>,
  now: Date,
): { keep: string; reasons: string[] } {
  const progressOf = ({ id }: Detailed): Reviewed => reviews.get(id) ?? "none";
  const changers = groupBy(pulls.flatMap(({ files }) => files), (path) => path);
  const closesMost = (pull: Detailed): boolean => {
    const { length } = pull.issues ?? [];
    return length > 1 &&
      pulls.every((it) => it === pull || (it.issues ?? []).length < length);
  };
  const [{ pull, own }] = pulls.map((pull) => {
    const own = pull.files.filter((it) =>
      changers.get(it)?.length === 1
    ).length;
    const quiet = Math.max(daysSince(pull.updatedAt, now), 0);
    const worth = Number(closesMost(pull)) +
      0.5 * (own && own / pull.files.length) +
      0.3 * PROGRESS[progressOf(pull)] + 0.2 * 0.5 ** (quiet / HALF_LIFE);
    return { pull, own, worth: doomed.has(pull.key) ? worth - 3 : worth };
  }).sort((a, b) =>
    b.worth - a.worth || compareTimes(a.pull.createdAt, b.pull.createdAt)
  );
  const freshest = pulls.every((other) =>
    other === pull || compareTimes(pull.updatedAt, other.updatedAt) > 0
  );
  const reasons = present([
    !doomed.has(pull.key) &&
    pulls.every((it) => it === pull || doomed.has(it.key)) &&
    "the rest are dead or superseded",
    closesMost(pull) && "it closes the most issues",
    own > 0 && `it alone changes ${plural(own, "file")}`,
    progressOf(pull) !== "none" && `it was ${progressOf(pull)}`,
    freshest && "it was updated last",
  ]);
  return {
    keep: pull.key,
    reasons: reasons.length
      ? reasons
      : ["it came first, and nothing else differs"],
  };
}
