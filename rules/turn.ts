// Whose turn it is: the first run of rows in `reasons.ts` with a match.
import { defined, present } from "../model/collections.ts";
import type { Facts } from "../model/reading.ts";
import type { Reason, Turn } from "../model/report.ts";
import { REASONS, type Row } from "./reasons.ts";
import type { Situation } from "./situation.ts";

export interface Verdict {
  turn: Turn;
  reasons: Reason[];
  /** What to do once it is stale. */
  advice: string;
}

export const ADVICE: Record<Turn, string> = {
  you: "it waits for your answer",
  waiting: "nudge them",
  ready: "nudge them",
  unknown: "look at it, then answer or nudge them",
};

export function turnOf(situation: Situation): Verdict {
  let first: Row | undefined;
  const reasons: Reason[] = [];
  for (const row of REASONS) {
    if (first && row.turn !== first.turn) break;
    if (first && row.otherwise) continue;
    reasons.push(...reasonsFrom(row, situation));
    if (reasons.length) first ??= row;
  }
  const turn = first?.turn ?? "unknown";
  return { turn, reasons, advice: first?.advice?.(situation) ?? ADVICE[turn] };
}

function reasonsFrom(
  { code, test, text = "", per }: Row,
  situation: Situation,
): Reason[] {
  const id = per === "commit"
    ? `${code}:${situation.facts.commit}`
    : per && code;
  return present([test(situation)].flat())
    .map((found) =>
      defined({ code, text, id, ...found === true ? {} : found })
    );
}

/** The ids that a reason is told under, once each: a check is its own. */
export function occurrencesOf({ id, checks }: Reason): string[] {
  if (!id) return [];
  return checks?.length ? checks.map((name) => `${id}:${name}`) : [id];
}

/** The facts that the verdict rests on. While these hold, so does it. */
export function factsBehind(situation: Situation): Set<keyof Facts> {
  const used = new Set<keyof Facts>();
  const facts = new Proxy(situation.facts, {
    get(known, name: keyof Facts): unknown {
      used.add(name);
      return known[name];
    },
  });
  turnOf({ ...situation, facts });
  return used;
}
