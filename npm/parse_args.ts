// `@std/cli/parse-args` on `node:util`, for the options that both support.
import { parseArgs as parse } from "node:util";

interface Options {
  boolean: string[];
  string: string[];
  collect: string[];
}

export function parseArgs(
  args: string[],
  { string, collect }: Options,
): { _: string[]; [flag: string]: unknown } {
  const options = Object.fromEntries(string.map((name) => [
    name,
    { type: "string" as const, multiple: collect.includes(name) },
  ]));
  const { values, positionals } = parse({ args, options, strict: false });
  return { ...values, _: positionals };
}
