// The user's own pull requests, page by page. `viewer.pullRequests` is used
// rather than search, which lags and stops at 1,000.
import * as z from "zod";
import { unique } from "../model/collections.ts";
import { MAX_OPEN_PULLS, tooLarge } from "../model/errors.ts";
import { type Found, isPull, type Pull, type Refusal } from "../model/pull.ts";
import { JITLESS } from "../model/schema.ts";
import { isAfter } from "../model/time.ts";
import type { Client } from "./client.ts";
import { type Aspect, costOf, fieldsOf, PAGE_INFO } from "./fields.ts";
import { checkPageCount } from "./paging.ts";
import { toFound } from "./pulls.ts";
import type { Write } from "./query.ts";
import { refusalOf } from "./reply.ts";
import { coreNode, pageOf, pullNode } from "./schema.ts";

/** Open ones go by creation, which no update can reorder between two pages. */
export const FILTERS = {
  open: "states: OPEN, orderBy: { field: CREATED_AT, direction: DESC }",
  finished:
    "states: [MERGED, CLOSED], orderBy: { field: UPDATED_AT, direction: DESC }",
  merged: "states: MERGED, orderBy: { field: UPDATED_AT, direction: DESC }",
};

interface ListPage {
  found: Found[];
  total: number;
  /** The cursor of the next page, if there is one. */
  next?: string | null;
  /** Whether GitHub says that it left out what SSO protects. */
  partial: boolean;
}

const [thinPage, fullPage] = [pageOf(coreNode), pageOf(pullNode)];
const countSchema = z.object({ totalCount: z.number() });
const viewerSchema = z.record(z.string(), z.unknown());

/** A list, newest first, that grows as its pages are read. */
export class Listing {
  #name: keyof typeof FILTERS;
  #aspects: Aspect[];
  #pages: ListPage[] = [];

  constructor(name: keyof typeof FILTERS, aspects: Aspect[] = []) {
    this.#name = name;
    this.#aspects = aspects;
  }

  get found(): Found[] {
    return this.#pages.flatMap(({ found }) => found);
  }

  get pulls(): Pull[] {
    return this.found.filter(isPull);
  }

  /** How many GitHub says that there are. */
  get total(): number {
    return this.#pages.at(-1)?.total ?? 0;
  }

  /** Why some that belong here, or were updated since `time`, are not shown. */
  hidden(time?: string): Refusal[] {
    const end = time ? this.#firstBefore(time) : -1;
    const refusals = this.found.slice(0, end < 0 ? undefined : end)
      .filter((found): found is Refusal => !isPull(found));
    return this.#pages.some(({ partial }) => partial)
      ? [...refusals, refusalOf({ extensions: { saml_failure: true } })]
      : refusals;
  }

  /** Whether all that were updated since `time` have been read. */
  reaches(time: string): boolean {
    return this.#firstBefore(time) >= 0;
  }

  /** Reads pages until there are no more, or `enough`. */
  async read(client: Client, enough?: () => boolean): Promise<this> {
    while ((!this.#pages.length || this.#pages.at(-1)?.next) && !enough?.()) {
      this.add(await client.ask(this.askPage(100)));
    }
    return this;
  }

  /** Asks for the next page, which is then given to `add`. A retry drops `extra`. */
  askPage(size: number, extra: Aspect[] = []): Write<ListPage> {
    const name = this.#name;
    return (draft) => {
      const aspects = [...this.#aspects, ...draft.attempt ? [] : extra];
      return {
        name: "List",
        cost: costOf({ aspects }) * Math.min(size, this.total || size),
        fields: `viewer { ${name}: pullRequests(${FILTERS[name]},
        first: ${draft.shrink(size)},
        after: ${draft.bind("String", this.#pages.at(-1)?.next)}) {
        totalCount ${PAGE_INFO} nodes { ${fieldsOf(aspects, draft)} } } }`,
        read({ data, errors, partial }): ListPage {
          const list = viewerSchema.parse(data.viewer)[name];
          const { nodes, pageInfo } = (aspects.length ? fullPage : thinPage)
            .parse(list, JITLESS);
          return {
            found: toFound(nodes, errors, ["viewer", name, "nodes"]),
            total: countSchema.parse(list).totalCount,
            next: pageInfo?.hasNextPage ? pageInfo.endCursor : undefined,
            partial,
          };
        },
      };
    };
  }

  add(page: ListPage): void {
    if (this.#name === "open" && page.total > MAX_OPEN_PULLS) {
      throw tooLarge(
        `This account has ${page.total} open pull requests, over the ` +
          `limit of ${MAX_OPEN_PULLS}. Close some, or use another account.`,
      );
    }
    checkPageCount(this.#pages.push(page));
  }

  #firstBefore(time: string): number {
    return this.found.findIndex((it) =>
      isPull(it) && isAfter(time, it.updatedAt)
    );
  }
}

/** One notice for each reason why pull requests are missing from a listing. */
export function hiddenNotices(refusals: Refusal[]): string[] {
  return unique(refusals.map(({ reason }) => reason))
    .map((reason) => `Some of your pull requests are hidden (${reason}).`);
}
