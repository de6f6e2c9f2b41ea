// The reading half of a check. The first wave lists what is new or finished
// and probes what is known, side by side; later waves follow up on what moved.
import { type Fetched, identify } from "../delta.ts";
import { type Client, LANES } from "../github/client.ts";
import type { Want } from "../github/fields.ts";
import { findByKey, readPulls } from "../github/pulls.ts";
import { inRepos } from "../model/keys.ts";
import type { DiffOptions } from "../model/settings.ts";
import {
  entriesOf,
  type Scan,
  type Snapshot,
  type Tracked,
} from "../model/snapshot.ts";
import { isOutcomeNews, scanOf } from "../rules/watermark.ts";
import { planFollowUp, planProbes } from "./budget.ts";
import { Sightings } from "./collected.ts";
import { Survey } from "./discover.ts";
import { proveReleases } from "./releases.ts";

const MAX_WAVES = 7;

const ROTATION_NOTICE =
  "There is more to read than GitHub allows one check. Outcomes are " +
  "complete; turns and comments are read in rotation, most recently active " +
  "first, and later checks fill them in.";

interface Job {
  client: Client;
  seen: Sightings;
  scan: Scan | undefined;
  settings: Required<DiffOptions>;
  withReleases: boolean;
  isIgnored(key: string): boolean;
}

export async function fetchChanges(
  client: Client,
  snapshot: Snapshot,
  settings: Required<DiffOptions>,
): Promise<Fetched & { notices: string[] }> {
  const seen = new Sightings();
  const scan = scanOf(snapshot);
  const isIgnored = inRepos(settings.ignoreRepos);
  const withReleases = !!scan && !settings.mute.includes("released");
  const job: Job = { client, seen, scan, settings, withReleases, isIgnored };

  const survey = await firstWave(job, entriesOf(snapshot));
  const entries = identify(snapshot, { pulls: seen.all, ids: seen.ids });

  await survey.reconcile(tally(job, entries));
  seen.addListed(survey.readings);
  const complete = await followUp(job, entries);
  const releases = withReleases
    ? await proveReleases(client, seen, entries, scan, isIgnored)
    : undefined;

  return {
    account: client.account,
    readAt: client.readAt,
    pulls: seen.all,
    ids: seen.ids,
    refusals: seen.refusals,
    proofs: releases?.proofs,
    reach: survey.reach,
    notices: [
      ...survey.notices,
      ...seen.notices(entries),
      ...releases?.notices ?? [],
      ...complete ? [] : [ROTATION_NOTICE],
    ],
  };
}

async function firstWave(job: Job, tracked: Tracked[]): Promise<Survey> {
  const { client, seen, scan, settings, withReleases, isIgnored } = job;
  const entries = tracked.filter(({ key }) => !isIgnored(key));
  const deferredIds = Object.entries(scan?.deferred ?? {})
    .filter(([, { key }]) => !isIgnored(key)).map(([id]) => id);
  const { wants, complete } = planProbes(entries, deferredIds, withReleases);
  const keys = entries.filter(({ id }) => !id).map(({ key }) => key);
  const probesCoverAll = scan && !scan.hidden && complete && !keys.length &&
    !settings.ignoreRepos.length;

  const survey = new Survey(client, scan, withReleases);
  const [, probed, identified] = await Promise.all([
    survey.start(!probesCoverAll),
    readPulls(client, wants, LANES - 1),
    findByKey(client, keys),
  ]);
  seen.addRead(wants, probed);
  seen.addListed(survey.readings);
  seen.addIdentified(identified);
  return survey;
}

/** How many were seen open, and by how many the finished ones should have grown. */
function tally(
  { client, seen, scan }: Job,
  entries: Map<string, Tracked>,
): { open: number; ended: number } {
  let [open, ended] = [0, 0];
  for (const pull of seen.all) {
    const entry = entries.get(pull.id);
    const wasFinished = entry ? entry.state !== "OPEN" : false;
    if (pull.state === "OPEN") {
      if (pull.author === client.account.login) open++;
      if (wasFinished) ended--;
    } else if (!wasFinished && !scan?.deferred[pull.id]) {
      if (isOutcomeNews(pull, entry, scan)) ended++;
    }
  }
  return { open, ended };
}

/** Reads on until all is known. Tells whether the budget allowed that. */
async function followUp(
  { client, seen, scan, settings, isIgnored }: Job,
  entries: Map<string, Tracked>,
): Promise<boolean> {
  // Absence from a listing is no outcome: whatever is missing is looked up.
  // An entry whose id is unknown stands under its key, and was asked by that.
  const missing = [...entries].filter(([id, { state, key }]) =>
    state === "OPEN" && id !== key && !isIgnored(key) &&
    !seen.pulls.has(id) && !seen.asked.has(id)
  ).map(([id]): Want => ({ id, parts: ["ending"] }));

  for (let wave = 2; wave <= MAX_WAVES; wave++) {
    const pulls = seen.all.filter(({ key }) => !isIgnored(key));
    const progress = pulls.map((pull) => ({
      pull,
      entry: entries.get(pull.id),
      asked: seen.asked.get(pull.id) ?? [],
    }));
    const plan = planFollowUp(progress, client.spent, scan, settings.bots);
    const wants = [...missing.splice(0), ...plan.wants];
    if (!wants.length) return plan.complete;
    seen.addRead(wants, await readPulls(client, wants));
  }
  return false;
}
