// What to ask about each pull request. A costly aspect is asked only where the
// rules look at it, and the conversation only where something moved.
import { type Aspect, TALK } from "../github/fields.ts";
import { present, unique } from "../model/collections.ts";
import { BLANK } from "../model/reading.ts";
import type { Policy } from "../model/settings.ts";
import type { Entry } from "../model/snapshot.ts";
import type { Moment } from "../rules/moment.ts";
import {
  isTalkCurrent,
  isTalkOutdated,
  readingOf,
  settleFacts,
} from "../rules/reading.ts";
import type { Situation } from "../rules/reasons.ts";
import { factsBehind } from "../rules/turn.ts";
import type { Progress } from "./collected.ts";

/** All that could tell that an open pull request changed since it was read. */
export function probeAspects({ open }: Entry, policy: Policy): Aspect[] {
  const { reading = BLANK, draft = false } = open ?? {};
  const status = statusAspects({ ...reading, draft, policy });
  if (reading === BLANK) return [...TALK, ...status, "suites"];
  if (reading.talk.volatile) return [...TALK, ...status];
  return present<Aspect>([
    "pulse",
    ...status,
    reading.talk.resolved !== "" && "resolved",
  ]);
}

function statusAspects(situation: Situation): Aspect[] {
  const used = factsBehind(situation);
  const { rollup, held } = situation.facts;
  return present<Aspect>([
    "mergeable",
    "status",
    rollup === "red" && "runs",
    // Suites come with a push. Later they matter only if unfinished, or to `ready`.
    (held || rollup === "none" || used.has("mergeState")) && "suites",
    used.has("mergeState") && "mergeState",
    used.has("ejection") && "queue",
  ]);
}

/** The next request for a pull request; empty when all is known or was tried. */
export function nextAspects(progress: Progress, moment: Moment): Aspect[] {
  const { pull, due, asked } = progress;
  if (pull.state === "OPEN") return nextWhileOpen(progress, moment);
  // It is asked again by itself if it failed along with the conversation.
  const ending = due?.outcome && !pull.outcome &&
    !asked.some((it) => it.join() === "ending");
  const talk = due?.remarks && !asked.flat().includes("talk");
  return [...ending ? ["ending" as const] : [], ...talk ? TALK : []];
}

function nextWhileOpen(
  { pull, entry, asked }: Progress,
  moment: Moment,
): Aspect[] {
  const { policy } = moment;
  if (!asked.length && entry && !isTalkOutdated(entry, pull.updatedAt)) {
    return probeAspects(entry, policy);
  }
  const before = entry?.open?.reading;
  const { facts, talk } = readingOf(pull, before, moment) ??
    { facts: settleFacts(pull, before?.facts), talk: (before ?? BLANK).talk };
  const situation = { facts, talk, policy, draft: pull.draft };
  const done = asked.flat();

  if (!done.includes("talk") && !isTalkCurrent(before?.talk, pull, policy)) {
    // New remarks may be an approval: asking as if they were saves a round trip.
    const heard = entry?.heard?.lastRemarks;
    const spoken = heard && pull.lastRemarks && heard !== pull.lastRemarks;
    const hoped = spoken ? { ...BLANK.talk, approvers: ["somebody"] } : talk;
    return unique([
      ...TALK,
      ...statusAspects({ ...situation, talk: hoped }),
      "suites",
    ]);
  }

  const needed = statusAspects(situation);
  const missing = needed.filter((it) => !done.includes(it));
  // Runs come inside the rollup, so the two are always read together.
  if (missing.length) {
    return missing.includes("runs") ? unique(["status", ...missing]) : missing;
  }
  // GitHub computes mergeability on demand, so a second look often settles it.
  const { status } = pull;
  const unsettled = status && !pull.frozen && !status.queued &&
    (status.conflict === undefined ||
      (needed.includes("mergeState") && !status.mergeState));
  return unsettled && done.filter((it) => it === "mergeable").length < 2
    ? needed.filter((it) => it === "mergeable" || it === "mergeState")
    : [];
}
