// Which pull requests a wave reads. GitHub allows 60 s of server time a minute,
// so a large account is read in rotation.
import { type Aspect, CORE_COST, costOf, type Want } from "../github/fields.ts";
import { sum } from "../model/collections.ts";
import type { Entry, Tracked } from "../model/snapshot.ts";
import { compareTimes } from "../model/time.ts";
import type { Moment } from "../rules/moment.ts";
import { isTalkOutdated } from "../rules/reading.ts";
import type { Progress } from "./collected.ts";
import { nextAspects, probeAspects } from "./plan.ts";

/** In ms of estimated server time, counted from the start of a check. */
export const BUDGET = {
  /** Up to here the first wave probes. */
  probe: 44_000,
  /** Up to here later waves start on further pull requests. */
  start: 46_000,
  /** Up to here they finish those, and read whatever just moved. */
  finish: 52_000,
  /** Up to here releases are asked about. */
  releases: 55_000,
};

/** One wave starts only so much, since threads are not known beforehand. */
const MAX_START = 30_000;
/** Finished ones that are probed, for a review that left `updatedAt` alone. */
const PROBED_FINISHED = 5;

interface Wave {
  wants: Want[];
  /** Whether nothing had to be left for a later wave or check. */
  complete: boolean;
}

/** What the first wave reads by id. */
export function planProbes(
  entries: Tracked[],
  { scan, policy, isIgnored }: Moment,
): Wave {
  const known = entries.filter((it): it is Tracked & { id: string } => !!it.id);
  const open = known.filter(({ state }) => state === "OPEN");
  const finished = known.filter(({ state }) => state !== "OPEN")
    .sort((a, b) => compareTimes(b.updatedAt, a.updatedAt)).slice(
      0,
      PROBED_FINISHED,
    );
  const deferred = Object.entries(scan?.deferred ?? {}).filter(([, { key }]) =>
    !isIgnored(key)
  );

  const probes = inRotation(open.map((entry) => ({ entry, pull: entry })))
    .map(({ entry }) => wantOf(entry.id, probeAspects(entry, policy), entry));
  const extras = new Set([
    ...finished.map(({ id }) => id),
    ...deferred.map(([id]) => id),
  ]);
  for (const { id } of probes) extras.delete(id);

  const wants = [...[...extras].map((id) => wantOf(id, ["pulse"])), ...probes];
  const complete = sum(wants.map(costOf)) <= BUDGET.probe;
  const listing = complete ? 0 : CORE_COST * probes.length;
  return { wants: afford(wants, BUDGET.probe - listing), complete };
}

/** What a later wave reads, after `spent` ms. */
export function planFollowUp(
  all: Progress[],
  spent: number,
  moment: Moment,
): Wave {
  const [urgent, fresh]: Want[][] = [[], []];
  for (const progress of inRotation(all)) {
    const { pull, entry, asked } = progress;
    const aspects = nextAspects(progress, moment);
    if (!aspects.length) continue;
    const moved = moment.scan !== undefined &&
      entry?.updatedAt !== pull.updatedAt;
    const isUrgent = moved || asked.length > 0 || pull.state !== "OPEN";
    (isUrgent ? urgent : fresh).push(wantOf(pull.id, aspects, entry));
  }
  const wants = afford(urgent, BUDGET.finish - spent);
  // Outcomes are read whatever the budget.
  const endings = urgent.slice(wants.length)
    .filter(({ aspects }) => aspects.includes("ending"))
    .map(({ id }) => wantOf(id, ["ending"]));
  const room = BUDGET.start - spent - sum(wants.map(costOf));
  wants.push(...afford(fresh, Math.min(room, MAX_START)));
  return {
    wants: [...wants, ...endings],
    complete: wants.length === urgent.length + fresh.length,
  };
}

function wantOf(id: string, aspects: Aspect[], entry?: Entry): Want {
  return { id, aspects, threads: entry?.open?.reading?.talk.resolved.length };
}

/**
 * First those with unread updates, most recently active first, and then those
 * that have waited longest.
 */
function inRotation<T extends { entry?: Entry; pull: { updatedAt: string } }>(
  items: T[],
): T[] {
  return items.map((item) => {
    const { entry, pull: { updatedAt } } = item;
    const check = !isTalkOutdated(entry, updatedAt) &&
      entry?.open?.reading?.check;
    return { item, check: check || 0, at: Date.parse(updatedAt) };
  }).sort((a, b) => a.check - b.check || b.at - a.at).map(({ item }) => item);
}

/** The longest run of wants, from the first, that fits in `ms`. */
function afford(wants: Want[], ms: number): Want[] {
  const end = wants.findIndex((want) => (ms -= costOf(want)) < 0);
  return wants.slice(0, end < 0 ? undefined : end);
}
