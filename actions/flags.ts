// The command line's grammar and help, derived from the table of actions.
import { parseArgs } from "@std/cli/parse-args";
import * as z from "zod";
import { PrWatchError } from "../model/errors.ts";
import { quoted } from "../model/text.ts";
import { type Action, overridesSchema } from "./action.ts";
import { type ActionName, ACTIONS, isAction } from "./mod.ts";

interface Invocation {
  name: ActionName;
  /** Not yet validated. */
  options: Record<string, unknown>;
  json: boolean;
  help: boolean;
  version: boolean;
}

interface Flag {
  key: string;
  name: string;
  type: string;
  help: string;
  /** What stands for its value in the help. */
  value: string;
}

const EXAMPLES = `Examples:
  pr-watch                      What changed, and what needs me?
  pr-watch --all --dry-run      Look at everything, consume nothing
  pr-watch --quiet              For cron: silent unless there is news
  pr-watch log --since 7d       What was I told this week?
  pr-watch archive acme/widget#281 --reason "rewritten upstream"
  pr-watch similar acme/widget "add a German locale"

Exit codes: 0 done, 1 failed, 2 bad usage or config, 4 login needed.
`;

/** What the user calls an argument: its flag, or its place in the usage. */
export function nameOf({ args, positional = [] }: Action, key: string): string {
  if (positional.includes(key)) return args.shape[key].meta().title;
  if (key === "snapshotPath") return "--snapshot";
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function usageOf(action: Action): string[] {
  return (action.positional ?? []).map((key) => nameOf(action, key));
}

function flagsOf(action: Action): Flag[] {
  const { args, positional = [], flags = [] } = action;
  const settings = [...flags, "snapshotPath", "hostname"] as const;
  const schemas: [string, z.ZodType][] = [
    ...Object.entries(args.shape).filter(([key]) => !positional.includes(key)),
    ...settings.map((
      key,
    ): [string, z.ZodType] => [key, overridesSchema.shape[key]]),
    ["json", z.boolean().describe("Print JSON, for failures too")],
  ];
  return schemas.map(([key, schema]) => {
    const inner = schema instanceof z.ZodOptional
      ? schema.unwrap() as z.ZodType
      : schema;
    const { description: help = "", title: value = "" } = schema.meta() ?? {};
    return {
      key,
      name: nameOf(action, key).slice(2),
      type: inner.type,
      help,
      value,
    };
  });
}

export function parseCommandLine(args: string[]): Invocation {
  const every = Object.values(ACTIONS).flatMap(flagsOf);
  const named = (test: (type: string) => boolean): string[] =>
    every.filter(({ type }) => test(type)).map(({ name }) => name);
  const { _: words, help, h, version, ...given } = parseArgs(args, {
    boolean: [...named((type) => type === "boolean"), "help", "h", "version"],
    string: [...named((type) => type !== "boolean"), "_"],
    collect: named((type) => type === "array"),
  });
  const [first = "check", ...rest] = words.map(String);
  const name = first === "help" ? rest.shift() ?? "check" : first;
  if (!isAction(name)) {
    const commands = Object.keys(ACTIONS).join(", ");
    throw badUsage(`Unknown command ${quoted(name)}. Use one of: ${commands}.`);
  }
  const asksHelp = Boolean(help || h || first === "help");
  const { json, ...options } = asksHelp ? { json: false } : {
    ...readFlags(name, given, args),
    ...readPositionals(name, rest),
  } as Record<string, unknown>;
  return { name, options, json: !!json, help: asksHelp, version: !!version };
}

function readFlags(
  action: ActionName,
  given: Record<string, unknown>,
  args: string[],
): Record<string, unknown> {
  const flags = flagsOf(ACTIONS[action]);
  const values: Record<string, unknown> = {};
  const present = Object.entries(given)
    .filter(([, value]) => value !== false && [value].flat().length);
  for (const { key, name, type, value: placeholder } of flags) {
    const value = present.find(([given]) => given === name)?.[1];
    if (value === undefined) continue;
    // Parsers differ on whether the next flag can be a value, so none is.
    const attached = args.some((arg) => arg.startsWith(`--${name}=-`));
    const lacking = [value].flat()
      .some((it) =>
        it === true || it === "" || (/^-/.test(`${it}`) && !attached)
      );
    if (type !== "boolean" && lacking) {
      throw badUsage(
        `--${name} needs a value: --${name}=${placeholder}.`,
      );
    }
    const numeric = type === "number" && /^[\d.]+$/.test(`${value}`);
    values[key] = numeric ? Number(value) : value;
  }
  const [unknown] =
    present.find(([given]) => !flags.some(({ name }) => name === given)) ?? [];
  if (unknown === undefined) return values;
  const flag = quoted(`${unknown.length > 1 ? "--" : "-"}${unknown}`);
  const hint = action === "similar"
    ? " Put -- before text that starts with a dash."
    : "";
  throw badUsage(`Unknown flag ${flag} for ${action}.${hint}`);
}

/** The last one takes all that is left, so that quotes are optional. */
function readPositionals(
  action: ActionName,
  words: string[],
): Record<string, unknown> {
  const { positional = [], args }: Action = ACTIONS[action];
  if (!positional.length && words.length) {
    throw badUsage(`Unexpected argument ${quoted(words[0])} for ${action}.`);
  }
  return Object.fromEntries(positional.map((key, i) => {
    const own = words.slice(i, i + 1 < positional.length ? i + 1 : undefined);
    const usage = usageOf(ACTIONS[action]).join(" and ");
    if (!own.length) throw badUsage(`${action} needs ${usage}.`);
    return [key, args.shape[key].type === "array" ? own : own.join(" ")];
  }));
}

function badUsage(message: string): PrWatchError {
  return new PrWatchError("bad_usage", `${message} See pr-watch --help.`);
}

export function helpText(name: ActionName): string {
  const action: Action = ACTIONS[name];
  const usage = (name: string, action: Action): string =>
    [name, ...usageOf(action)].join(" ");
  const table = (rows: string[][]): string =>
    rows.map(([left, right]) => `  ${left.padEnd(26)}${right}\n`).join("");
  const flags = table(
    flagsOf(action).map((
      { name, value, help },
    ) => [`--${name} ${value}`, help]),
  );
  if (name !== "check") {
    return `${action.summary}.\n\nUsage: pr-watch ${usage(name, action)} ` +
      `[flags]\n\nFlags:\n${flags}`;
  }
  const commands = Object.entries(ACTIONS)
    .map(([name, action]) => [usage(name, action), action.summary]);
  return [
    "What changed in your GitHub pull requests, and whose turn it is.\n",
    "Usage: pr-watch [command] [flags]\n",
    `Commands (check is the default):\n${table(commands)}`,
    `Flags of check:\n${flags}` + table([
      ["--help", "Show this, or after a command its flags"],
      ["--version", "Show the version"],
    ]),
    EXAMPLES,
  ].join("\n");
}
