// The listing half of a check's first wave. It reads only the newest of each
// list, and reads on where GitHub's totals show that something is missing.
import type { Client } from "../github/client.ts";
import { hiddenNotices, Listing } from "../github/listing.ts";
import type { Reading } from "../github/schema.ts";
import type { Scan } from "../model/snapshot.ts";
import { EPOCH, latest } from "../model/time.ts";
import { type Reach, scanStart } from "../rules/watermark.ts";

const FIRST_PAGE = { open: 10, finished: 20 };

export class Survey {
  #client: Client;
  #scan: Scan | undefined;
  #open = new Listing("open");
  #finished: Listing;
  #newest = EPOCH;

  constructor(client: Client, scan: Scan | undefined, withReleases: boolean) {
    this.#client = client;
    this.#scan = scan;
    this.#finished = new Listing("finished", withReleases ? ["releases"] : []);
  }

  get readings(): Reading[] {
    return [...this.#finished.readings, ...this.#open.readings];
  }

  get #from(): string {
    return this.#scan?.from ?? scanStart(this.#newest);
  }

  /** Lists all that finished since the last scan, and the newest open ones. */
  async start(allOpen: boolean): Promise<void> {
    const [client, open, finished] = [this.#client, this.#open, this.#finished];
    await Listing.turn(client, [
      [open, allOpen ? 100 : FIRST_PAGE.open],
      [finished, FIRST_PAGE.finished],
    ]);
    this.#newest = latest(this.readings.map(({ node }) => node.updatedAt));
    // A scan that is held back meets mostly old merges, so it stays thin.
    if (this.#scan?.hidden) finished.parts = [];
    await Promise.all([
      finished.read(client, () => finished.reaches(this.#from)),
      allOpen && open.read(client),
    ]);
  }

  /** Reads on unless these many, open and newly finished, explain the totals. */
  async reconcile(seen: { open: number; ended: number }): Promise<void> {
    const [client, open, finished] = [this.#client, this.#open, this.#finished];
    const { finished: before = Infinity, floor = EPOCH } = this.#scan ?? {};
    await Promise.all([
      open.total !== seen.open && open.read(client),
      finished.total > before + seen.ended &&
      finished.read(client, () => finished.reaches(floor)),
    ]);
  }

  get notices(): string[] {
    return hiddenNotices([
      ...this.#open.hidden(),
      ...this.#finished.hidden(this.#from),
    ]);
  }

  get reach(): Reach {
    return {
      newest: this.#newest,
      hidden: this.notices.length > 0,
      endingHidden: this.#finished.hidden(this.#from).length > 0,
      finished: this.#finished.total,
    };
  }
}
