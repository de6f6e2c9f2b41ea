// Reads pull requests by id or by key, each with just the parts it needs.
import * as z from "zod";
import { askInBatches, deal, lookUp } from "./batch.ts";
import { type Client, type Draft, LANES, type Query } from "./client.ts";
import { groupBy, sum } from "./collections.ts";
import { numberOf, repoOf } from "./keys.ts";
import { MAX_PAGES, tooLarge } from "./limits.ts";
import {
  headOf,
  nodesOf,
  type Page,
  type PullNode,
  pullNode,
  type Reading,
  rollupOf,
  threadNode,
} from "./nodes.ts";
import type { Part, Want } from "./plan.ts";
import type { Refusal } from "./pull.ts";
import {
  CORE,
  CORE_COST,
  costOfWant,
  fieldsOf,
  PAGED,
  THREAD_COST,
} from "./queries.ts";
import { type GraphQLError, refusalOf, unavailable } from "./reply.ts";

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

/** Reads whole connections. The answer is by the id that was asked. */
export async function readPulls(
  client: Client,
  wants: Want[],
  lanes: number = LANES,
): Promise<Map<string, Found>> {
  const rescued = new Set<string>();
  const rescue = async (
    { id }: Want,
    error: unknown,
  ): Promise<[string, Found]> => {
    if (rescued.add(id).size > MAX_RESCUES) throw error;
    // In an outage, this fails too.
    await client.ask((draft) => writePulls([{ id, parts: [] }], draft));
    client.gaveUp ??= error;
    return [id, {
      code: "failed",
      reason: "GitHub fails on it, but not on the rest",
    }];
  };
  const batches = deal(wants, costOfWant, lanes);
  const answers = new Map(
    await askInBatches(client, batches, writePulls, rescue),
  );

  const lighter: Want[] = [];
  await Promise.all(wants.map((want) => {
    const found = answers.get(want.id);
    if (!found || rescued.has(want.id)) return;
    if (isReading(found)) return readRemainders(client, found.node, want);
    const row = DISPENSABLE.find((row) =>
      row.some((it) => want.parts.includes(it))
    );
    if (!row || found.code !== "failed") return;
    lighter.push({
      ...want,
      parts: want.parts.filter((it) => !row.includes(it)),
    });
  }));
  for (
    const [id, found] of lighter.length ? await readPulls(client, lighter) : []
  ) {
    answers.set(id, isReading(found) ? { ...found, partial: true } : found);
  }
  return answers;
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
        const nodes = slots.parse(data[`g${i}`]);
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

/** Appends the further pages of every connection that has any. */
async function readRemainders(
  client: Client,
  node: PullNode,
  want: Want,
): Promise<void> {
  const more = <T>(
    name: keyof typeof PAGED,
    pick: (node: PullNode) => Page<T> | null | undefined,
  ): Promise<void> => readMore(client, node, name, pick);
  await Promise.all([
    more("comments", (it) => it.comments),
    more("reviews", (it) => it.reviews),
    more("threads", (it) => it.reviewThreads),
    more("resolved", (it) => it.resolved),
    more("runs", (it) => rollupOf(it)?.contexts),
    more("suites", (it) => headOf(it)?.checkSuites),
    more("files", (it) => it.files),
  ]);
  const threads = nodesOf(node.reviewThreads);
  client.spent += THREAD_COST *
    Math.max(threads.length - (want.threads ?? 0), 0);
  await Promise.all(
    threads.map(({ id, comments }) =>
      readPages(client, comments, {
        id,
        fields: (page) =>
          `... on PullRequestReviewThread {
          id isResolved ${PAGED.threadComments(page)} }`,
        pick: (data) => threadNode.nullable().parse(data)?.comments,
      })
    ),
  );
}

/** Appends further pages to one connection of a node, until `enough`. */
export function readMore<T>(
  client: Client,
  node: PullNode,
  name: keyof typeof PAGED,
  pick: (node: PullNode) => Page<T> | null | undefined,
  enough?: () => boolean,
): Promise<void> {
  return readPages(client, pick(node), {
    id: node.id,
    fields: (page, draft) =>
      `... on PullRequest { ${CORE} ${PAGED[name](page, draft)} }`,
    pick(data): Page<T> | null | undefined {
      const next = pullNode.nullable().parse(data);
      return next && pick(next);
    },
    enough,
  });
}

interface Pager<T> {
  id: string;
  fields(page: string, draft: Draft): string;
  pick(data: unknown): Page<T> | null | undefined;
  enough?(): boolean;
}

/** A page that is refused leaves a null, like any other unreadable node. */
async function readPages<T>(
  client: Client,
  page: Page<T> | null | undefined,
  { id, fields, pick, enough }: Pager<T>,
): Promise<void> {
  for (let count = 1; page?.pageInfo?.hasNextPage && !enough?.(); count++) {
    checkPageCount(count);
    const cursor = page.pageInfo.endCursor;
    const next = await client.ask((draft) => {
      const after = draft.bind("String", cursor);
      const range = `first: ${draft.shrink(100)}, after: ${after}`;
      return {
        name: "More",
        cost: 50,
        fields: `node(id: ${draft.bind("ID!", id)}) { ${
          fields(range, draft)
        } }`,
        read: ({ data }) => pick(data.node),
      };
    });
    page.nodes.push(...next?.nodes ?? [null]);
    page.pageInfo = next?.pageInfo;
  }
}

export function checkPageCount(count: number): void {
  if (count < MAX_PAGES) return;
  throw tooLarge(
    `A list on GitHub runs past the limit of ${MAX_PAGES} pages. ` +
      "Leave out the repository that causes it with --ignore-repo.",
  );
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
    field: (key, draft) =>
      `${repositoryField(repoOf(key), draft)} {
        pullRequest(number: ${
        draft.bind("Int!", numberOf(key))
      }) { ${CORE} } }`,
    schema: z.object({ pullRequest: pullNode.nullable() }),
  });
  return new Map([...answers].map(([key, { value, refusal }]) => [
    key,
    value?.pullRequest
      ? { node: value.pullRequest, failed: new Set() }
      : refusal ?? refusalOf(undefined),
  ]));
}
