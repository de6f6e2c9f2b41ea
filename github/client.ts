// Sends queries as a good client should: few at once, within GitHub's budget
// of server time, and smaller after a failure.
import * as z from "zod";
import type { GhRunner } from "../gh.ts";
import { hasCode, messageOf, PrWatchError } from "../model/errors.ts";
import type { Account } from "../model/pull.ts";
import { oneLine } from "../model/text.ts";
import { earliest, sleep } from "../model/time.ts";
import { Meter } from "./meter.ts";
import { ATTEMPTS, compose, type Write } from "./query.ts";
import { parseReply, type Reply, unavailable, UnknownField } from "./reply.ts";

/** Requests under way at once. */
export const LANES = 6;

/** GitHub itself gives up after 10 s; gh never does. */
const TIMEOUT_MS = 15_000;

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
  readonly meter = new Meter();
  #readAt: string;
  #options: ClientOptions;
  #account?: Account;
  #reduced = false;
  #answered = 0;
  #closed = new AbortController();
  #running = new Set<AbortController>();
  #free = LANES;
  #queue: (() => void)[] = [];

  #onAbort = (): void => this.close(this.#options.signal?.reason);

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#account = options.expected;
    this.#readAt = options.now().toISOString();
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", this.#onAbort);
  }

  /** No later than GitHub's time at any request of this client. */
  get readAt(): string {
    return this.#readAt;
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
  async whoAmI(): Promise<Account> {
    await this.ask(() => ({ name: "Viewer", fields: "", cost: 0, read() {} }));
    return this.account;
  }

  /** Sends a query, written anew for each try. */
  async ask<T>(write: Write<T>): Promise<T> {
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
    write: Write<T>,
    attempt: number,
    reduced: boolean,
  ): Promise<T> {
    const { query, input } = compose(write, attempt, reduced);
    const reply = await this.meter.pace(
      query.cost,
      this.#closed.signal,
      () => this.#run(input),
    );

    const { host, onProgress } = this.#options;
    const account = { host, ...viewerSchema.parse(reply.data.viewer) };
    const known = this.#account;
    if (known && (known.id !== account.id || known.host !== host)) {
      throw new OtherAccount(account);
    }
    const result = query.read(reply);
    this.#account = account;
    this.meter.charge(query.cost + (query.surcharge?.(result) ?? 0));
    this.#readAt = earliest(this.#readAt, reply.date ?? this.#readAt);
    onProgress?.(++this.#answered);
    return result;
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

function argsFor(host: string): string[] {
  return [
    ...["api", "graphql", "--hostname", host, "--include", "--input", "-"],
    ...["-H", "X-Github-Next-Global-ID: 1"],
    ...["-H", "Accept: application/vnd.github.merge-info-preview+json"],
  ];
}
