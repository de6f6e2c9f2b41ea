// The table of actions. The flags, the help, the library's checks on its
// options and the dsh schema all come from here.
import { archiveAction, unarchiveAction } from "./archive.ts";
import { checkAction } from "./check.ts";
import { doneAction } from "./done.ts";
import { logAction } from "./log.ts";
import { reposAction } from "./repos.ts";
import { reviewAction } from "./review.ts";
import { shippedAction } from "./shipped.ts";
import { showAction } from "./show.ts";
import { similarAction } from "./similar.ts";
import { snoozeAction } from "./snooze.ts";
import { statusAction } from "./status.ts";

export const ACTIONS = {
  check: checkAction,
  status: statusAction,
  log: logAction,
  shipped: shippedAction,
  show: showAction,
  done: doneAction,
  snooze: snoozeAction,
  archive: archiveAction,
  unarchive: unarchiveAction,
  review: reviewAction,
  similar: similarAction,
  repos: reposAction,
};

export type ActionName = keyof typeof ACTIONS;

export function isAction(name: unknown): name is ActionName {
  return typeof name === "string" && Object.hasOwn(ACTIONS, name);
}
