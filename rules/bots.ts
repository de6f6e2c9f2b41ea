import type { Actor } from "../model/pull.ts";
import { ownLines } from "../model/text.ts";

/** Robots that run on ordinary accounts. A name's ending proves nothing. */
const WELL_KNOWN = new Set(
  `ansibot apache-bot asfgit azure-pipelines bedevere-bot bors bors-servo
  claassistant cla-bot cockroach-teamcity codecov-commenter codecov-io coveralls
  dependabot dotnet-bot elasticmachine facebook-github-bot flinkbot
  fluttergithubbot github-actions google-cla googlebot gopherbot hadoop-yetus
  hashicorp-cla homu istio-testing k8s-ci-robot k8s-triage-robot kibanamachine
  llvmbot mergify miss-islington msftclas nodejs-github-bot ofborg
  openshift-bot openshift-ci-robot openshift-merge-robot pytorch-bot pytorchbot
  pytorchmergebot react-native-bot renovate renovate-bot rfcbot rust-highfive
  rust-log-analyzer rust-timer rustbot sonarcloud sparkqa ti-chi-bot
  typescript-bot`.split(/\s+/),
);

/** Whether an account is an app, a well-known robot, or one of `bots`. */
export function isBot(actor: Actor, bots: string[]): boolean {
  const name = plain(actor.login);
  return actor.app || WELL_KNOWN.has(name) ||
    bots.some((bot) => plain(bot) === name);
}

function plain(login: string): string {
  return login.toLowerCase().replace(/^@|\[bot\]$/g, "");
}

/** Whether a comment only gives orders to robots: `/lgtm`, `@bors r+`. */
export function isBareCommand(body: string, bots: string[]): boolean {
  const lines = ownLines(body);
  return lines.length > 0 && lines.every((line) => {
    const [first, ...rest] = line.replace(/"[^"]*"/g, "").split(/\s+/);
    const login = first.replace(/[:,]$/, "");
    const addressed = /^@|^bors$/.test(login)
      ? isBot({ login, app: false }, bots)
      : /^\/[a-z][\w-]*$/i.test(first);
    const prose = rest.filter((word) => /^\p{L}+[.,!?]?$/u.test(word));
    return addressed && prose.length <= 3;
  });
}
