// Sends queries as a good client should: few at once, within GitHub's budget
// of server time, and smaller after a failure.
import * as z from "zod";
import type { GhRunner } from "../gh.ts";
import { sum } from "../model/collections.ts";
import { hasCode, messageOf, PrWatchError } from "../model/errors.ts";
import type { Account } from "../model/pull.ts";
import { oneLine } from "../model/text.ts";
import { earliest, MINUTE, sleep } from "../model/time.ts";
import { parseReply, type Reply, unavailable, UnknownField } from "./reply.ts";

/** Requests under way at once. */
export const LANES = 6;
const ATTEMPTS = 4;
/** GitHub itself gives up after 10 s; gh never does. */
const TIMEOUT_MS = 15_000;
/** GitHub allows 60 s of server time a minute. */
const SERVER_MS_A_MINUTE = 56_000;

/** What the writer of a query may use. */
export interface Draft {
  /** Declares a variable and gives its `$name`: no value enters the text. */
  bind(type: string, value: unknown): string;
  /** The number of tries that failed. */
  attempt: number;
  /** Whether no further try follows. */
  isLast: boolean;
  /** A size, cut to a quarter for each try that failed. */
  shrink(size: number): number;
  /** Whether to leave out what older Enterprise Servers lack. */
  reduced: boolean;
}

export interface Query<T> {
  name: string;
  fields: string;
  /** Estimated server time in ms. */
  cost: number;
  /** May throw a zod error or `unavailable`; the request is then retried. */
  read(reply: Reply): T;
}

interface ClientOptions {
  gh: GhRunner;
  host: string;
  now(): Date;
  signal?: AbortSignal;
  /** The account that the caller's memory belongs to, if any. */
  expected?: Account;
  /** Hears how many requests were answered. */
  onProgress?(requests: number): void;
}

/** Thrown where gh is logged in as another account than was expected. */
export class OtherAccount extends Error {
  readonly account: Account;

  constructor(account: Account) {
    super(`gh is logged in as ${account.login}`);
    this.account = account;
  }
}

const viewerSchema = z.object({
  id: z.string(),
  login: z.string().transform(oneLine),
});

export class Client {
  /** The estimated server time of all answers so far, in ms. */
  spent = 0;
  /** No later than GitHub's time at any request of this client. */
  readAt: string;
  /** The first failure of a request that the caller went on without. */
  gaveUp?: unknown;
  #options: ClientOptions;
  #account?: Account;
  #reduced = false;
  #answered = 0;
  #closed = new AbortController();
  #running = new Set<AbortController>();
  #free = LANES;
  #queue: (() => void)[] = [];
  #load: { at: number; ms: number }[] = [];
  #onAbort = (): void => this.close(this.#options.signal?.reason);

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#account = options.expected;
    this.readAt = options.now().toISOString();
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", this.#onAbort);
  }

  /** The account that answered. */
  get account(): Account {
    if (!this.#account) throw new Error("No request was answered yet");
    return this.#account;
  }

  /** Kills every gh that still runs, and refuses further requests. */
  close(reason?: unknown): void {
    this.#options.signal?.removeEventListener("abort", this.#onAbort);
    this.#closed.abort(reason);
    for (const run of this.#running) run.abort(reason);
  }

  /** Asks only who is logged in. */
  async identify(): Promise<Account> {
    await this.ask(() => ({ name: "Viewer", fields: "", cost: 0, read() {} }));
    return this.account;
  }

  /** Sends a query, written anew for each try. */
  async ask<T>(write: (draft: Draft) => Query<T>): Promise<T> {
    for (let attempt = 0;;) {
      const reduced = this.#reduced;
      try {
        return await this.#inLane(() => this.#send(write, attempt, reduced));
      } catch (error) {
        this.#closed.signal.throwIfAborted();
        if (error instanceof UnknownField && !reduced) {
          this.#reduced = true;
        } else if (
          error instanceof OtherAccount ||
          (error instanceof PrWatchError &&
            !hasCode(error, "github_unavailable"))
        ) throw error;
        else if (++attempt < ATTEMPTS) await sleep(100 * 2 ** attempt);
        else throw this.#explain(error);
      }
    }
  }

  #explain(error: unknown): PrWatchError {
    const cause = error instanceof z.ZodError
      ? `an unexpected value at ${error.issues[0].path.join(".")}`
      : messageOf(error);
    return unavailable(
      `Cannot read ${this.#options.host} after ${ATTEMPTS} tries: ${cause}. ` +
        "Nothing was consumed; check the connection and try again.",
    );
  }

  async #inLane<T>(work: () => Promise<T>): Promise<T> {
    if (this.#free) this.#free--;
    else await new Promise<void>((resolve) => this.#queue.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#queue.shift();
      if (next) next();
      else this.#free++;
    }
  }

  async #send<T>(
    write: (draft: Draft) => Query<T>,
    attempt: number,
    reduced: boolean,
  ): Promise<T> {
    const { query, input } = compose(write, attempt, reduced);
    await this.#pace(query.cost);
    const load = { at: performance.now(), ms: query.cost };
    this.#load.push(load);
    const reply = await this.#run(input).finally(() => {
      // The server cannot have worked for longer than the request took.
      load.ms = Math.min(load.ms, performance.now() - load.at);
    });

    const { host, onProgress } = this.#options;
    const account = { host, ...viewerSchema.parse(reply.data.viewer) };
    const known = this.#account;
    if (known && (known.id !== account.id || known.host !== host)) {
      throw new OtherAccount(account);
    }
    const result = query.read(reply);
    this.#account = account;
    this.spent += query.cost;
    this.readAt = earliest(this.readAt, reply.date ?? this.readAt);
    onProgress?.(++this.#answered);
    return result;
  }

  /** Waits until the last minute has room for this much server time. */
  async #pace(cost: number): Promise<void> {
    while (true) {
      this.#closed.signal.throwIfAborted();
      const minuteAgo = performance.now() - MINUTE;
      this.#load = this.#load.filter((load) => load.at > minuteAgo);
      const used = sum(this.#load.map((load) => load.ms));
      if (used + cost <= SERVER_MS_A_MINUTE) return;
      await sleep(250);
    }
  }

  async #run(input: string): Promise<Reply> {
    const { gh, host, now } = this.#options;
    this.#closed.signal.throwIfAborted();
    const run = new AbortController();
    const { signal } = run;
    const stopped = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason))
    );
    const timer = setTimeout(
      () => run.abort(unavailable(`gh hung for ${TIMEOUT_MS / 1000} s`)),
      TIMEOUT_MS,
    );
    this.#running.add(run);
    try {
      const call = { args: argsFor(host), input, signal };
      return parseReply(await Promise.race([stopped, gh(call)]), host, now());
    } finally {
      clearTimeout(timer);
      this.#running.delete(run);
      run.abort();
    }
  }
}

/** Always a query, and always with the viewer, whose id names the account. */
function compose<T>(
  write: (draft: Draft) => Query<T>,
  attempt: number,
  reduced: boolean,
): { query: Query<T>; input: string } {
  const variables: Record<string, unknown> = {};
  const declarations: string[] = [];
  const query = write({
    attempt,
    isLast: attempt === ATTEMPTS - 1,
    reduced,
    shrink: (size) => Math.ceil(size / 4 ** attempt),
    bind(type, value): string {
      const name = `v${declarations.length}`;
      variables[name] = value ?? null;
      declarations.push(`$${name}: ${type}`);
      return `$${name}`;
    },
  });
  const head = declarations.length ? `(${declarations.join(", ")})` : "";
  const text =
    `query ${query.name}${head} { viewer { id login } ${query.fields} }`;
  return { query, input: JSON.stringify({ query: text, variables }) };
}

function argsFor(host: string): string[] {
  return [
    ...["api", "graphql", "--hostname", host, "--include", "--input", "-"],
    ...["-H", "X-Github-Next-Global-ID: 1"],
    ...["-H", "Accept: application/vnd.github.merge-info-preview+json"],
  ];
}
