// `@std/fs` on `node:fs`, for the functions that the tests use.
import { readdirSync } from "node:fs";
import { join } from "node:path";

export { existsSync } from "node:fs";

/** The files beneath a folder. */
export function walkSync(
  root: string,
  _: { includeDirs: false },
): { name: string; path: string }[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ name, parentPath }) => ({ name, path: join(parentPath, name) }));
}
