// Which pull requests a wave reads. GitHub allows 60 s of server time a minute,
// so a large account is read in rotation.
import {
  CORE_COST,
  costOfWant,
  type Part,
  type Want,
} from "../github/fields.ts";
import { append, groupBy, sum } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import type { Entry, Scan, Tracked } from "../model/snapshot.ts";
import { compareTimes } from "../model/time.ts";
import { awaitsRelease } from "../rules/release.ts";
import { isTalkOutdated } from "../rules/transition.ts";
import { nextParts, probeParts, type Progress } from "./plan.ts";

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
  deferredIds: string[],
  withReleases: boolean,
): Wave {
  const known = entries.filter((it): it is Tracked & { id: string } => !!it.id);
  const finished = known.filter(({ state }) => state !== "OPEN")
    .sort((a, b) => compareTimes(b.updatedAt, a.updatedAt));
  const awaiting = withReleases ? finished.filter(awaitsRelease) : [];
  const extras = new Map<string, Part[]>();
  for (const { id } of finished.slice(0, PROBED_FINISHED)) {
    append(extras, id, "pulse");
  }
  for (const id of deferredIds) append(extras, id, "pulse");
  for (const [{ id }] of groupBy(awaiting, ({ key }) => repoOf(key)).values()) {
    append(extras, id, "releases");
  }

  const open = known.filter(({ state }) => state === "OPEN");
  const probes = inRotation(open.map((entry) => ({ entry, pull: entry })))
    .map(({ entry }) => wantOf(entry.id, probeParts(entry), entry));
  for (const { id } of probes) extras.delete(id);

  const wants = [...extras].map(([id, parts]) => wantOf(id, parts)).concat(
    probes,
  );
  const complete = sum(wants.map(costOfWant)) <= BUDGET.probe;
  const listing = complete ? 0 : CORE_COST * probes.length;
  return { wants: afford(wants, BUDGET.probe - listing), complete };
}

/** What a later wave reads, after `spent` ms. */
export function planFollowUp(
  all: Progress[],
  spent: number,
  scan: Scan | undefined,
  bots: string[],
): Wave {
  const [urgent, fresh]: Want[][] = [[], []];
  for (
    const it of inRotation(all)
  ) {
    const { pull, entry, asked } = it;
    const parts = nextParts(it, scan, bots);
    if (!parts.length) continue;
    const moved = scan !== undefined && entry?.updatedAt !== pull.updatedAt;
    const isUrgent = moved || asked.length > 0 || pull.state !== "OPEN";
    (isUrgent ? urgent : fresh).push(wantOf(pull.id, parts, entry));
  }
  const wants = afford(urgent, BUDGET.finish - spent);
  // Outcomes are read whatever the budget.
  const endings = urgent.slice(wants.length)
    .filter(({ parts }) => parts.includes("ending"))
    .map(({ id }) => wantOf(id, ["ending"]));
  const room = BUDGET.start - spent - sum(wants.map(costOfWant));
  wants.push(...afford(fresh, Math.min(room, MAX_START)));
  return {
    wants: [...wants, ...endings],
    complete: wants.length === urgent.length + fresh.length,
  };
}

function wantOf(id: string, parts: Part[], entry?: Entry): Want {
  return { id, parts, threads: entry?.talk?.resolved.length };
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
    const readIn = entry && !isTalkOutdated(entry, updatedAt) && entry.readIn;
    return { item, readIn: readIn || 0, at: Date.parse(updatedAt) };
  }).sort((a, b) => a.readIn - b.readIn || b.at - a.at).map(({ item }) => item);
}

/** The longest run of wants, from the first, that fits in `ms`. */
function afford(wants: Want[], ms: number): Want[] {
  const end = wants.findIndex((want) => (ms -= costOfWant(want)) < 0);
  return wants.slice(0, end < 0 ? undefined : end);
}
