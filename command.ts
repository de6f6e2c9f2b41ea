import type { Settings } from "./settings.ts";

/** The settings that decide which snapshot a command works on. */
export type Target = Pick<Settings, "snapshotPath" | "hostname">;

/** A command to paste into a shell, for the same snapshot as this one. */
export function commandLine(words: string[], target: Target = {}): string {
  const { snapshotPath, hostname } = target;
  return [
    "pr-watch",
    ...words,
    ...snapshotPath ? ["--snapshot", snapshotPath] : [],
    ...hostname ? ["--hostname", hostname] : [],
  ].map((word) =>
    /^[\w./][\w./#:-]*$|^--\w+$/.test(word)
      ? word
      : `'${word.replaceAll("'", `'\\''`)}'`
  ).join(" ");
}
