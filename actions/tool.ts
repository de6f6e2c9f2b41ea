// The dsh tool's arguments and result, derived from the table of actions.
import * as z from "zod";
import { defined, groupBy, unique, uniqueBy } from "../model/collections.ts";
import { badUsage } from "../model/errors.ts";
import { parseInput, settingsSchema } from "../model/settings.ts";
import type { Action } from "./action.ts";
import { type ActionName, ACTIONS } from "./mod.ts";

export interface ToolCall {
  name: ActionName;
  offset: number;
  /** The action's own arguments, as they were given. */
  args: Record<string, unknown>;
}

const names = Object.keys(ACTIONS) as ActionName[];
const actions: Action[] = Object.values(ACTIONS);
const OFFSET = "a whole number, 0 or more";

const common = z.looseObject({
  action: z.enum(names, `one of ${names.join(", ")}`).describe(
    `${names.map(synopsis).join(" ")} Default: check.`,
  ),
  offset: z.int(OFFSET).min(0, OFFSET)
    .describe("Skips this many lines of text. Use it as a result tells you to"),
}, "an object").partial();

/** A model may choose no host and no file, and has no use for `quiet` or `short`. */
function shapeOf({ args, flags }: Action): z.ZodRawShape {
  const { quiet: _quiet, short: _short, ...own } = args.shape;
  const { staleDays } = settingsSchema.shape;
  return flags?.includes("staleDays") ? { ...own, staleDays } : own;
}

function synopsis(name: ActionName): string {
  const args = Object.keys(shapeOf(ACTIONS[name])).join(", ");
  return `${name} (${args}): ${ACTIONS[name].summary}.`;
}

export function parseCall(input: unknown): ToolCall {
  const source = { code: "bad_usage" } as const;
  const { action = "check", offset = 0, ...given } = parseInput(
    common,
    withoutBlanks(input ?? {}),
    source,
  );
  const args: Record<string, unknown> = given;
  parseInput(z.strictObject(shapeOf(ACTIONS[action])), args, {
    ...source,
    intro: `For the action "${action}", `,
  });
  // A second check would consume new deltas and then skip them.
  const pagesCheck = action === "check" && offset && !args.dryRun &&
    !args.offline;
  if (pagesCheck && args.all) {
    throw badUsage(
      'To read on, use the calls at the end of the result: action "log" with ' +
        "an offset for the changes, or offline with an offset for the open state.",
    );
  }
  return pagesCheck
    ? { name: "log", offset, args: {} }
    : { name: action, offset, args };
}

/** Models often fill in the arguments that they do not mean to give. */
function withoutBlanks(input: unknown): unknown {
  if (typeof input !== "object" || Array.isArray(input)) return input;
  return Object.fromEntries(
    Object.entries({ ...input })
      .filter(([, value]) =>
        value !== null && value !== false && `${value}` !== ""
      ),
  );
}

export function parametersSchema(): object {
  const all = [common.shape, ...actions.map(shapeOf)].flatMap(Object.entries);
  const typeOf = ([, schema]: [string, z.ZodType]): unknown =>
    z.toJSONSchema(schema, { io: "input" }).type;
  // One name can be a text for one action and a list for another.
  const shape = [...groupBy(all, ([name]) => name)].map(([name, uses]) => {
    const kinds = uniqueBy(uses, typeOf).map(([, schema]) => schema);
    return [name, kinds.length > 1 ? z.union(kinds) : kinds[0]];
  });
  return subset(
    z.toJSONSchema(z.strictObject(Object.fromEntries(shape)).partial(), {
      io: "input",
    }),
  );
}

export function resultSchema(): object {
  return subset(
    z.toJSONSchema(z.union(unique(actions.map((it) => it.result)))),
  );
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The part of JSON Schema that dsh accepts. No two branches here overlap. */
function subset(schema: JsonSchema): object {
  const { type, properties, items, required, description } = schema;
  const branches = Array.isArray(type)
    ? type.map((type) => ({ type }))
    : schema.oneOf ?? schema.anyOf;
  return defined({
    description,
    type: branches ? undefined : type,
    oneOf: branches?.map(subset),
    enum: schema.enum,
    const: schema.const,
    items: items && subset(items as JsonSchema),
    properties: properties && Object.fromEntries(
      Object.entries(properties)
        .map(([key, value]) => [key, subset(value as JsonSchema)]),
    ),
    required,
    additionalProperties: properties && false,
  });
}
