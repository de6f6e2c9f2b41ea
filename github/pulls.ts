// Reads pull requests by id or by key, each with just the parts it needs.
import * as z from "zod";
import { groupBy, sum } from "../model/collections.ts";
import { numberOf, repoOf } from "../model/keys.ts";
import type { Refusal } from "../model/pull.ts";
import { JITLESS } from "../model/report.ts";
import { askInBatches, deal, lookUp } from "./batch.ts";
import { type Client, type Draft, LANES, type Query } from "./client.ts";
import {
  CORE,
  CORE_COST,
  costOfWant,
  fieldsOf,
  type Part,
  type Want,
} from "./fields.ts";
import { readRemainders } from "./paging.ts";
import { type GraphQLError, refusalOf, unavailable } from "./reply.ts";
import { type PullNode, pullNode, type Reading } from "./schema.ts";

export type Found = Reading | Refusal;

export function isReading(found: Found): found is Reading {
  return "node" in found;
}

const slots = z.array(pullNode.nullable());

/** A failing field can null its pull request, so these go, a row at a time. */
const DISPENSABLE: Part[][] = [
  ["mergeState", "queue"],
  ["status", "runs", "suites"],
];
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
  const batches = deal(wants, costOfWant, lanes);
  const answers = new Map(
    await askInBatches(client, batches, writePulls, async ({ id }, error) => {
      if (rescued.add(id).size > MAX_RESCUES) throw error;
      // In an outage, this fails too.
      await client.ask((draft) => writePulls([{ id, parts: [] }], draft));
      client.gaveUp ??= error;
      return [id, UNANSWERED];
    }),
  );

  const again: Want[] = [];
  await Promise.all(wants.map((want) => {
    const found = answers.get(want.id) ?? UNANSWERED;
    if (isReading(found)) return readRemainders(client, found.node, want);
    if (found.code === "failed" && found !== UNANSWERED) {
      again.push(...lighter(want));
    }
  }));
  for (const [id, found] of await readPulls(client, again)) {
    answers.set(id, isReading(found) ? { ...found, partial: true } : found);
  }
  return answers;
}

function lighter(want: Want): Want[] {
  const isAsked = (part: Part): boolean => want.parts.includes(part);
  const row = DISPENSABLE.find((row) => row.some(isAsked));
  return row
    ? [{ ...want, parts: want.parts.filter((it) => !row.includes(it)) }]
    : [];
}

function writePulls(wants: Want[], draft: Draft): Query<[string, Found][]> {
  const groups = [...groupBy(wants, (want) => want.parts.join()).values()];
  return {
    name: "Pulls",
    cost: sum(wants.map(costOfWant)),
    fields: groups.map((group, i) => {
      const ids = draft.bind("[ID!]!", group.map((want) => want.id));
      const fields = fieldsOf(group[0].parts, draft);
      return `g${i}: nodes(ids: ${ids}) { ... on PullRequest { ${fields} } }`;
    }).join(" "),
    read: ({ data, errors }) =>
      groups.flatMap((group, i) => {
        const nodes = slots.parse(data[`g${i}`], JITLESS);
        if (nodes.length !== group.length) throw unavailable("nodes were lost");
        return toFound(nodes, errors, [`g${i}`])
          .map((found, n): [string, Found] => [group[n].id, found]);
      }),
  };
}

/** Pairs the list at `path` with the errors beneath each of its slots. */
export function toFound(
  nodes: (PullNode | null)[],
  errors: GraphQLError[],
  path: string[],
): Found[] {
  const bySlot = groupBy(
    errors.filter((error) => path.every((step, i) => error.path?.[i] === step)),
    (error) => error.path?.[path.length],
  );
  return nodes.map((node, slot) => {
    const own = bySlot.get(slot) ?? [];
    const fields = own.flatMap((it) => it.path?.slice(path.length + 1) ?? []);
    if (node) return { node, failed: new Set(fields) };
    if (fields.includes("releases")) throw unavailable("releases failed");
    const refusal = refusalOf(own[0]);
    // A field that fails takes its pull request along, which is still there.
    return fields.length ? { ...refusal, code: "failed" } : refusal;
  });
}

/** The field that opens a repository, following renames. */
export function repositoryField(repo: string, { bind }: Draft): string {
  const [owner, name] = repo.split("/").map((part) => bind("String!", part));
  return `repository(owner: ${owner}, name: ${name})`;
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
    schema: z.object({ pullRequest: pullNode.nullable() }),
  });
  return new Map([...answers].map(([key, { value, refusal }]) => [
    key,
    value?.pullRequest
      ? { node: value.pullRequest, failed: new Set() }
      : refusal ?? refusalOf(undefined),
  ]));
}
