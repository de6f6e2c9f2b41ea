// The reading half of a check. The first wave lists what is new or finished
// and probes what is known, side by side; later waves follow up on what moved.
import { type Client, LANES } from "./client.ts";
import { groupBy, sum } from "./collections.ts";
import { type DiffOptions, type Fetched, identify } from "./delta.ts";
import { findByKey, isReading, readPulls } from "./github.ts";
import { inRepos, repoOf } from "./keys.ts";
import { hiddenNotices, Listing } from "./listing.ts";
import { entriesOf, type Scan, type Snapshot, type Tracked } from "./memory.ts";
import {
  inRotation,
  nextParts,
  type Part,
  probeParts,
  type Want,
} from "./plan.ts";
import { CORE_COST, costOfWant } from "./queries.ts";
import { awaitsRelease } from "./release.ts";
import { isOutcomeNews, type Reach, scanOf, scanStart } from "./scan.ts";
import { proveReleases } from "./shipped.ts";
import { Sightings } from "./sightings.ts";
import { compareTimes, latest } from "./time.ts";

/**
 * The estimated server time, in ms, up to which a check probes, starts on
 * further pull requests, and finishes those that it started or that just moved.
 * One wave starts only so many, since their threads are not known beforehand.
 */
const BUDGET = { probe: 44_000, start: 46_000, finish: 52_000, wave: 30_000 };
const MAX_WAVES = 7;
/** Finished ones that are probed, for a review that left `updatedAt` alone. */
const PROBED_FINISHED = 5;

const ROTATION_NOTICE =
  "There is more to read than GitHub allows one check. Outcomes are " +
  "complete; turns and comments are read in rotation, most recently active " +
  "first, and later checks fill them in.";

interface Job {
  client: Client;
  snapshot: Snapshot;
  scan: Scan | undefined;
  settings: Required<DiffOptions>;
  isIgnored(key: string): boolean;
  seen: Sightings;
}

export async function fetchChanges(
  client: Client,
  snapshot: Snapshot,
  settings: Required<DiffOptions>,
): Promise<Fetched & { notices: string[] }> {
  const isIgnored = inRepos(settings.ignoreRepos);
  const seen = new Sightings();
  const scan = scanOf(snapshot);
  const job: Job = { client, snapshot, scan, settings, isIgnored, seen };

  const { ids, reach, hidden } = await firstWave(job);
  const entries = identify(snapshot, { pulls: [...seen.pulls.values()], ids });
  const complete = await followUp(job, entries);
  const pulls = [...seen.pulls.values()];
  const { proofs, notices } = followsReleases(job)
    ? await proveReleases(client, seen, entries, scan, isIgnored)
    : { proofs: {}, notices: [] };

  const keyOf = (id: string): string | undefined => {
    const entry = entries.get(id);
    const pull = seen.pulls.get(id);
    const matters = pull || (entry?.state === "OPEN" && !entry.archived);
    return matters ? (pull ?? entry)?.key : undefined;
  };
  return {
    account: client.account,
    readAt: client.readAt,
    refusals: seen.refusals,
    pulls,
    ids,
    proofs,
    reach,
    notices: [
      ...hidden,
      ...seen.notices(keyOf),
      ...notices,
      ...complete ? [] : [ROTATION_NOTICE],
    ],
  };
}

function followsReleases({ scan, settings }: Job): boolean {
  return scan !== undefined && !settings.mute.includes("released");
}

async function firstWave(
  job: Job,
): Promise<{ ids: Record<string, string>; reach: Reach; hidden: string[] }> {
  const { client, scan, seen } = job;
  const entries = entriesOf(job.snapshot).filter((it) =>
    !job.isIgnored(it.key)
  );
  const { wants, complete } = planProbes(job, entries);
  const unidentified = entries.filter((it) => !it.id).map((it) => it.key);
  // Where probes cannot account for every open one, list them all at once.
  const listAll = !scan || !complete || unidentified.length > 0 ||
    scan.hidden === true || job.settings.ignoreRepos.length > 0;

  const [{ open, finished, newest, from }, probed, identified] = await Promise
    .all([
      survey(job, listAll),
      readPulls(client, wants, LANES - 1),
      findByKey(client, unidentified),
    ]);
  seen.addRead(wants, probed);
  seen.addListed([...finished.readings, ...open.readings]);
  const ids: Record<string, string> = {};
  for (const [key, found] of identified) {
    if (!isReading(found)) seen.refusals[key] = found;
    else {
      ids[key] = found.node.id;
      seen.addListed([found]);
    }
  }

  const accountedFor =
    [...seen.pulls.values()].filter((pull) =>
      pull.state === "OPEN" && pull.author === client.account.login
    ).length;
  if (accountedFor !== open.total) {
    seen.addListed((await open.read(client)).readings);
  }
  // More finished ones than were seen to finish: some were hidden with no sign.
  const tracked = new Map(entriesOf(job.snapshot).map((it) => [it.id, it]));
  const ended = [...seen.pulls.values()].filter((pull) =>
    pull.state !== "OPEN" && isOutcomeNews(pull, tracked.get(pull.id), scan)
  );
  if (
    scan?.finished !== undefined &&
    finished.total - scan.finished > ended.length
  ) {
    await finished.read(client, () => finished.reaches(scan.floor));
    seen.addListed(finished.readings);
  }
  const endings = finished.hidden(from);
  const hidden = hiddenNotices([...open.hidden(), ...endings]);
  const endingHidden = endings.length > 0;
  return {
    ids,
    hidden,
    reach: {
      newest,
      hidden: !!hidden[0],
      endingHidden,
      finished: finished.total,
    },
  };
}

/** Lists the newest open ones, and all that finished since the last scan. */
async function survey(
  job: Job,
  listAll: boolean,
): Promise<{ open: Listing; finished: Listing; newest: string; from: string }> {
  const { client, scan } = job;
  const open = new Listing("open");
  const finished = new Listing(
    "finished",
    followsReleases(job) ? ["releases"] : [],
  );
  await Listing.turn(client, [[open, listAll ? 100 : 10], [finished, 20]]);
  const newest = latest(
    [...open.readings, ...finished.readings].map(({ node }) => node.updatedAt),
  );
  const from = scan?.from ?? scanStart(newest);
  // A scan that is held back meets mostly old merges, so it stays thin.
  if (scan?.hidden) finished.parts = [];
  await Promise.all([
    finished.read(client, () => finished.reaches(from)),
    open.read(client, () => !listAll),
  ]);
  return { open, finished, newest, from };
}

/** What the first wave reads by id, and whether that covers every open one. */
function planProbes(
  job: Job,
  entries: Tracked[],
): { wants: Want[]; complete: boolean } {
  const extras = new Map<string, Part[]>();
  const add = (id: string | undefined, part: Part): unknown =>
    id && extras.set(id, [...extras.get(id) ?? [], part]);
  const finished = entries.filter((entry) => entry.state !== "OPEN")
    .sort((a, b) => compareTimes(b.updatedAt, a.updatedAt));
  for (const { id } of finished.slice(0, PROBED_FINISHED)) add(id, "pulse");
  if (followsReleases(job)) {
    const awaiting = finished.filter(awaitsRelease);
    for (const [first] of groupBy(awaiting, (it) => repoOf(it.key)).values()) {
      add(first.id, "releases");
    }
  }
  for (const [id, { key }] of Object.entries(job.scan?.deferred ?? {})) {
    if (!job.isIgnored(key)) add(id, "pulse");
  }

  const open = entries.filter((entry) => entry.state === "OPEN")
    .map((entry) => ({ entry, updatedAt: entry.updatedAt }));
  const probes = inRotation(open).flatMap(({ entry }) =>
    entry.id
      ? {
        id: entry.id,
        parts: probeParts(entry),
        threads: entry.talk?.resolved.length,
      }
      : []
  );
  for (const { id } of probes) extras.delete(id);
  const wants = [
    ...[...extras].map(([id, parts]) => ({ id, parts })),
    ...probes,
  ];
  const complete = afford(wants, BUDGET.probe).length === wants.length;
  const listing = complete ? 0 : CORE_COST * probes.length;
  return { wants: afford(wants, BUDGET.probe - listing), complete };
}

/** Reads on until all is known. Tells whether the budget allowed that. */
async function followUp(
  { client, scan, settings, isIgnored, seen }: Job,
  entries: Map<string, Tracked>,
): Promise<boolean> {
  for (let wave = 2;; wave++) {
    // Absence from a listing is no outcome: whatever is missing is looked up.
    const missing = [...entries].filter(([id, { state, key }]) =>
      state === "OPEN" && id !== key && !isIgnored(key) &&
      !seen.pulls.has(id) && !seen.asked.has(id)
    ).map(([id]): Want => ({ id, parts: ["ending"] }));
    const unfinished = [...seen.pulls.values()]
      .filter((pull) => !isIgnored(pull.key))
      .flatMap((pull) => {
        const { id, updatedAt } = pull;
        const [entry, asked] = [entries.get(id), seen.asked.get(id) ?? []];
        const parts = nextParts({ pull, entry, asked }, scan, settings.bots);
        const moved = scan !== undefined && entry?.updatedAt !== updatedAt;
        const started = moved || asked.length > 0 || pull.state !== "OPEN";
        const threads = entry?.talk?.resolved.length;
        return parts.length
          ? { id, parts, threads, entry, updatedAt, started }
          : [];
      });
    const next = inRotation(unfinished);

    const started = afford(
      next.filter((want) => want.started),
      BUDGET.finish - client.spent,
    );
    const fresh = afford(
      next.filter((want) => !want.started),
      Math.min(
        BUDGET.start - client.spent - sum(started.map(costOfWant)),
        BUDGET.wave,
      ),
    );
    // Outcomes are read whatever the budget.
    const endings = next.filter((want) =>
      want.parts.includes("ending") && !started.includes(want)
    ).map(({ id }): Want => ({ id, parts: ["ending"] }));
    const wants = [...missing, ...endings, ...started, ...fresh];
    if (!wants.length || wave > MAX_WAVES) return !next.length;
    seen.addRead(wants, await readPulls(client, wants));
  }
}

/** The longest run of wants, from the first, that fits in `ms`. */
function afford<T extends Want>(wants: T[], ms: number): T[] {
  const end = wants.findIndex((want) => (ms -= costOfWant(want)) < 0);
  return end < 0 ? wants : wants.slice(0, end);
}
