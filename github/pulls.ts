// Reads pull requests by id or by key, each with just the aspects it needs.
import * as z from "zod";
import { groupBy, sum } from "../model/collections.ts";
import { messageOf } from "../model/errors.ts";
import { numberOf, repoOf } from "../model/keys.ts";
import { type Found, isPull, type Pull, type Refusal } from "../model/pull.ts";
import { JITLESS } from "../model/schema.ts";
import { askInBatches, deal, lookUp } from "./batch.ts";
import { type Client, LANES } from "./client.ts";
import { toPull } from "./decode.ts";
import {
  type Aspect,
  CORE,
  CORE_COST,
  costOf,
  ENDING,
  fieldsOf,
  focusOn,
  TALK,
  THREAD_COST,
  type Want,
} from "./fields.ts";
import { readRemainders } from "./paging.ts";
import type { Draft, Query } from "./query.ts";
import { type GraphQLError, refusalOf, unavailable } from "./reply.ts";
import { contains, repositoryField } from "./repository.ts";
import { nodesOf, type PullNode, pullNode } from "./schema.ts";

/** A node that has yet to be decoded, with the fields that failed beneath it. */
interface Slot {
  node: PullNode;
  failed: Set<unknown>;
}

const holder = z.object({ pullRequest: pullNode.nullable() });
const slots = z.array(pullNode.nullable());

/** A failing field can null its pull request, so these go, a row at a time. */
const DISPENSABLE: Aspect[][] = [["mergeState", "queue"], [
  "mergeable",
  "status",
  "runs",
  "suites",
  "base",
  "baseRuns",
]];
/** More pull requests than this that GitHub cannot answer for are an outage. */
const MAX_RESCUES = 3;
const UNANSWERED: Refusal = {
  code: "failed",
  reason: "GitHub fails on it, but not on the rest",
};

/** Reads whole connections. The answer is by the id that was asked. */
export async function readPulls(
  client: Client,
  wants: Want[],
  lanes: number = LANES,
): Promise<Map<string, Found>> {
  if (!wants.length) return new Map();
  const rescued = new Set<string>();
  const batches = deal(wants, costOf, lanes);
  const answers = await askInBatches(
    client,
    batches,
    writePulls,
    async (want, error): Promise<[Want, Slot | Refusal]> => {
      if (rescued.add(want.id).size > MAX_RESCUES) throw error;
      // In an outage, this fails too.
      await client.ask((draft) =>
        writePulls([{ ...want, aspects: [] }], draft)
      );
      return [want, { ...UNANSWERED, cause: messageOf(error) }];
    },
  );

  const again: Want[] = [];
  const found = new Map(
    await Promise.all(
      answers.map(async ([want, slot]): Promise<[string, Found]> => {
        if ("node" in slot) await readRemainders(client, slot.node);
        else if (slot.code === "failed" && !slot.cause) {
          again.push(...lighter(want));
        }
        return [want.id, decode(slot)];
      }),
    ),
  );
  for (const [id, it] of await readPulls(client, again)) {
    found.set(id, isPull(it) ? { ...it, gaps: ["mergeState"] } : it);
  }
  await confirmLandings(client, found);
  return found;
}

/** A commit that says that it is a closed pull request has to be on the default branch. */
async function confirmLandings(
  client: Client,
  found: Map<string, Found>,
): Promise<void> {
  const questions = [...found].flatMap(([id, pull]) =>
    isPull(pull)
      ? (pull.landings ?? []).map((commit) => ({
        id,
        pull,
        commit,
        repo: repoOf(pull.key),
        ref: `refs/heads/${pull.defaultBranch}`,
      }))
      : []
  );
  for (
    const [{ id, pull, commit }, landed] of await contains(client, questions)
  ) {
    if (!landed || !pull.outcome) continue;
    found.set(id, {
      ...pull,
      outcome: { ...pull.outcome, kind: "landed", commit, evidence: "commit" },
    });
  }
}

function lighter(want: Want): Want[] {
  const row = DISPENSABLE.find((row) =>
    row.some((it) => want.aspects.includes(it))
  );
  return row
    ? [{ ...want, aspects: want.aspects.filter((it) => !row.includes(it)) }]
    : [];
}

function writePulls(
  wants: Want[],
  draft: Draft,
): Query<[Want, Slot | Refusal][]> {
  // Whether a run is required has to be asked of each pull request by its id.
  const groups = [
    ...groupBy(
      wants,
      ({ id, aspects }) => aspects.includes("runs") ? id : aspects.join(),
    ).values(),
  ];
  return {
    name: "Pulls",
    cost: sum(wants.map(costOf)),
    fields: groups.map((group, i) => {
      const ids = draft.bind("[ID!]!", group.map((want) => want.id));
      const fields = fieldsOf(
        group[0].aspects,
        draft,
        focusOn(group[0].id, draft),
      );
      return `g${i}: nodes(ids: ${ids}) { ... on PullRequest { ${fields} } }`;
    }).join(" "),
    read: ({ data, errors }) =>
      groups.flatMap((group, i) => {
        const nodes = slots.parse(data[`g${i}`], JITLESS);
        if (nodes.length !== group.length) throw unavailable("nodes were lost");
        return toSlots(nodes, errors, [`g${i}`]).map((
          slot,
          n,
        ): [Want, Slot | Refusal] => [group[n], slot]);
      }),
    surcharge: (answers) =>
      THREAD_COST *
      sum(answers.map(([{ threads = 0 }, slot]) =>
        "node" in slot
          ? Math.max(nodesOf(slot.node.reviewThreads).length - threads, 0)
          : 0
      )),
  };
}

/** Decodes the list at `path`, of which no node has further pages. */
export function toFound(
  nodes: (PullNode | null)[],
  errors: GraphQLError[],
  path: string[],
): Found[] {
  return toSlots(nodes, errors, path).map(decode);
}

function decode(slot: Slot | Refusal): Found {
  return "node" in slot ? toPull(slot.node, slot.failed) : slot;
}

/** Pairs the list at `path` with the errors beneath each of its places. */
function toSlots(
  nodes: (PullNode | null)[],
  errors: GraphQLError[],
  path: string[],
): (Slot | Refusal)[] {
  const byPlace = groupBy(
    errors.filter((error) => path.every((step, i) => error.path?.[i] === step)),
    (error) => error.path?.[path.length],
  );
  return nodes.map((node, place) =>
    toSlot(node, byPlace.get(place) ?? [], path.length + 1)
  );
}

/** `errors` are those at or beneath the node, which lies `depth` steps down. */
function toSlot(
  node: PullNode | null,
  errors: GraphQLError[],
  depth: number,
): Slot | Refusal {
  const fields = errors.flatMap((it) => it.path?.slice(depth) ?? []);
  if (node) return { node, failed: new Set(fields) };
  const refusal = refusalOf(errors[0]);
  // A field that fails takes its pull request along, which is still there.
  return fields.length ? { ...refusal, code: "failed" } : refusal;
}

export async function findByKey(
  client: Client,
  keys: string[],
): Promise<Map<string, Found>> {
  const answers = await lookUp(client, keys, {
    name: "ByKey",
    cost: () => CORE_COST,
    field(key, draft): string {
      const number = draft.bind("Int!", numberOf(key));
      return `${repositoryField(repoOf(key), draft)} {
        pullRequest(number: ${number}) { ${CORE} } }`;
    },
    schema: holder,
  });
  return new Map(
    [...answers].map(([key, { value, refusal = refusalOf(undefined) }]) => [
      key,
      decode(
        value?.pullRequest
          ? { node: value.pullRequest, failed: new Set() }
          : refusal,
      ),
    ]),
  );
}

/** Listed pull requests, with how each closed one ended. A merge needs no more. */
export async function withOutcomes(
  client: Client,
  pulls: Pull[],
): Promise<Found[]> {
  const wants = pulls.filter(({ state }) => state === "CLOSED").map((
    { id },
  ): Want => ({ id, aspects: ENDING }));
  const read = await readPulls(client, wants);
  return pulls.map((pull) => read.get(pull.id) ?? pull);
}

const EVERYTHING: Aspect[] = [
  ...TALK,
  ...ENDING,
  "mergeable",
  "status",
  "runs",
  "suites",
  "base",
  "baseRuns",
  "protection",
  "stack",
  "mergeState",
  "queue",
  "revert",
  "head",
];

/** All that there is to know of one pull request, in one request as a rule. */
export async function readWhole(client: Client, key: string): Promise<Found> {
  const read = (aspects: Aspect[]): Promise<Slot | Refusal> =>
    client.ask((draft) => {
      const number = draft.bind("Int!", numberOf(key));
      const focus = {
        pull: () => `pullRequestNumber: ${number}`,
        detailed: true,
      };
      return {
        name: "Show",
        cost: costOf({ aspects }),
        fields: `${repositoryField(repoOf(key), draft)} {
          pullRequest(number: ${number}) { ${
          fieldsOf(aspects, draft, focus)
        } } }`,
        read: ({ data, errors }) =>
          toSlot(
            holder.nullable().parse(data.repository, JITLESS)?.pullRequest ??
              null,
            errors,
            2,
          ),
      };
    });
  let slot = await read(EVERYTHING);
  const partial = !("node" in slot) && slot.code === "failed";
  if (partial) slot = await read([...TALK, ...ENDING, "head"]);
  if (!("node" in slot)) return slot;
  await readRemainders(client, slot.node, true);
  const pull = toPull(slot.node, slot.failed);
  const found = new Map<string, Found>([[
    key,
    partial ? { ...pull, gaps: ["mergeState"] } : pull,
  ]]);
  await confirmLandings(client, found);
  return found.get(key) ?? pull;
}
