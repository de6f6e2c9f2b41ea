// The pull requests on which GitHub gives no answer. Remembering them keeps
// their timeouts away from all the others.
import type { Trouble } from "../model/pull.ts";

/** Stands for the scalars, without which nothing can be read. */
export const CORE_ASPECT = "core";
/** Each try may cost a timeout, and this many fit into GitHub's minute. */
export const MAX_TRIALS = 4;
/** More than this is an outage, which is nobody's own fault. */
const MAX_KNOWN = 3 * MAX_TRIALS;

export class Troubles {
  #aspects: Map<string, string[]>;
  #tried = new Set<string>();
  #met = new Set<string>();

  constructor(known: Trouble[] = []) {
    this.#aspects = new Map(known.map(({ id, aspects }) => [id, aspects]));
  }

  /** Those that came up in this run, with the untried first for the next. */
  get all(): Trouble[] {
    return [...this.#aspects].filter(([id]) => this.#met.has(id))
      .sort(([a], [b]) =>
        Number(this.#tried.has(a)) - Number(this.#tried.has(b))
      )
      .map(([id, aspects]) => ({ id, aspects }));
  }

  /** Whether one would fail any listing that shows more than its id. */
  get spoilListings(): boolean {
    return [...this.#aspects.values()].some((it) => it.includes(CORE_ASPECT));
  }

  of(id: string): string[] | undefined {
    this.#met.add(id);
    return this.#aspects.get(id);
  }

  /** Grants the first few a try, once in a run. */
  mayTry(id: string): boolean {
    const granted = !this.#tried.has(id) &&
      [...this.#aspects.keys()].indexOf(id) < MAX_TRIALS;
    if (granted) this.#tried.add(id);
    return granted;
  }

  record(id: string, aspects: string[]): void {
    if (!this.#aspects.has(id) && this.#aspects.size >= MAX_KNOWN) return;
    this.#aspects.set(id, aspects);
    this.#tried.add(id);
  }

  clear(id: string): void {
    this.#aspects.delete(id);
  }
}
