// What one check has seen so far, and the notices about what it could not.
import { toPull } from "../github/decode.ts";
import type { Part, Want } from "../github/fields.ts";
import { type Found, isReading } from "../github/pulls.ts";
import type { Reading } from "../github/schema.ts";
import { append, defined, groupBy } from "../model/collections.ts";
import { repoOf } from "../model/keys.ts";
import type { Pull, Refusal } from "../model/pull.ts";
import type { Tracked } from "../model/snapshot.ts";
import { listSome } from "../model/text.ts";

export class Sightings {
  readonly pulls = new Map<string, Pull>();
  /** By id, or by key where no id is known. */
  readonly refusals: Record<string, Refusal> = {};
  /** By id: the parts of each request so far. */
  readonly asked = new Map<string, Part[][]>();
  /** By repository: the reading that brought its releases. */
  readonly releases = new Map<string, Reading>();
  /** By key: the ids of entries that had none. */
  readonly ids: Record<string, string> = {};
  #checksRefused = false;

  get all(): Pull[] {
    return [...this.pulls.values()];
  }

  /** Adds rows of a listing. What was read by id takes precedence. */
  addListed(readings: Reading[]): void {
    for (const reading of readings) {
      const { id, repository } = reading.node;
      if (!this.pulls.has(id)) this.pulls.set(id, toPull(reading));
      if (repository.releases) {
        this.releases.set(repository.nameWithOwner, reading);
      }
    }
  }

  addIdentified(answers: Map<string, Found>): void {
    for (const [key, found] of answers) {
      if (isReading(found)) {
        this.ids[key] = found.node.id;
        this.addListed([found]);
      } else this.refusals[key] = found;
    }
  }

  addRead(wants: Want[], answers: Map<string, Found>): void {
    for (const { id, parts } of wants) append(this.asked, id, parts);
    for (const [id, found] of answers) {
      if (!isReading(found)) {
        this.refusals[id] = found;
        continue;
      }
      const pull = { ...toPull(found), id };
      if (pull.releases) this.releases.set(repoOf(pull.key), found);
      this.#checksRefused ||= found.failed.has("statusCheckRollup") ||
        found.failed.has("checkSuites");
      const earlier = this.pulls.get(id);
      const sameLife = earlier?.state === pull.state &&
        earlier.closedAt === pull.closedAt;
      const kept = sameLife ? earlier : { conversation: earlier?.conversation };
      this.pulls.set(id, defined({ ...kept, ...pull }));
      if (found.partial) {
        this.refusals[id] = {
          code: "failed",
          reason: "GitHub fails on its merge state or CI",
        };
      }
      if (this.asked.get(id)?.at(-1)?.includes("talk") && !pull.conversation) {
        this.refusals[id] = { code: "failed", reason: "comments are hidden" };
      }
    }
  }

  /** Nothing is said of one that is out of sight and finished or archived. */
  notices(entries: Map<string, Tracked>): string[] {
    const refused = Object.entries(this.refusals).flatMap(
      ([id, { reason }]) => {
        const entry = entries.get(id);
        const watched = entry?.state === "OPEN" && !entry.archived;
        const key = this.pulls.get(id)?.key ?? (watched && entry.key);
        return key ? { key, reason } : [];
      },
    );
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
}
