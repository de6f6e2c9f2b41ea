// The table of actions. The flags, the help, the library's checks on its
// options and the dsh schema all come from here.
import { archiveAction, unarchiveAction } from "./archive.ts";
import { checkAction } from "./check.ts";
import { logAction } from "./log.ts";
import { reposAction } from "./repos.ts";
import { reviewAction } from "./review.ts";
import { similarAction } from "./similar.ts";

export const ACTIONS = {
  check: checkAction,
  log: logAction,
  review: reviewAction,
  archive: archiveAction,
  unarchive: unarchiveAction,
  similar: similarAction,
  repos: reposAction,
};

export type ActionName = keyof typeof ACTIONS;

export function isAction(name: unknown): name is ActionName {
  return typeof name === "string" && Object.hasOwn(ACTIONS, name);
}
