// Reads pull requests by id, each with just the aspects it needs. A fault costs
// only what it touches: one pull request, and as a rule only a part of that.
import { unique } from "../model/collections.ts";
import {
  type Found,
  type Gap,
  isPull,
  overlay,
  type Pull,
} from "../model/pull.ts";
import type { Client } from "./client.ts";
import { unavailable } from "./failures.ts";
import { type Aspect, ENDING, type Want } from "./fields.ts";
import { SERVER_TIMEOUT_MS } from "./meter.ts";
import { confirmLandings } from "./outcomes.ts";
import { UNANSWERED } from "./slots.ts";
import { type Limits, readSplitting } from "./split.ts";
import { CORE_ASPECT, MAX_TRIALS } from "./troubles.ts";

/** The aspects that are asked together of a pull request that fails. */
const PARTS: [Gap, Aspect[]][] = [
  ["comments", ["pulse", "reactions", "resolved"]],
  ["comments", ["pulse", "talk"]],
  ["merge state", ["mergeable"]],
  ["merge state", ["mergeState"]],
  ["merge state", ["queue", "protection", "stack"]],
  ["checks", ["status"]],
  ["checks", ["status", "runs"]],
  ["checks", ["suites"]],
  ["checks", ["base", "baseRuns"]],
  ["details", ["ending"]],
  ["details", ["ending", "closing"]],
  ["details", ["revert"]],
  ["details", ["files"]],
  ["details", ["body", "issues", "head"]],
];

/** Reads whole connections. The answer is by the id that was asked. */
export async function readPulls(
  client: Client,
  wants: Want[],
  limits: Limits = {},
): Promise<Map<string, Found>> {
  const { troubles } = client;
  const plain = wants.flatMap((want) => {
    const bad = troubles.of(want.id);
    if (!bad) return want;
    return isWhole(bad)
      ? []
      : { ...want, aspects: want.aspects.filter((it) => !bad.includes(it)) };
  });
  const [found, ...trials] = await Promise.all([
    readSplitting(client, plain, limits),
    ...wants.filter(({ id }) => troubles.of(id)).map((want) =>
      retry(client, want, limits)
    ),
  ]);

  const failing = plain.filter(({ id }) => hasFailed(found.get(id)));
  for (const [id, it] of await readApart(client, failing, found, limits)) {
    found.set(id, it);
  }
  for (const amend of trials) amend(found);
  await confirmLandings(client, found, limits);
  return found;
}

/** Whether nothing at all is known to be safe to ask. */
function isWhole(bad: string[]): boolean {
  return !bad.length || bad.includes(CORE_ASPECT);
}

function hasFailed(found: Found | undefined): boolean {
  return !isPull(found) && found?.code === "failed";
}

/** Gives a known trouble its one try, and then adds the result to the rest. */
async function retry(
  client: Client,
  want: Want,
  { budget }: Limits,
): Promise<(found: Map<string, Found>) => void> {
  const { troubles } = client;
  const { id, aspects } = want;
  const bad = troubles.of(id) ?? [];
  const risky = aspects.filter((it) => bad.includes(it));
  if (!isWhole(bad) && !risky.length) return () => undefined;

  const limits = { budget, tries: 1, small: true, risk: SERVER_TIMEOUT_MS };
  const trial = isWhole(bad) ? { id, aspects: [] } : want;
  let answer = troubles.mayTry(id)
    ? (await readSplitting(client, [trial], limits)).get(id)
    : undefined;
  if (answer && !hasFailed(answer)) {
    troubles.clear(id);
    if (trial !== want && aspects.length) {
      answer = (await readPulls(client, [want], { budget })).get(id);
    }
  } else if (answer && isWhole(bad)) troubles.record(id, [CORE_ASPECT]);
  return (found) => {
    const rest = found.get(id);
    if (answer && !hasFailed(answer)) found.set(id, answer);
    else if (isWhole(bad)) found.set(id, UNANSWERED);
    else if (isPull(rest)) found.set(id, withGaps(rest, risky));
  };
}

/** Asks for the scalars, and then for each part, to learn which of them fail. */
async function readApart(
  client: Client,
  wants: Want[],
  first: Map<string, Found>,
  { budget }: Limits,
): Promise<Map<string, Found>> {
  if (!wants.length) return new Map();
  const { troubles } = client;
  const timedOut = wants.filter(({ id }) => first.get(id) === UNANSWERED);
  // Should a rate limit end this, the next check starts from what is known.
  for (const { id } of timedOut) troubles.record(id, troubles.of(id) ?? []);
  const risk = (count: number): number =>
    timedOut.length && SERVER_TIMEOUT_MS / count;
  const cores = wants.filter(({ aspects }) => aspects.length).map(({ id }) => ({
    id,
    aspects: [],
  }));
  const found = new Map([
    ...wants.flatMap(({ id }): [string, Found][] =>
      cores.some((it) => it.id === id)
        ? []
        : [[id, first.get(id) ?? UNANSWERED]]
    ),
    ...await readSplitting(client, cores, { budget, risk: risk(1) }),
  ]);
  if (
    wants.length > MAX_TRIALS &&
    [...first.values(), ...found.values()].every((it) => it === UNANSWERED)
  ) {
    throw unavailable(
      "GitHub answers for none of your pull requests. Nothing was consumed; try again later.",
    );
  }

  const sound = wants.filter(({ id }) => isPull(found.get(id)));
  const parts = PARTS.map(([, part]) =>
    sound.map((want) => ({
      ...want,
      aspects: part.filter((it) => want.aspects.includes(it)),
    }))
      .filter(({ aspects }) => aspects.length)
  );
  const answers = await Promise.all(
    parts.map((part) =>
      readSplitting(client, part, {
        budget,
        small: true,
        risk: risk(PARTS.length / 2),
      })
    ),
  );

  for (const want of wants) {
    const core = found.get(want.id);
    if (core === UNANSWERED) troubles.record(want.id, [CORE_ASPECT]);
    else if (core && !isPull(core)) troubles.clear(want.id);
    if (!isPull(core)) continue;
    const own = answers.map((answer, i) => ({
      answer: answer.get(want.id),
      aspects: parts[i].find(({ id }) => id === want.id)?.aspects ?? [],
    }));
    const aspectsWhere = (test: (answer?: Found) => boolean): Aspect[] =>
      own.flatMap(({ answer, aspects }) => test(answer) ? aspects : []);
    const read = aspectsWhere(isPull);
    const unread = want.aspects.filter((it) => !read.includes(it));
    const pieces = own.map(({ answer }) => answer).filter(isPull);
    found.set(want.id, withGaps(pieces.reduce(overlay, core), unread));
    const slow = aspectsWhere((it) => it === UNANSWERED)
      .filter((it) => unread.includes(it));
    const earlier = troubles.of(want.id) ?? [];
    if (slow.length || earlier.length) {
      troubles.record(want.id, unique([...earlier, ...slow]));
    } else if (!client.meter.limit) troubles.clear(want.id);
  }
  return found;
}

function withGaps(pull: Pull, unread: Aspect[]): Pull {
  const gaps = PARTS.filter(([, part]) =>
    part.some((it) => unread.includes(it))
  ).map(([gap]) => gap);
  return gaps.length
    ? { ...pull, gaps: unique([...pull.gaps ?? [], ...gaps]) }
    : pull;
}

/** Listed pull requests, with how each closed one ended. A merge needs no more. */
export async function withOutcomes(
  client: Client,
  pulls: Pull[],
): Promise<Found[]> {
  const wants = pulls.filter(({ state }) => state === "CLOSED")
    .map(({ id }): Want => ({ id, aspects: ENDING }));
  const read = await readPulls(client, wants);
  return pulls.map((pull) => read.get(pull.id) ?? pull);
}
