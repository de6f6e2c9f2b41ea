// Whether a closed pull request landed, and whether a merged one was reverted.
import { defined, present } from "../model/collections.ts";
import { numberOf, repoOf } from "../model/keys.ts";
import type { Outcome, Pull, Remark } from "../model/pull.ts";
import { compareTimes, HOUR, MINUTE } from "../model/time.ts";
import { botsIn } from "./bots.ts";
import { commentOf } from "./comment.ts";
import { proseOf, sentencesOf } from "./sentences.ts";

/** What was said and done around the closing of a pull request. */
export interface Closing {
  at: string;
  by?: string;
  /** The commit that closed it. */
  commit?: string;
  /** Its last few comments, oldest first. */
  comments: Remark[];
  labels: string[];
  /** The commits of its own repository that mention it, oldest first. */
  mentions: { commit: string; message: string; at: string; by?: string }[];
}

const SHA =
  /\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}\b|(?<=\b(?:in|as|commit) )[\da-f]{7,40}\b/g;
const LANDED =
  "(?:merged|landed|applied|integrated|committed|pushed|cherry[- ]?picked)";
const SAYS_LANDED = [
  `\\b(?:${LANDED}|closed)\\b.{0,40}\\b(?:in|as|at|via|with|by)\\b.{0,80}[\\da-f]{7}`,
  `^(?:thank[^,]*, |[^a-z]*)(?:(?:i|we)(?:'ve| have)? |(?:this|your|the|it)? ?(?:pull request|pr|change|patch|commit)?s? ?(?:has been |have been |was |were |is )?)(?:now |just |successfully |manually |\\w+ed and )*${LANDED}(?: (?:this|it|these|manually|upstream|internally|locally|by hand))*(?:\\W*$|[,:] | (?:in|into|to|onto|on|via|as|with) )`,
  `\\bbeing closed because \\S+ has been merged`,
].map((source) => new RegExp(source));
/** Words that make a sentence one about other work, or about what may come. */
const ABOUT_OTHERS =
  /supersed|instead|favou?r|duplicate|already|another|alternative|different|similar|separate|\bother\b|obsolete|revert|\bnot\b|n't|never|\b(?:after|once|when|until|if|will|would)\b/;
const LANDED_TITLE = /^\W*(?:merged|landed)\b[^\]):]*[\]):]/i;
const LANDED_LABEL =
  /^(?:\w+: ?|s-|status\/)?(?:(?:manually|externally)[ -])?(?:merged|landed|integrated)(?:[ -](?:manually|upstream|externally|internally|by.*))?$/i;

/** The outcome, and the commits that would make it `landed` if on the default branch. */
export function closedOutcome(
  pull: Pick<Pull, "key" | "title" | "author">,
  closing: Closing,
): { outcome: Outcome; landings: string[] } {
  const { at, by, comments, labels } = closing;
  const number = numberOf(pull.key);
  const isBot = botsIn(pull, []);
  const near = (time: string, ms: number): boolean =>
    Math.abs(compareTimes(time, at)) <= ms;
  const notes = comments.filter((it) =>
    compareTimes(it.at, at) >= -HOUR &&
    (it.privileged || isBot(it.author) ||
      [by, pull.author].includes(it.author.login))
  );
  const sentences = (remark: Remark): string[] =>
    proseOf(remark.body).flatMap(sentencesOf).map((it) =>
      it.toLowerCase().replace(/[`*]/g, "")
    );
  const isOthers = (sentence: string): boolean =>
    ABOUT_OTHERS.test(sentence) ||
    [...sentence.matchAll(/(?:#|\/pull\/)(\d+)/g)].some(([, n]) =>
      +n !== number
    );
  const claim = (remark: Remark): string | undefined =>
    sentences(remark).find((it) =>
      !isOthers(it) && SAYS_LANDED.some((pattern) => pattern.test(it))
    );

  const proof = notes.findLast(claim);
  const note = proof ??
    notes.findLast((it) => it.author.login === by && near(it.at, HOUR)) ??
    notes.findLast((it) => near(it.at, 10 * MINUTE));
  const landings = closing.mentions.filter((it) =>
    landsIt(it.message, pull.title, number) ||
    (it.by === by && near(it.at, 10 * MINUTE) && !it.message &&
      !(note && sentences(note).some(isOthers)))
  ).map(({ commit }) => commit);
  const named = proof && claim(proof)?.match(SHA)?.at(-1);
  const [evidence] = present<Outcome["evidence"]>([
    closing.commit && "closing_commit",
    proof && "note",
    LANDED_TITLE.test(pull.title) && "title",
    labels.some((it) => LANDED_LABEL.test(it)) && !labels.some((it) =>
      /revert/i.test(it)
    ) && "label",
  ]);
  const commit = closing.commit ??
    (named
      ? closing.mentions.find((it) => it.commit.startsWith(named))?.commit ??
        named
      : landings.at(-1));
  const plain = defined<Outcome>({
    kind: "closed",
    at,
    by,
    note: note && commentOf(note, pull.author),
  });
  return evidence
    ? {
      outcome: defined({ ...plain, kind: "landed", commit, evidence }),
      landings: [],
    }
    : { outcome: plain, landings };
}

/** Whether a commit's message says that it is this pull request. */
function landsIt(message: string, title: string, number: number): boolean {
  const [headline] = message.split("\n");
  const trailer =
    `^(?:pr-url|pull[ -]request(?: resolved)?|github-pull-request|merge(?:s|d)?(?: pull request| pr)?|closes?|copybara_integrate_review)[:= ]+\\S*(?:#|/pull/)${number}\\b`;
  return !/^revert/i.test(headline) &&
    (headline.endsWith(`(#${number})`) || headline === title ||
      new RegExp(trailer, "im").test(message));
}

/** Whether a merged pull request that mentions this one says that it undoes it. */
export function reverts(
  other: { title: string; body: string },
  pull: Pick<Pull, "key" | "title">,
  commit?: string,
): boolean {
  const { title, body } = other;
  if (
    /^\W*(?:revert\W+revert|re-?apply|re-?land)/i.test(title) &&
    !/^\W*revert/i.test(pull.title)
  ) return false;
  const [repo, number] = [
    repoOf(pull.key).replaceAll(".", "\\."),
    numberOf(pull.key),
  ];
  const it = `(?:(?<![\\w/-])(?:${repo})?#|\\S*${repo}/pull/)${number}\\b`;
  const undone = body.match(/^this reverts commit ([\da-f]{7,40})/im)?.[1];
  return new RegExp(
    `^(?:this (?:pr |pull request )?)?revert(?:s|ing)?:? (?:pr |pull request )?${it}`,
    "im",
  ).test(body) ||
    (!!undone && !!commit?.startsWith(undone)) ||
    (/^\W*(?:\w+: )?(?:revert|back ?out|roll ?back)/i.test(title) &&
      (title.includes(`"${pull.title}`) || new RegExp(it).test(title)));
}
