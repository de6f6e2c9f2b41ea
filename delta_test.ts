import { assertEquals } from "@std/assert";
import { diff, type Fetched } from "./delta.ts";
import type { Pull } from "./model/pull.ts";
import type { DiffOptions } from "./model/settings.ts";
import { emptySnapshot } from "./model/snapshot.ts";
import { DAY } from "./model/time.ts";

const account = { host: "github.com", id: "U_ada", login: "ada" };
const day = (n: number) =>
  new Date(Date.UTC(2026, 8, 1) + n * DAY).toISOString();

function pull(fields: Partial<Pull> = {}): Pull {
  return {
    id: "PR_1",
    key: "acme/widget#1",
    url: "https://github.com/acme/widget/pull/1",
    title: "Add a locale",
    author: "ada",
    state: "OPEN",
    createdAt: day(0),
    updatedAt: day(0),
    branch: "locale",
    commit: "c1",
    base: "main",
    draft: false,
    frozen: false,
    ...fields,
  };
}

function ended(kind: "merged" | "closed" | "landed", on: number, fields = {}) {
  const at = day(on);
  return pull({
    state: kind === "merged" ? "MERGED" : "CLOSED",
    closedAt: at,
    updatedAt: at,
    outcome: { kind, at, by: "mia" },
    conversation: {
      seenAs: { updatedAt: at, commit: "c1", words: "" },
      remarks: [],
      requests: [],
      commits: [],
    },
    ...fields,
  });
}

/** Each call is a check on the given day, and gives the kinds of its deltas. */
function history() {
  const check = (
    on: number,
    pulls: Pull[],
    more: Partial<Fetched> & DiffOptions = {},
  ) => {
    const before = structuredClone(check.snapshot);
    const fetched = { account, pulls, ...more };
    const next = diff(check.snapshot, fetched, new Date(day(on)), more);
    assertEquals(check.snapshot, before, "diff changed its input");
    check.snapshot = next.snapshot;
    return next.deltas.map(({ kind }) => kind).join();
  };
  check.snapshot = emptySnapshot();
  return check;
}

Deno.test("the first check calls every open one new and no old outcome", () => {
  const check = history();
  const pulls = [pull(), ended("merged", 0, { id: "PR_2", key: "a/b#2" })];
  assertEquals(check(1, pulls), "new");
  assertEquals(check(1, pulls), "");
});

for (const kind of ["merged", "closed", "landed"] as const) {
  Deno.test(`${kind} is reported once`, () => {
    const check = history();
    check(1, [pull()]);
    assertEquals(check(3, [ended(kind, 2)]), kind);
    assertEquals(check(4, [ended(kind, 2)]), "");
  });
}

Deno.test("one that came and went between checks is reported by its outcome", () => {
  const check = history();
  check(0, []);
  assertEquals(check(3, [ended("merged", 2)]), "merged");
});

Deno.test("a reopened one is reported, and so is its later outcome", () => {
  const check = history();
  check(1, [pull()]);
  check(2, [ended("closed", 2)]);
  assertEquals(check(3, [pull({ updatedAt: day(3) })]), "reopened");
  assertEquals(check(4, [ended("closed", 4)]), "closed");
  assertEquals(check(6, [ended("closed", 5)]), "closed");
  assertEquals(check(7, [ended("merged", 7)]), "merged");
});

Deno.test("stale comes once for each quiet spell, from staleDays on", () => {
  const check = history();
  check(1, [pull()]);
  assertEquals(check(13.99, [pull()]), "");
  assertEquals(check(14, [pull()]), "stale");
  assertEquals(check(15, [pull()], { staleDays: 30 }), "");
  assertEquals(check(16, [pull()]), "");
  assertEquals(check(17, [pull({ updatedAt: day(17) })]), "");
  assertEquals(check(31, [pull({ updatedAt: day(17) })]), "stale");
  assertEquals(check(60, [pull({ updatedAt: day(40) })]), "stale");
});

Deno.test("no stale follows a new one that was stale already", () => {
  const check = history();
  assertEquals(check(20, [pull()]), "new");
  assertEquals(check(21, [pull()]), "");
});

Deno.test("a frozen one is reported once and is never stale", () => {
  const check = history();
  check(1, [pull()]);
  assertEquals(check(20, [pull({ frozen: true })]), "frozen");
  assertEquals(check(40, [pull({ frozen: true })]), "");
});

Deno.test("absence is no outcome, and a refusal is unresolved once", () => {
  const check = history();
  const refusals = { PR_1: { code: "not_found" as const, reason: "gone" } };
  check(1, [pull()]);
  assertEquals(check(2, []), "");
  assertEquals(check(3, [], { refusals }), "unresolved");
  assertEquals(check(200, [], { refusals }), "");
  assertEquals(check.snapshot.pullRequests["acme/widget#1"].state, "OPEN");
  assertEquals(check(201, [ended("merged", 4)]), "merged");
});

Deno.test("a rename moves the entry and causes no delta", () => {
  const check = history();
  check(1, [pull()]);
  assertEquals(check(2, [pull({ key: "neo/gadget#1" })]), "");
  assertEquals(Object.keys(check.snapshot.pullRequests), ["neo/gadget#1"]);
});

Deno.test("a reused repository name loses neither pull request", () => {
  const check = history();
  check(1, [pull()]);
  assertEquals(check(2, [pull({ id: "PR_2" })]), "new");
  assertEquals(check(3, [pull({ id: "PR_2" })]), "");
  assertEquals(
    check(4, [ended("merged", 3, { key: "old/widget#1" })]),
    "merged",
  );
});

Deno.test("a pruned outcome never resurfaces, even when it is touched", () => {
  const check = history();
  check(1, [pull()]);
  check(10, [ended("merged", 2)]);
  check(99, []);
  assertEquals(Object.keys(check.snapshot.pullRequests).length, 1);
  check(100, []);
  assertEquals([check.snapshot.pullRequests, check.snapshot.log], [{}, []]);
  for (const on of [101, 102, 300]) {
    assertEquals(check(on, [ended("merged", 2, { updatedAt: day(on) })]), "");
  }
  assertEquals(check.snapshot.scan?.pruned, {});
});

Deno.test("an ignored repository's entries stay and their news waits", () => {
  const check = history();
  check(1, [pull()]);
  const before = check.snapshot.pullRequests;
  const ignoreRepos = ["ACME/*"];
  assertEquals(check(200, [ended("merged", 2)], { ignoreRepos }), "");
  assertEquals(check.snapshot.pullRequests, before);
  assertEquals(check(201, [ended("merged", 2)]), "merged");
});

Deno.test("a muted kind is consumed without being reported or logged", () => {
  const check = history();
  assertEquals(check(1, [pull()], { mute: ["new"] }), "");
  assertEquals(check(2, [pull()]), "");
  assertEquals(check.snapshot.log, []);
});

Deno.test("entries and the log record the head at that time", () => {
  const check = history();
  check(1, [pull()]);
  check(2, [pull({ commit: "c2" })]);
  check(3, [pull({ commit: "c2" })]);
  const { pullRequests, log } = check.snapshot;
  assertEquals(
    [log?.[0].events[0].provenance, pullRequests["acme/widget#1"].provenance],
    [
      { recordedAt: day(1), headRefName: "locale", headRefOid: "c1" },
      { recordedAt: day(2), headRefName: "locale", headRefOid: "c2" },
    ],
  );
});

Deno.test("a clock that is behind does not get an outcome pruned early", () => {
  const check = history();
  check(1, [pull()]);
  check(-100, [ended("merged", 2)]);
  check(3, []);
  assertEquals(Object.keys(check.snapshot.pullRequests), ["acme/widget#1"]);
});
