// Searches one repository's pull requests. Searches are scarce, and lag.
import * as z from "zod";
import { chunk, sum } from "../model/collections.ts";
import type { Found } from "../model/pull.ts";
import { askInBatches } from "./batch.ts";
import type { Client } from "./client.ts";
import { type Aspect, costOf, ENDING, fieldsOf } from "./fields.ts";
import { refusalOf } from "./reply.ts";
import { toFound } from "./slots.ts";

export interface Search {
  repo: string;
  /** Built by the caller from values that GitHub supplied. */
  qualifiers: string[];
  /** From `wordsOf`, so none can be an operator or a qualifier. */
  words: string[];
  most: number;
}

/** GitHub allows five operators and 256 characters of text. */
export const MAX_WORDS = 6;
const MAX_WORD_LENGTH = 36;
const SEARCHES_A_REQUEST = 10;
const ASPECTS: Aspect[] = ["body", ...ENDING];

const resultSchema = z.object({ nodes: z.array(z.unknown()) }).nullable();

/** For each search, in order: what has any of its words, best match first. */
export function search(client: Client, all: Search[]): Promise<Found[][]> {
  const batches = chunk(all, SEARCHES_A_REQUEST);
  return askInBatches(client, batches, (searches, draft) => ({
    name: "Search",
    cost: sum(searches.map(({ most }) => most * costOf({ aspects: ASPECTS }))),
    fields: searches.map((it, i) =>
      `s${i}: search(type: ISSUE, first: ${it.most},
        query: ${draft.bind("String!", queryOf(it))}) {
        nodes { ... on PullRequest { ${fieldsOf(ASPECTS, draft)} } } }`
    ).join(" "),
    read: ({ data, errors }) =>
      searches.map((_, i) => {
        const page = resultSchema.parse(data[`s${i}`]);
        return page
          ? toFound(page.nodes, errors, [`s${i}`, "nodes"])
          : [refusalOf(errors.find(({ path }) => path?.[0] === `s${i}`))];
      }),
  }));
}

function queryOf({ repo, qualifiers, words }: Search): string {
  const terms = words.slice(0, MAX_WORDS)
    .map((word) => word.slice(0, MAX_WORD_LENGTH)).join(" OR ");
  return [`repo:${repo}`, "is:pr", ...qualifiers, terms].join(" ");
}
