// What `review` reads beyond a listing: contents, branches and base paths.
import * as z from "zod";
import { lookUp } from "./batch.ts";
import { isBot } from "./bots.ts";
import type { Branched } from "./branches.ts";
import type { Client } from "./client.ts";
import { toActor, toPull } from "./decode.ts";
import { isReading, readPulls, repositoryField } from "./github.ts";
import { repoOf } from "./keys.ts";
import { nodesOf, type Reading } from "./nodes.ts";
import type { Detailed } from "./overlap.ts";
import { CORE_COST } from "./queries.ts";
import { type Evidence, modifiedPaths, scopeOf } from "./signals.ts";

export interface Inspected extends Detailed {
  modified: string[];
  /** The tip of the base branch, which `baseRefOid` can trail. */
  baseTip?: string;
}

export function toBranched(reading: Reading): Branched {
  const { headRepository: home, headRef } = reading.node;
  return {
    ...toPull(reading),
    tip: headRef?.target?.oid,
    home: home
      ? {
        repo: home.nameWithOwner,
        defaultBranch: home.defaultBranchRef?.name,
        frozen: home.isArchived,
      }
      : undefined,
  };
}

/** Whether the head is gone. A field that failed proves nothing. */
export function goneOf({ node, failed }: Reading): Evidence["gone"] {
  if (failed.has("headRepository") || failed.has("headRef")) return undefined;
  if (node.headRef) return undefined;
  return node.headRepository ? "branch" : "fork";
}

/** By id, the pull requests whose changes could be read in full. */
export async function inspect(
  client: Client,
  ids: string[],
  bots: string[],
): Promise<Map<string, Inspected>> {
  const wants = ids.map((id) => ({ id, parts: ["content" as const] }));
  const inspected = new Map<string, Inspected>();
  for (const [id, found] of await readPulls(client, wants)) {
    if (!isReading(found)) continue;
    const { files, progress, closingIssuesReferences, body = "" } = found.node;
    if (!files || files.nodes.includes(null)) continue;
    const pull = toPull(found);
    const reviews = nodesOf(progress).filter(({ state, author }) =>
      state !== "PENDING" && author?.login !== pull.author &&
      !isBot(toActor(author), bots)
    );
    const approved = pull.decision === "APPROVED" ||
      reviews.some(({ state }) => state === "APPROVED");
    inspected.set(id, {
      ...pull,
      body,
      files: nodesOf(files).map(({ path }) => path),
      modified: modifiedPaths(nodesOf(files)),
      issues: nodesOf(closingIssuesReferences)
        .map(({ repository, number }) =>
          `${repository.nameWithOwner}#${number}`
        ),
      progress: approved ? "approved" : reviews.length ? "reviewed" : "none",
      baseTip: found.node.baseRef?.target?.oid,
    });
  }
  return inspected;
}

/** By id: which of the modified files, and their folder, are on the base. */
export async function pathsOnBase(
  client: Client,
  pulls: Inspected[],
): Promise<Map<string, NonNullable<Evidence["onBase"]>>> {
  const pathsOf = ({ modified }: Inspected): string[] =>
    [scopeOf(modified) ?? [], modified].flat();
  const questionOf = (pull: Inspected, path: string): string =>
    `${repoOf(pull.key)} ${pull.baseTip}:${path}`;
  const questions = new Set(
    pulls.filter(({ baseTip }) => baseTip)
      .flatMap((pull) => pathsOf(pull).map((path) => questionOf(pull, path))),
  );
  const answers = await lookUp(client, [...questions], {
    name: "Exists",
    cost: CORE_COST,
    field(question, draft): string {
      const [repo] = question.split(" ", 1);
      const expression = draft.bind("String!", question.slice(repo.length + 1));
      return `${repositoryField(repo, draft)} {
        object(expression: ${expression}) { oid } }`;
    },
    schema: z.object({ object: z.object({ oid: z.string() }).nullable() }),
  });
  return new Map(pulls.map((pull) => [
    pull.id,
    new Map(
      pathsOf(pull).map((path) => {
        const { value, refusal } = answers.get(questionOf(pull, path)) ?? {};
        return [path, value && !refusal ? value.object !== null : undefined];
      }),
    ),
  ]));
}
