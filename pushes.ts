// GitHub has no push time, so a commit's date stands in, within what is certain.
import type { Push } from "./memory.ts";
import type { Conversation, Pull } from "./pull.ts";
import { earliest, latest } from "./time.ts";

export interface LastPush extends Push {
  /** Its commit and all on top of it: the heads that it may have had. */
  heads: string[];
  /** Whether an earlier reading had another commit. */
  isNew: boolean;
}

/** The last of the commits that count. It keeps the time it was first given. */
export function lastPush(
  pull: Pull & { conversation: Conversation },
  counts: (commit: Conversation["commits"][0]) => boolean,
  known: Push | undefined,
  readAt: string,
): LastPush {
  const { commits, seenAs } = pull.conversation;
  const index = commits.findLastIndex(counts);
  const heads = commits.slice(Math.max(index, 0)).map(({ id }) => id)
    .concat(seenAs.commit);
  // Where no commit is readable, any change of head is a push.
  const commit = commits[index]?.id ??
    (commits.length && known?.commit || seenAs.commit);
  if (known?.commit === commit) return { ...known, heads, isNew: false };

  const dated = commits[index]?.at ?? pull.createdAt;
  const at = earliest(dated, latest([readAt, pull.updatedAt]));
  return { commit, at, heads, isNew: known !== undefined };
}
