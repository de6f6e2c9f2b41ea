#!/usr/bin/env node
// The single file's entry: Node 20 has no `import.meta.main`.
import { main } from "../cli.ts";

await main();
