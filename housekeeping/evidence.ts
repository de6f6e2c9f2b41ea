// What `review` reads beyond a listing: contents, branches and base paths.
import * as z from "zod";
import { lookUp } from "../github/batch.ts";
import type { Client } from "../github/client.ts";
import { toActor, toPull } from "../github/decode.ts";
import { CORE_COST } from "../github/fields.ts";
import { isReading, readPulls, repositoryField } from "../github/pulls.ts";
import { nodesOf, type Reading } from "../github/schema.ts";
import { chunk } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import { isBot } from "../rules/bots.ts";
import type { Branched } from "./branches.ts";
import { type Evidence, modifiedPaths, scopeOf } from "./dead.ts";
import type { Detailed } from "./duplicates.ts";

const PATHS_A_QUESTION = 5;

export interface Inspected extends Detailed {
  modified: string[];
  issuesHidden: boolean;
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

export function isHeadHidden({ failed }: Reading): boolean {
  return failed.has("headRepository") || failed.has("headRef");
}

/** Whether the head is gone. A field that failed proves nothing. */
export function goneOf(reading: Reading): Evidence["gone"] {
  const { node } = reading;
  if (node.headRef || isHeadHidden(reading)) return undefined;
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
      issuesHidden: found.failed.has("closingIssuesReferences"),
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
  const onBase = new Map<string, NonNullable<Evidence["onBase"]>>();
  const questions = pulls.flatMap((pull) => {
    const paths = [scopeOf(pull.modified) ?? [], pull.modified].flat();
    onBase.set(pull.id, new Map(paths.map((path) => [path, undefined])));
    return chunk(pull.baseTip ? paths : [], PATHS_A_QUESTION)
      .map((paths) => ({ pull, paths }));
  });
  const answers = await lookUp(client, questions, {
    name: "Exists",
    cost: ({ paths }) => CORE_COST * paths.length,
    field({ pull, paths }, draft): string {
      const objects = paths.map((path, i) => {
        const expression = draft.bind("String!", `${pull.baseTip}:${path}`);
        return `p${i}: object(expression: ${expression}) { oid }`;
      }).join(" ");
      return `${repositoryField(repoOf(pull.key), draft)} { ${objects} }`;
    },
    schema: z.record(z.string(), z.object({ oid: z.string() }).nullable()),
  });
  for (const [{ pull, paths }, { value, refusal }] of answers) {
    if (!value || refusal) continue;
    paths.forEach((path, i) =>
      onBase.get(pull.id)?.set(path, value[`p${i}`] !== null)
    );
  }
  return onBase;
}
