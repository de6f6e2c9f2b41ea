// What to ask about each pull request. A costly part is asked only where it
// can change the turn, and the conversation only where something moved.

import type { Part } from "../github/fields.ts";
import type { Pull, Status } from "../model/pull.ts";
import type { Entry, Scan, Tracked } from "../model/snapshot.ts";
import { isTalkCurrent, isTalkOutdated } from "../rules/transition.ts";
import { hasUnreadWords, isOutcomeNews } from "../rules/watermark.ts";

/** What this check has learnt of a pull request so far. */
export interface Progress {
  pull: Pull;
  entry?: Tracked;
  /** The parts of each request so far. */
  asked: Part[][];
}

type Clues = Status & Pick<Pull, "canMerge" | "decision">;

const TALK: Part[] = ["pulse", "talk"];

/** All that could tell that an open pull request changed since it was read. */
export function probeParts({ facts, talk }: Entry): Part[] {
  const status = statusParts(facts ?? {}, !!talk?.approvers.length);
  if (talk?.volatile) return [...TALK, ...status];
  if (!talk) return [...TALK, ...status, "suites"];
  return ["pulse", ...status, ...talk.resolved ? ["resolved" as const] : []];
}

/** Without an approval or write access, no merge state can end the wait. */
function statusParts(clues: Clues, approved: boolean): Part[] {
  const mayMerge = approved || clues.canMerge || clues.decision === "APPROVED";
  const parts: (Part | false | undefined)[] = [
    "status",
    clues.rollup === "red" && "runs",
    (mayMerge || clues.held || clues.rollup === "none") && "suites",
    mayMerge && "mergeState",
    (mayMerge || clues.hasQueue || clues.queued) && "queue",
  ];
  return parts.filter((part): part is Part => Boolean(part));
}

/** The next request for a pull request; empty when all is known or was tried. */
export function nextParts(
  progress: Progress,
  scan: Scan | undefined,
  bots: string[],
): Part[] {
  const { pull, entry, asked } = progress;

  if (pull.state === "OPEN") return nextOpenParts(progress, bots);

  const news = isOutcomeNews(pull, entry, scan);
  if (!entry && !news) return [];
  // It is asked again by itself if it failed along with the conversation.
  const ending = news && !pull.outcome &&
    !asked.some((it) => it.join() === "ending");
  const talk = hasUnreadWords(pull, entry, scan) &&
    !asked.flat().includes("talk");
  return [...ending ? ["ending" as const] : [], ...talk ? TALK : []];
}

function nextOpenParts(
  { pull, entry, asked }: Progress,
  bots: string[],
): Part[] {
  if (!asked.length && entry && !isTalkOutdated(entry, pull.updatedAt)) {
    return probeParts(entry);
  }
  const { canMerge, decision } = pull;
  const clues = { ...entry?.facts, ...pull.status, canMerge, decision };
  const approved = pull.conversation
    ? pull.conversation.remarks.some((remark) => remark.kind === "approval")
    : !!entry?.talk?.approvers.length;

  const talkKnown = asked.flat().includes("talk") ||
    (entry && isTalkCurrent(entry, pull, bots));
  if (!talkKnown) {
    // New words may be an approval: asking now saves a round trip.
    const spoken = !!entry?.words && !!pull.words && pull.words !== entry.words;
    return [...TALK, ...statusParts(clues, approved || spoken), "suites"];
  }

  const parts = statusParts(clues, approved);
  const statuses = asked.filter((parts) => parts.includes("status"));
  const missing = parts.some((part) => !statuses.at(-1)?.includes(part));
  // GitHub computes mergeability on demand, so a second look often settles it.
  const unsettled = pull.status && !pull.frozen && !pull.status.queued &&
    (pull.status.conflict === undefined ||
      (parts.includes("mergeState") && !pull.status.mergeState));
  if (!missing && !(unsettled && statuses.length < 2)) return [];
  return pull.status?.held ? [...parts, "suites"] : parts;
}
