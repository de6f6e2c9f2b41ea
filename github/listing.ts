// The user's own pull requests, page by page. `viewer.pullRequests` is used
// rather than search, which lags and stops at 1,000.
import * as z from "zod";
import { sum, unique } from "../model/collections.ts";
import { MAX_OPEN_PULLS, tooLarge } from "../model/errors.ts";
import type { Refusal } from "../model/pull.ts";
import { JITLESS } from "../model/report.ts";
import { isAfter } from "../model/time.ts";
import type { Client, Draft, Query } from "./client.ts";
import { costOf, fieldsOf, type Part } from "./fields.ts";
import { checkPageCount } from "./paging.ts";
import { type Found, isReading, toFound } from "./pulls.ts";
import { refusalOf, type Reply } from "./reply.ts";
import { coreNode, pageOf, pullNode, type Reading } from "./schema.ts";

/** Open ones go by creation, which no update can reorder between two pages. */
const FILTERS = {
  open: "states: OPEN, orderBy: { field: CREATED_AT, direction: DESC }",
  finished:
    "states: [MERGED, CLOSED], orderBy: { field: UPDATED_AT, direction: DESC }",
  merged: "states: MERGED, orderBy: { field: UPDATED_AT, direction: DESC }",
};

const [thinPage, fullPage] = [pageOf(coreNode), pageOf(pullNode)];
const countSchema = z.object({ totalCount: z.number() });
const viewerSchema = z.record(z.string(), z.unknown());

/** A list, newest first, that grows as its pages are read. */
export class Listing {
  readonly found: Found[] = [];
  /** How many GitHub says that there are. */
  total = 0;
  /** The parts to read from the next page on. */
  parts: Part[];
  #name: keyof typeof FILTERS;
  #cursor: string | null = null;
  #pages = 0;
  #done = false;
  #partial = false;

  constructor(name: keyof typeof FILTERS, parts: Part[] = []) {
    this.#name = name;
    this.parts = parts;
  }

  get readings(): Reading[] {
    return this.found.filter(isReading);
  }

  /** Why some that belong here, or were updated since `time`, are not shown. */
  hidden(time?: string): Refusal[] {
    const end = time ? this.#firstBefore(time) : -1;
    const refusals = this.found.slice(0, end < 0 ? undefined : end)
      .filter((found): found is Refusal => !isReading(found));
    return this.#partial
      ? [...refusals, refusalOf({ extensions: { saml_failure: true } })]
      : refusals;
  }

  /** Whether all that were updated since `time` have been read. */
  reaches(time: string): boolean {
    return this.#firstBefore(time) >= 0;
  }

  /** Reads pages until there are no more, or `enough`. */
  async read(client: Client, enough?: () => boolean): Promise<this> {
    while (!this.#done && !enough?.()) {
      await Listing.turn(client, [[this, 100]]);
    }
    return this;
  }

  /** Reads the next page of several listings in one request. */
  static async turn(client: Client, pages: [Listing, number][]): Promise<void> {
    const commits = await client.ask((draft): Query<(() => void)[]> => ({
      name: "List",
      cost: sum(pages.map(([it, size]) => costOf(it.parts) * size)),
      fields: pages.map(([it, size]) => it.#fields(size, draft)).join(" "),
      read: (reply) => pages.map(([it]) => it.#parse(reply)),
    }));
    for (const commit of commits) commit();
  }

  #firstBefore(time: string): number {
    return this.found.findIndex((found) =>
      isReading(found) && isAfter(time, found.node.updatedAt)
    );
  }

  #fields(size: number, draft: Draft): string {
    const after = draft.bind("String", this.#cursor);
    return `viewer { ${this.#name}: pullRequests(${FILTERS[this.#name]},
      first: ${draft.shrink(size)}, after: ${after}) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ${fieldsOf(this.parts, draft)} } } }`;
  }

  /** Changes nothing until the whole reply has proved sound. */
  #parse({ data, errors, partial }: Reply): () => void {
    const list = viewerSchema.parse(data.viewer)[this.#name];
    const page = (this.parts.length ? fullPage : thinPage).parse(list, JITLESS);
    const { totalCount } = countSchema.parse(list);
    const found = toFound(page.nodes, errors, ["viewer", this.#name, "nodes"]);
    return () => {
      if (this.#name === "open" && totalCount > MAX_OPEN_PULLS) {
        throw tooLarge(
          `This account has ${totalCount} open pull requests, over the ` +
            `limit of ${MAX_OPEN_PULLS}. Close some, or use another account.`,
        );
      }
      checkPageCount(++this.#pages);
      this.found.push(...found);
      this.total = totalCount;
      this.#partial ||= partial;
      this.#cursor = page.pageInfo?.endCursor ?? null;
      this.#done = !page.pageInfo?.hasNextPage;
    };
  }
}

/** One notice for each reason why pull requests are missing from a listing. */
export function hiddenNotices(refusals: Refusal[]): string[] {
  return unique(refusals.map(({ reason }) => reason))
    .map((reason) => `Some of your pull requests are hidden (${reason}).`);
}
