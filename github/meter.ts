// Counts server time, of which GitHub allows 60 s a minute.
import { sum } from "../model/collections.ts";
import { MINUTE, sleep } from "../model/time.ts";

const MS_A_MINUTE = 56_000;

interface Load {
  at: number;
  ms: number;
}

export class Meter {
  #spent = 0;
  #loads: Load[] = [];

  /** The server time of all answers so far, in ms. */
  get spent(): number {
    return this.#spent;
  }

  /** Counts the server time of an answer. */
  charge(ms: number): void {
    this.#spent += ms;
  }

  /** Runs a request once the last minute has room for its estimated cost. */
  async pace<T>(
    cost: number,
    signal: AbortSignal,
    request: () => Promise<T>,
  ): Promise<T> {
    while (this.#lastMinute() + cost > MS_A_MINUTE) {
      await sleep(250);
      signal.throwIfAborted();
    }
    const load = { at: performance.now(), ms: cost };
    this.#loads.push(load);
    try {
      return await request();
    } finally {
      // The server cannot have worked for longer than the request took.
      load.ms = Math.min(cost, performance.now() - load.at);
    }
  }

  #lastMinute(): number {
    const start = performance.now() - MINUTE;
    this.#loads = this.#loads.filter(({ at }) => at > start);
    return sum(this.#loads.map(({ ms }) => ms));
  }
}
