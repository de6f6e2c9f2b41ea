// Reads the user's open and latest finished pull requests, to rank their
// repositories.
import { toPull } from "./decode.ts";
import { identify } from "./delta.ts";
import type { Repos } from "./findings.ts";
import { readPulls } from "./github.ts";
import { inRepos } from "./keys.ts";
import { hiddenNotices, Listing } from "./listing.ts";
import type { Want } from "./parts.ts";
import { type Context, reading } from "./session.ts";
import { Sightings } from "./sightings.ts";
import { isStale } from "./standing.ts";
import { rankRepos } from "./tiers.ts";

const LATEST_FINISHED = 300;

export function runRepos(context: Context<Repos>): Promise<Repos> {
  const { ignoreRepos, staleDays } = context.config;
  return reading(context, async ({ client, snapshot, notices }) => {
    const seen = new Sightings();
    const finished = new Listing("finished");
    const readFinished = async (): Promise<void> => {
      await finished.read(
        client,
        () => finished.found.length >= LATEST_FINISHED,
      );
      const latest = finished.readings.slice(0, LATEST_FINISHED);
      // Only its closing event tells a landed one from a rejected one.
      const wants = latest.map(toPull).filter(({ outcome }) => !outcome)
        .map(({ id }): Want => ({ id, parts: ["ending"] }));
      seen.addListed(latest);
      seen.addRead(wants, await readPulls(client, wants));
    };
    const [open] = await Promise.all([
      new Listing("open").read(client),
      readFinished(),
    ]);
    seen.addListed(open.readings);

    const isIgnored = inRepos(ignoreRepos);
    const pulls = seen.all.filter(({ key }) => !isIgnored(key));
    const entries = identify(snapshot, { pulls });
    const now = context.now();
    const hidden = hiddenNotices([
      ...open.hidden(),
      ...finished.hidden(),
      ...Object.values(seen.refusals),
    ]);
    return {
      result: {
        repos: rankRepos(
          pulls,
          (pull) => isStale(pull, entries.get(pull.id), staleDays, now),
        ),
        notices: [...notices, ...hidden],
      },
    };
  });
}
