// The history behind `version1.json`, which is the file that the released
// commit 95901b6 left when its `check` and `archive` played this.
import { DAY } from "../model/time.ts";
import type { FakePull } from "./fake_pull.ts";
import type { World } from "./world.ts";

interface Player {
  check(options?: { now(): Date }): Promise<unknown>;
  archive(keys: string[]): Promise<unknown>;
}

/** Gives the pull requests by title. */
export async function playVersion1(
  world: World,
  { check, archive }: Player,
): Promise<Record<string, FakePull>> {
  const open = (title: string): FakePull => world.open("acme/widget", title);
  const [shelved, quiet] = [open("shelved"), open("quiet")];
  await check();
  shelved.close();
  await check();
  world.wait(15);
  const [red, asked, ready, torn, merged, parked] = [
    "red",
    "asked",
    "ready",
    "torn",
    "merged",
    "parked",
  ].map(open);
  await check({ now: () => new Date(world.clock + 80 * DAY) });
  red.ci({ lint: "FAILURE", test: "FAILURE" });
  asked.review("mia", "CHANGES_REQUESTED", "Please split it", ["Why?"]);
  ready.approve();
  torn.mergeable = "CONFLICTING";
  merged.merge();
  parked.ci({ lint: "FAILURE" });
  await archive([parked.key]);
  await check({ now: () => new Date(world.clock + 80 * DAY) });
  return { shelved, quiet, red, asked, ready, torn, merged, parked };
}
