// Damaged input gives a clear error or a well-formed answer, never a crash.
import { assert, assertEquals } from "@std/assert";
import { type Action, perform } from "../actions/action.ts";
import { ACTIONS } from "../actions/mod.ts";
import type { GhRunner } from "../gh.ts";
import { PrWatchError } from "../mod.ts";
import { layOut, personVoice } from "../output/terminal.ts";
import { untidy } from "./accounts.ts";
import { type Rig, test } from "./harness.ts";
import { Mishaps } from "./mishaps.ts";
import { Random } from "./random.ts";

const ROUNDS = 300;
const ODD = [
  null,
  0,
  -1,
  1e99,
  "",
  "x",
  "\x1b[2J",
  "__proto__",
  "9999-99-99",
  true,
  [],
  {},
  [null],
];

/** Cuts the text, changes a character, or swaps one JSON value for an odd one. */
function damage(text: string, random: Random): string {
  const at = random.below(text.length);
  if (random.chance(0.1)) return text.slice(0, at);
  if (random.chance(0.1)) {
    return text.slice(0, at) + String.fromCharCode(random.below(300)) +
      text.slice(at + 1);
  }
  const start = text.indexOf("{");
  let count = 0;
  const json = JSON.parse(text.slice(start), (_, value) => (count++, value));
  let victim = random.below(count);
  const swap = (_: string, value: unknown) =>
    victim-- ? value : random.pick([...ODD, undefined]);
  return text.slice(0, start) + JSON.stringify(json, swap);
}

/** Tells whether the action gave an answer. */
async function endures(
  { options }: Rig,
  action: Action,
  args: object,
): Promise<boolean> {
  try {
    const result = await perform(action, { ...options, ...args });
    action.result.parse(result);
    assert(!layOut(action.view(result, personVoice()), {}).includes("\x1b"));
    return true;
  } catch (error) {
    if (error instanceof PrWatchError) return false;
    throw error;
  }
}

async function busyAccount({ world, check }: Rig) {
  untidy(world, 10, 1);
  await check();
  world.pulls[0].merge().repository.release("v1");
  world.pulls[1].close();
  world.pulls[2].review("mia", "CHANGES_REQUESTED", "No", ["Why?"]);
}

test("damaged replies", async (rig) => {
  const random = new Random(1);
  await busyAccount(rig);
  using _ = new Mishaps(rig.github, random);
  const gh: GhRunner = async (call) => {
    const output = await rig.github.gh(call);
    return random.chance(0.5)
      ? output
      : { ...output, stdout: damage(output.stdout, random) };
  };
  const calls: [Action, object][] = [
    [ACTIONS.check, { dryRun: true, all: true }],
    [ACTIONS.review, {}],
    [ACTIONS.status, {}],
    [ACTIONS.shipped, {}],
    [ACTIONS.show, { key: rig.world.pulls[2].key }],
    [ACTIONS.repos, {}],
    [ACTIONS.similar, { repo: "org/repo0", text: "fix it" }],
  ];
  const outcomes = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    const [action, args] = random.pick(calls);
    outcomes.add(await endures(rig, action, { ...args, gh }));
  }
  assertEquals(outcomes, new Set([true, false]));
});

for (const file of ["snapshot.json", "config.json"]) {
  test(`a damaged ${file}`, async (rig) => {
    const random = new Random(2);
    await busyAccount(rig);
    await rig.check();
    rig.write(
      "config.json",
      '{"staleDays":3,"ignoreRepos":["a/*"],"bots":["x"],"mute":["new"],"hostname":"github.com"}',
    );
    const clean = rig.files()[file];
    const outcomes = new Set();
    for (let round = 0; round < ROUNDS; round++) {
      rig.write(file, damage(clean, random));
      outcomes.add(await endures(rig, ACTIONS.log, { since: "99w" }));
      await endures(rig, ACTIONS.check, { dryRun: true, all: true });
    }
    assertEquals(outcomes, new Set([true, false]));
  });
}
