// Runs one action through one face of the build, on Node, for `scale.ts`.
// It ends by printing this process's own CPU time and peak memory on stderr.
import process from "node:process";

const [face, action, json, ...words] = process.argv.slice(2);
const args = JSON.parse(json);

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpu = Math.round((userCPUTime + systemCPUTime) / 1000);
  console.error(JSON.stringify({ cpu, mb: Math.round(maxRSS / 1024) }));
});

const built = (name) => import(new URL(`../dist/${name}.js`, import.meta.url));
if (face === "cli") {
  process.argv.splice(2, Infinity, ...words);
  await built("pr-watch");
} else if (face === "library") {
  await (await built("mod"))[action](args);
} else {
  const { Context } = await import("@deepseek-ai/cordis");
  const host = new Context();
  for (const name of ["dsh-system-prompt", "dsh-tools"]) {
    await host.plugin((await import(`@deepseek-ai/${name}`)).default);
  }
  const plugin = await host.plugin(await built("dsh"));
  const { isError, error } = await host.tools.execute({
    callId: "1",
    name: "pr_watch",
    arguments: { action, ...args },
    signal: new AbortController().signal,
  });
  await plugin.dispose();
  if (isError) throw new Error(error.message);
}
