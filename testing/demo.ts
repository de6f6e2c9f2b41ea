// Plays a few days of an invented account through the real code, with no gh.
import { type Action, perform } from "../actions/action.ts";
import { ACTIONS } from "../actions/mod.ts";
import { layOut, personVoice } from "../output/terminal.ts";
import { diagnosis } from "./fake_ci.ts";
import { Rig } from "./harness.ts";

using rig = new Rig();
const { world } = rig;
const color = Deno.stdout.isTerminal() && !Deno.noColor;
const width = Deno.stdout.isTerminal() ? Deno.consoleSize().columns : undefined;

async function play(typed: string, action: Action, args = {}): Promise<void> {
  const result = await perform(action, { ...rig.options, ...args });
  const view = action.view(result, personVoice(world.now()), args);
  const prompt = `$ pr-watch ${typed}`;
  console.log(color ? `\x1b[7m${prompt}\x1b[0m` : prompt);
  console.log(layOut(view, { color, width }));
}

const parked = world.open("lumen/site", "Fix the broken anchors in the guide", {
  paths: ["docs/guide/install.md", "docs/guide/usage.md"],
});
world.wait(9);
const locale = world.open("acme/widget", "Add a German locale");
const retry = world.open("acme/widget", "Retry uploads after a timeout", {
  paths: ["src/upload.ts"],
});
const cache = world.open("tidal/parser", "Cache compiled grammars");
world.wait(1);
console.log("An invented account on a fake GitHub.\n");
await play("  # the first check", ACTIONS.check);

world.wait(1.8);
retry.review(
  "mia",
  "CHANGES_REQUESTED",
  "Thanks for this!\n\nPlease cap the backoff at a minute.",
  ["Could this overflow after many tries?"],
);
world.wait(0.1);
retry.rerun(
  { lint: "FAILURE" },
  diagnosis("deno lint", "src/upload.ts", 31, "`tries` is never used"),
);
locale.merge("omar");
cache.approve("mia", "Nice speed-up, thanks!");
world.wait(0.1);
await play("  # two days later", ACTIONS.check);

await play("show widget#2", ACTIONS.show, { key: "widget#2" });
await play("status", ACTIONS.status);

world.wait(0.125);
await play("  # three hours later", ACTIONS.check);

world.wait(2);
retry.push().comment("ada", "Capped it.");
parked.comment("stale[bot]", "This will be closed in 7 days without activity.");
world.repo("acme/widget").release("v2.4.0");
cache.close("merge-bot[bot]", world.oid());
world.wait(1);
await play("--all  # three days later", ACTIONS.check, { all: true });

await play("shipped --markdown", ACTIONS.shipped, { markdown: true });

const plan = { repo: "acme/widget", text: "retry failed uploads on timeout" };
await play(
  `similar ${plan.repo} "${plan.text}" --file src/upload.ts`,
  ACTIONS.similar,
  { ...plan, file: ["src/upload.ts"] },
);

world.open(plan.repo, "Retry an upload that hits the timeout", {
  paths: ["src/upload.ts"],
});
world.repo("lumen/site").removed = ["docs/guide"];
await play("review", ACTIONS.review);
await play(`archive ${parked.key}`, ACTIONS.archive, { keys: [parked.key] });
await play("repos", ACTIONS.repos);
