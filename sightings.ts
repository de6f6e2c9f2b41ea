// What one check has seen so far, and the notices about what it could not.
import { append, defined, groupBy } from "./collections.ts";
import { toPull } from "./decode.ts";
import { type Found, isReading } from "./github.ts";
import type { Reading } from "./nodes.ts";
import type { Part, Want } from "./plan.ts";
import type { Pull, Refusal } from "./pull.ts";
import { listSome } from "./text.ts";

export class Sightings {
  readonly pulls = new Map<string, Pull>();
  /** By id, or by key where no id is known. */
  readonly refusals: Record<string, Refusal> = {};
  /** By id: the parts of each request so far. */
  readonly asked = new Map<string, Part[][]>();
  /** By repository: the reading that brought its releases. */
  readonly releases = new Map<string, Reading>();
  #checksRefused = false;

  /** Adds rows of a listing. What was read by id takes precedence. */
  addListed(readings: Reading[]): void {
    for (const reading of readings) {
      const pull = this.#decode(reading);
      if (!this.pulls.has(pull.id)) this.pulls.set(pull.id, pull);
    }
  }

  addRead(wants: Want[], answers: Map<string, Found>): void {
    for (const { id, parts } of wants) append(this.asked, id, parts);
    for (const [id, found] of answers) {
      if (!isReading(found)) {
        this.refusals[id] = found;
        continue;
      }
      const pull = { ...this.#decode(found), id };
      const earlier = this.pulls.get(id);
      const sameLife = earlier?.state === pull.state &&
        earlier.closedAt === pull.closedAt;
      const kept = sameLife ? earlier : { conversation: earlier?.conversation };
      this.pulls.set(id, defined({ ...kept, ...pull }));
      if (found.partial) {
        this.refusals[id] = {
          code: "failed",
          reason: "GitHub fails on its merge state",
        };
      }
      if (this.asked.get(id)?.at(-1)?.includes("talk") && !pull.conversation) {
        this.refusals[id] = { code: "failed", reason: "comments are hidden" };
      }
    }
  }

  /** `keyOf` names an id, or gives nothing where the user does not care. */
  notices(keyOf: (id: string) => string | undefined): string[] {
    const refused = Object.entries(this.refusals)
      .flatMap(([id, { reason }]) => {
        const key = keyOf(id);
        return key ? { key, reason } : [];
      });
    const notices = [...groupBy(refused, (it) => it.reason)].map((
      [reason, group],
    ) => {
      const keys = listSome(group.map((it) => it.key).sort(), 3);
      return `Cannot read ${keys} (${reason}). Every check tries again.`;
    });
    if (this.#checksRefused) {
      notices.push(
        "gh's token cannot read some checks, so CI results may be missing. " +
          "A token from `gh auth login` can read them.",
      );
    }
    return notices;
  }

  #decode(reading: Reading): Pull {
    const pull = toPull(reading);
    const { failed, node } = reading;
    this.#checksRefused ||= failed.has("statusCheckRollup") ||
      failed.has("checkSuites");
    if (pull.releases) {
      this.releases.set(node.repository.nameWithOwner, reading);
    }
    return pull;
  }
}
