// The wording of `review`.
import { listSome } from "../model/text.ts";
import { ago } from "../model/time.ts";
import {
  type Detail,
  itemOf,
  MOST_KEYS,
  type Section,
  type View,
  type Voice,
} from "../output/view.ts";
import type { Candidate, Review } from "./findings.ts";
import type { Similarity } from "./similarity.ts";

export function reviewView(review: Review, voice: Voice): View {
  if (review.mermaid) {
    return { sections: [], block: review.mermaid.split("\n") };
  }
  const archive = (keys: string[]): Detail => ({
    text: voice.command("archive", { keys: keys.slice(0, MOST_KEYS) }),
    verbatim: true,
  });
  const sections: Section[] = [{
    heading: "Looks dead",
    tone: "urgent",
    items: review.candidates.map((it) =>
      itemOf(it, [...candidateDetails(it, voice), archive([it.key])])
    ),
  }, {
    heading: "Superseded",
    tone: "caution",
    items: review.superseded.map((it) => {
      const { key, author, mergedAt, title, url } = it.winner;
      const text = `${key} by ${author}, merged ${ago(mergedAt, voice.now)}: ` +
        voice.quote(title);
      return itemOf(it, [
        { text, url },
        likeness(it, voice),
        archive([it.key]),
      ]);
    }),
  }, {
    heading: "Duplicates",
    tone: "caution",
    items: review.duplicates.map((it) => ({
      name: listSome(it.keys, MOST_KEYS),
      details: [
        { text: `keep ${it.keep}: ${it.reasons.join(", ")}` },
        likeness(it, voice),
        ...it.pulls.map(({ key, title, url }) => ({
          text: `${key} ${voice.quote(title)}`,
          url,
        })),
        archive(it.keys.filter((key) => key !== it.keep)),
      ],
    })),
  }, {
    heading: "Somebody else's closes the same issue",
    tone: "caution",
    items: review.contested.map(({ issue, rival, ...pull }) =>
      itemOf(pull, [{
        text: `${rival.key} by ${rival.author} also closes ${issue}: ` +
          voice.quote(rival.title),
        url: rival.url,
      }])
    ),
  }, {
    heading: "Merging one may conflict the rest",
    tone: "plain",
    items: review.collisions.map(({ keys, files }) => ({
      name: `${listSome(keys, MOST_KEYS)} share ` +
        listSome(files.map(voice.name), 3),
      details: [],
    })),
  }, {
    heading: "Branches left after a merge",
    tone: "plain",
    items: review.branches.map((it) =>
      itemOf(it, [{
        text: `merged ${ago(it.mergedAt, voice.now)}; ` +
          `${voice.name(it.branch)} is still in ${it.repo}`,
      }, { text: it.command, verbatim: true }])
    ),
  }];
  const found = sections.filter(({ items }) => items.length);
  const nothing = review.notices.length
    ? "Nothing to tidy up among what could be read."
    : "Nothing to tidy up.";
  return {
    sections: found,
    closing: [
      found.length ? "Nothing was changed, here or on GitHub." : nothing,
    ],
    notices: review.notices,
  };
}

function candidateDetails(
  { reasons, provenance: was }: Candidate,
  voice: Voice,
): Detail[] {
  const details = reasons.map(({ text, paths }) => ({
    text: paths ? `${text}: ${listSome(paths.map(voice.name), 3)}` : text,
  }));
  if (!was) return details;
  const text = `branch ${voice.name(was.headRefName)} at ` +
    `${was.headRefOid.slice(0, 7)}, recorded ${ago(was.recordedAt, voice.now)}`;
  return [...details, { text }];
}

export function likeness(
  { score, parts, shared }: Similarity,
  voice: Voice,
): Detail {
  const evidence = { ...shared, text: shared.words };
  const shares = (["text", "files", "issues"] as const).flatMap((part) => {
    const names = listSome(evidence[part].map(voice.name), 4);
    const value = parts[part]?.toFixed(2);
    return value ? `${part} ${value}${names && ` (${names})`}` : [];
  });
  return { text: `${score.toFixed(2)} alike: ${shares.join("; ")}` };
}
