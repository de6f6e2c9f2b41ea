// The spawn, on both runtimes, with a script in place of gh.
import { assertEquals } from "@std/assert";
import { sleep } from "./model/time.ts";
import { deno, endToEnd, run, SCRIPT, tightFlags } from "./testing/commands.ts";
import type { Server } from "./testing/server.ts";

/** An environment in which `gh` is this shell script. */
function withGh({ home, env }: Server, script: string) {
  Deno.writeTextFileSync(`${home}/gh`, `#!/bin/sh\n${script}\n`, {
    mode: 0o755,
  });
  return { ...env, PATH: `${home}:${env.PATH}` };
}

const RUNTIMES = {
  Deno: (server: Server) => deno(SCRIPT, ...tightFlags(server)),
  Node: () => ["node", SCRIPT],
};

for (const [runtime, commandOf] of Object.entries(RUNTIMES)) {
  endToEnd(`${runtime}: a reply past the limit is refused`, async (server) => {
    const env = withGh(server, `exec head -c ${65 * 2 ** 20} /dev/zero`);
    const { stdout } = await run([...commandOf(server), "--json"], { env });
    assertEquals(JSON.parse(stdout).error.code, "too_large");
  });

  endToEnd(`${runtime}: a stopped check kills gh`, async (server) => {
    const survived = `${server.home}/survived`;
    const env = withGh(server, `kill -TERM $PPID; sleep 1; touch ${survived}`);
    assertEquals((await run(commandOf(server), { env })).code, 143);
    await sleep(1500);
    assertEquals(await Deno.stat(survived).catch(() => "killed"), "killed");
  });
}
