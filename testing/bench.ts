// The built CLI beside the other ways to get its answer, through real gh and
// with GitHub's latency modelled. `docs/performance.md` has the method.
import { join } from "@std/path";
import { DAY } from "../model/time.ts";
import { contributor } from "./accounts.ts";
import {
  deno,
  outputOf,
  run,
  SCRIPT,
  stateDirOf,
  tightFlags,
} from "./commands.ts";
import { diagnosis } from "./fake_ci.ts";
import { FakeGitHub } from "./fake_github.ts";
import type { FakePull } from "./fake_pull.ts";
import { serve, type Server } from "./server.ts";
import { World } from "./world.ts";

const RUNS = 5;

type Peer = (server: Server, known: string[]) => Promise<void>;

const searchAndView: Peer = async ({ env }, known) => {
  const search =
    "gh search prs --author @me --state open --limit 1000 --json url";
  const open = await outputOf(search.split(" "), { env });
  for (const url of known.filter((url) => !open.includes(`"${url}"`))) {
    await outputOf(["gh", "pr", "view", url, "--json", "state,mergedAt"], {
      env,
    });
  }
};

const DASHBOARD = `query($endCursor: String) {
  search(type: ISSUE, query: "is:pr is:open author:@me", first: 20, after: $endCursor) {
    pageInfo { hasNextPage endCursor }
    nodes { ... on PullRequest {
      url title mergeable mergeStateStatus reviewDecision statusCheckRollup { state }
      comments { totalCount } reviews { totalCount } reviewThreads { totalCount }
    } } } }`;

/** In one gh process, which is the fastest way to page it. */
const dashboard: Peer = async ({ env }) => {
  const query = `query=${DASHBOARD}`;
  await outputOf(["gh", "api", "graphql", "--paginate", "-f", query], { env });
};

const VIEWED =
  "title,state,headRefName,baseRefName,labels,mergeable,reviewRequests,comments,reviews";
const THREADS =
  `{ repository(owner: "acme", name: "widget") { pullRequest(number: 1) {
  reviewThreads(first: 100) { nodes { id isResolved path line
    comments(first: 50) { nodes { body diffHunk author { login } } } } } } } }`;

const merge = (pull: FakePull): unknown => pull.merge();
const review = (pull: FakePull): unknown =>
  pull.review("mia", "COMMENTED", "Why?");

const CASES: [
  string,
  number,
  number,
  (pull: FakePull) => unknown,
  Peer,
  number,
][] = [
  ["30 open, 5 just merged", 30, 5, merge, searchAndView, 3],
  ["300 open, 20 just merged", 300, 20, merge, searchAndView, 3],
  ["30 open, no change", 30, 0, merge, dashboard, 3],
  ["300 open, no change", 300, 0, merge, dashboard, 6],
  ["30 open, 3 with new reviews", 30, 3, review, dashboard, 1.7],
];

/** The median of each, in ms, with the runs interleaved. */
async function race(
  runs: number,
  ...rivals: (() => Promise<unknown>)[]
): Promise<number[]> {
  const times = rivals.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [i, rival] of rivals.entries()) {
      const start = performance.now();
      await rival();
      times[i].push(performance.now() - start);
    }
  }
  return times.map((own) => Math.round(own.sort((a, b) => a - b)[runs >> 1]));
}

console.log((await outputOf(["gh", "--version"])).split("\n")[0]);
const local: object[] = [];
const rows: object[] = [];
for (const [name, open, touched, act, peer, target] of CASES) {
  if (Deno.args.length && !name.includes(Deno.args[0])) continue;
  const world = new World(Date.now() - 250 * DAY);
  await using server = await serve(new FakeGitHub(world));
  const { env, home } = server;
  const cli = (...args: string[]): Promise<string> =>
    outputOf([...deno(SCRIPT, ...tightFlags(server)), ...args], { env });
  const pulls = await contributor(world, { open, finished: 1000 }, cli);
  await cli();
  world.wait(0.1);
  pulls.slice(0, touched).forEach(act);

  const path = join(stateDirOf(server), "snapshot.json");
  const before = await Deno.readFile(path);
  server.slow = true;
  const [ours, theirs] = await race(RUNS, async () => {
    await Deno.writeFile(path, before);
    const { deltas } = JSON.parse(await cli("--json"));
    const named = new Set(deltas.map(({ key }: { key: string }) => key));
    if (named.size !== touched) throw new Error(`Wrong answer for ${name}`);
  }, () => peer(server, pulls.map(({ url }) => url)));
  const faster = +(theirs / ours).toFixed(2);
  rows.push({ name, "pr-watch ms": ours, "peer ms": theirs, faster, target });

  if (touched !== 20) continue;
  const empty = join(home, "empty.js");
  await Deno.writeTextFile(empty, "");
  for (
    const arg of ["status --offline --short", "--offline", "log", "--help"]
  ) {
    const [ours, floor] = await race(
      21,
      () => cli(...arg.split(" ")),
      () => outputOf(deno(empty), { env }),
    );
    local.push({
      name: `${arg}, ${open} open`,
      "ms over an empty script": ours - floor,
      target: 100,
    });
  }
}
{
  const world = new World(Date.now() - DAY);
  const github = Object.assign(new FakeGitHub(world), { lenient: true });
  await using server = await serve(github);
  const pull = world.open("acme/widget", "Retry uploads");
  pull.comment("zed", "Hello");
  pull.review("mia", "CHANGES_REQUESTED", "Please fix", [
    "Why?",
    "Nit",
    "And here",
  ]);
  pull.ci({
    build: "SUCCESS",
    test: "SUCCESS",
    docs: "SUCCESS",
    types: "SUCCESS",
  }).rerun({ lint: "FAILURE" }, diagnosis("Lint", "a.ts", 1, "Unused"));
  server.slow = true;
  const { env } = server;
  const [ours, theirs] = await race(
    RUNS,
    () =>
      outputOf([...deno(SCRIPT, ...tightFlags(server)), "show", pull.key], {
        env,
      }),
    async () => {
      await outputOf(["gh", "pr", "view", pull.url, "--json", VIEWED], { env });
      const { stdout, stderr } = await run(["gh", "pr", "checks", pull.url], {
        env,
      });
      if (!stdout.includes("lint")) {
        throw new Error(`gh pr checks failed: ${stderr}`);
      }
      await outputOf(["gh", "api", "graphql", "-f", `query=${THREADS}`], {
        env,
      });
    },
  );
  rows.push({
    name: "show",
    "pr-watch ms": ours,
    "peer ms": theirs,
    faster: +(theirs / ours).toFixed(2),
    target: 2,
  });
}
console.table(rows);
console.table(local);
