// Runs one action through one face of the build, for `scale.ts`.
// It ends by printing this process's own CPU time and peak memory on stderr.
import { readFileSync } from "node:fs";
import process from "node:process";
import { bootDsh } from "./dsh.js";

const [face, action, json, ...words] = process.argv.slice(2);
const args = JSON.parse(json);

process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  // `maxRSS` would include the parent's, from before the exec.
  const [, kb] = readFileSync("/proc/self/status", "utf8").match(
    /VmHWM:\s*(\d+)/,
  );
  const [cpu, mb] = [(user + system) / 1000, kb / 1024].map(Math.round);
  console.error(JSON.stringify({ cpu, mb }));
});

const built = (name) => import(new URL(`../dist/${name}.js`, import.meta.url));
if (face === "cli") {
  process.argv.splice(2, Infinity, ...words);
  await built("pr-watch");
} else if (face === "library") {
  await (await built("mod"))[action](args);
} else {
  const dsh = await bootDsh(await built("dsh"));
  const { isError, text } = await dsh.call({ action, ...args });
  await dsh.dispose();
  if (isError) throw new Error(text);
}
