// `@std/assert` on `node:assert`, for the assertions that the tests use.
import strict from "node:assert/strict";

export function assert(value: unknown, message?: string): asserts value {
  strict.ok(value, message);
}

export function assertEquals<T>(actual: T, expected: T, note?: string): void {
  strict.deepEqual(actual, expected, note);
}

export function assertMatch(actual: string, expected: RegExp): void {
  strict.match(actual, expected);
}

export function assertStringIncludes(actual: string, expected: string): void {
  strict.ok(actual.includes(expected), `No "${expected}" in: ${actual}`);
}
