// The help, derived from the table of actions.
import { groupBy } from "../model/collections.ts";
import { settingsSchema } from "../model/settings.ts";
import type { Action } from "./action.ts";
import { flagsOf, SHORT, usageOf } from "./flags.ts";
import { type ActionName, ACTIONS } from "./mod.ts";

const FOOTER = `Examples:
  pr-watch                      What changed, and what needs me?
  pr-watch show 281             Everything that it takes to act on one
  pr-watch status --turn you    What waits for me?
  pr-watch snooze 281 --until 3d
  pr-watch -q --reader cron     For cron: silent unless there is news

Settings go in ~/.dsh/pr-watch/config.json, or under $DSH_HOME if that is set:
  ${Object.keys(settingsSchema.shape).join(", ")}

Exit codes: 0 done, 1 failed, 2 bad usage or config, 4 login needed.
`;

export function helpText(name: ActionName): string {
  const action: Action = ACTIONS[name];
  const usage = (name: string, action: Action): string =>
    [name, ...usageOf(action)].join(" ");
  const flags = table(
    flagsOf(action).map(({ name, value, help }) => {
      const letter = Object.keys(SHORT).find((it) => SHORT[it] === name);
      return [`${letter ? `-${letter}, ` : ""}--${name} ${value}`, help];
    }),
  );
  if (name !== "check") {
    const line = `pr-watch ${usage(name, action)} [flags]`;
    return `${action.summary}.\n\nUsage: ${line}\n\nFlags:\n${flags}`;
  }
  const groups = groupBy(Object.entries(ACTIONS), ([, { group }]) => group);
  return [
    "What changed in your GitHub pull requests, and whose turn it is.\n",
    "Usage: pr-watch [command] [flags]    (check is the default)\n",
    ...[...groups].map(([group, own]) =>
      `${group}:\n` +
      table(own.map(([name, it]) => [usage(name, it), it.summary]))
    ),
    `Flags of check:\n${flags}` +
    table([["-h, --help", "Show this, or after a command its flags"], [
      "--version",
      "Show the version",
    ]]),
    FOOTER,
  ].join("\n");
}

function table(rows: string[][]): string {
  return rows.map(([left, right]) => `  ${left.padEnd(26)}${right}\n`).join("");
}
