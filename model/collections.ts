/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(
  items: Iterable<T>,
  keyOf: (item: T) => K,
): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function chunk<T>(items: T[], size: number): T[][] {
  return Array.from(
    { length: Math.ceil(items.length / size) },
    (_, i) => items.slice(i * size, (i + 1) * size),
  );
}

export function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

/** The object without its `undefined` properties. */
export function defined<T extends object>(object: T): T {
  const copy = {} as T;
  for (const key in object) {
    if (object[key] !== undefined) copy[key] = object[key];
  }
  return copy;
}

/** Rounds a score or a duration for display. */
export function round(value: number, digits = 2): number {
  return Number(value.toFixed(digits));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The items that are not `false`, `null`, `undefined` or empty text. */
export function present<T>(items: (T | false | null | undefined | "")[]): T[] {
  return items.filter((item): item is T => Boolean(item));
}

/** The first item for each key. */
export function uniqueBy<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}
