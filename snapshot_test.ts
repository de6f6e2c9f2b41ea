import fs from "node:fs/promises";
import { assert, assertEquals, assertMatch } from "@std/assert";
import { log } from "./mod.ts";
import { REFUSALS } from "./testing/fake_github.ts";
import type { FakePull } from "./testing/fake_pull.ts";
import { failureOf, test } from "./testing/harness.ts";

/** A snapshot as dsh-pr-watch writes it. */
function bare(lastCheck: string, pulls: FakePull[]): string {
  const entries = pulls.map((
    { key, url, title, state, createdAt, updatedAt },
  ) => [
    key,
    { url, title, state, createdAt, updatedAt, staleReported: false },
  ]);
  const pullRequests = Object.fromEntries(entries);
  return JSON.stringify({ version: 1, lastCheck, pullRequests }, null, 2);
}

test("a file with only the first fields has its pending outcomes reported", async ({ world, news, write }) => {
  const [merged, moved, gone, quiet, done] = [
    "a/b",
    "old/name",
    "x/y",
    "a/b",
    "a/b",
  ]
    .map((repo) => world.open(repo, "A"));
  quiet.comment("mia", "An old comment");
  done.merge();
  world.open("a/b", "Before the last check").merge();
  const text = bare(world.tick(), [merged, moved, gone, quiet, done]);
  write("snapshot.json", `\ufeff${text.replaceAll("\n", "\r\n")}`);
  merged.merge();
  moved.close().repository.rename("new/name");
  gone.repository.access = "gone";
  world.open("a/b", "Since the last check").merge();

  assertEquals(await news(), [
    "merged a/b#1",
    "merged a/b#5",
    "closed new/name#1",
    "unresolved x/y#1",
  ]);
  assertEquals(await news(), []);
});

test("fields that this version does not know are kept", async ({ world, check, write, files }) => {
  const snapshot = JSON.parse(bare(world.time, [world.open("a/b", "A")]));
  snapshot.note = snapshot.pullRequests["a/b#1"].note = "mine";
  write("snapshot.json", JSON.stringify(snapshot));
  await check();
  const { note, pullRequests } = JSON.parse(files()["snapshot.json"]);
  assertEquals([note, pullRequests["a/b#1"].note], ["mine", "mine"]);
});

test("each account has its own memory", async ({ world, check, news, options, github }) => {
  const adas = world.open("a/b", "Ada's");
  await check();
  world.login = "bea";
  const beas = world.open("a/b", "Bea's");
  assertEquals(await news(), ["new a/b#2"]);
  assertEquals([await news(), github.waves], [[], 1]);
  adas.merge();
  beas.close();
  assertEquals((await log(options)).entries[0].key, beas.key);
  world.login = "ada";
  assertEquals(await news(), ["merged a/b#1"]);
  assertEquals((await check({ offline: true })).account, "github.com/ada");
  world.login = "bea";
  assertEquals(await news(), ["closed a/b#2"]);
});

test("each host has its own memory, and sees no other's ids", async ({ world, check, news, github }) => {
  const pull = world.open("a/b", "A");
  await check();
  const hostname = "ghe.example";
  assertEquals((await check({ hostname, offline: true })).open, []);
  assertEquals(await news({ hostname }), ["new a/b#1"]);
  assert(!JSON.stringify(github.requests.slice(0, 2)).includes(pull.id));
  assertEquals([await news(), await news({ hostname })], [[], []]);
});

test("only the user can read the folder and its files", async ({ check, stateDir, snapshotPath }) => {
  await Deno.chmod(stateDir, 0o755);
  await check();
  const modes = [stateDir, snapshotPath].map((it) =>
    Deno.statSync(it).mode! & 0o777
  );
  assertEquals(modes, [0o700, 0o600]);
});

test("a corrupt file is set aside byte for byte, and the output says so", async ({ world, check, write, stateDir, github, options }) => {
  world.open("a/b", "A");
  const bytes = new Uint8Array([0x7b, 0xff, 0, 0x22]);
  write("snapshot.json", bytes);
  assertEquals((await failureOf(log(options))).code, "snapshot_unusable");
  const { deltas, notices } = await check();
  assertEquals(deltas.length, 1);
  assertMatch(notices[0], /snapshot\.corrupt-1\.json/);

  write("snapshot.json", '{"version": 1, "pullRequests": []}');
  github.fault = () => REFUSALS.rateLimited;
  const { code, message } = await failureOf(check());
  assertEquals(code, "rate_limited");
  assertMatch(message, /snapshot\.corrupt-2\.json/);
  assertEquals(Deno.readFileSync(`${stateDir}/snapshot.corrupt-1.json`), bytes);
});

test("a newer, unreadable or huge file is refused and left in place", async ({ check, write, files, snapshotPath }) => {
  write("snapshot.json", '{"version": 2}');
  assertEquals((await failureOf(check())).code, "snapshot_unusable");
  assertEquals(files(), { "snapshot.json": '{"version": 2}' });

  await Deno.truncate(snapshotPath, 129 * 1024 * 1024);
  assertEquals((await failureOf(check())).code, "too_large");

  await Deno.remove(snapshotPath);
  await Deno.mkdir(snapshotPath);
  assertEquals((await failureOf(check())).code, "snapshot_unusable");
  assert(Deno.statSync(snapshotPath).isDirectory);
});

test("a file that names no account waits for its own host", async ({ world, check, news, write }) => {
  const pull = world.open("a/b", "A");
  write("snapshot.json", bare(world.time, [pull]));
  pull.merge();
  assertEquals((await check({ hostname: "ghe.example" })).since, null);
  assertEquals(await news(), ["merged a/b#1"]);
});

test("the file is synced before delivery, and its folder after the rename", async ({ check, stateDir }) => {
  const steps: string[] = [];
  const { open, rename } = fs;
  fs.rename = (from, to) => (steps.push("rename"), rename(from, to));
  fs.open = async (path, ...rest) => {
    const file = await open(path, ...rest);
    const step = path === stateDir ? "sync folder" : "sync file";
    return Object.assign(file, {
      sync: () => Promise.resolve(void steps.push(step)),
    });
  };
  await check({ deliver: () => steps.push("deliver") })
    .finally(() => Object.assign(fs, { open, rename }));
  assertEquals(steps, ["sync file", "deliver", "rename", "sync folder"]);
});
