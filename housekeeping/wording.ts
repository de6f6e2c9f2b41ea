// The wording of `review`, `archive`, `similar` and `repos`.
import type { Archiving } from "../actions/archive.ts";
import type { Subject } from "../model/pull.ts";
import { listSome } from "../model/text.ts";
import { ago } from "../model/time.ts";
import type { Fact, Item, Section, View, Voice } from "../output/view.ts";
import type { Candidate, Repos, Review, Similar } from "./findings.ts";
import type { Similarity } from "./similarity.ts";

/** The JSON has every key of a larger group. */
const MOST_KEYS = 20;

export function reviewView(review: Review, voice: Voice): View {
  if (review.mermaid) {
    return { sections: [], block: review.mermaid.split("\n") };
  }
  const archive = (keys: string[]): Fact => ({
    text: voice.command("archive", keys.slice(0, MOST_KEYS)),
    verbatim: true,
  });
  const sections: Section[] = [{
    heading: "Looks dead",
    tone: "urgent",
    items: review.candidates.map((it) =>
      item(it, [...candidateFacts(it, voice), archive([it.key])])
    ),
  }, {
    heading: "Superseded",
    tone: "caution",
    items: review.superseded.map((it) => {
      const { key, author, mergedAt, title, url } = it.winner;
      const text = `${key} by ${author}, merged ${ago(mergedAt, voice.now)}: ` +
        voice.quote(title);
      return item(it, [{ text, url }, likeness(it, voice), archive([it.key])]);
    }),
  }, {
    heading: "Duplicates",
    tone: "caution",
    items: review.duplicates.map((it) => ({
      name: listSome(it.keys, MOST_KEYS),
      facts: [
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
    heading: "Merging one may conflict the rest",
    tone: "plain",
    items: review.collisions.map(({ keys, files }) => ({
      name: `${listSome(keys, MOST_KEYS)} share ` +
        listSome(files.map(voice.name), 3),
      facts: [],
    })),
  }, {
    heading: "Branches left after a merge",
    tone: "plain",
    items: review.branches.map((it) =>
      item(it, [{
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
    closing: found.length ? "Nothing was changed, here or on GitHub." : nothing,
    notices: review.notices,
  };
}

function item({ key, title, url }: Subject, facts: Fact[]): Item {
  return { name: key, title, url, facts };
}

function candidateFacts(
  { reasons, provenance: was }: Candidate,
  voice: Voice,
): Fact[] {
  const facts = reasons.map(({ text, paths }) => ({
    text: paths ? `${text}: ${listSome(paths.map(voice.name), 3)}` : text,
  }));
  if (!was) return facts;
  const text = `branch ${voice.name(was.headRefName)} at ` +
    `${was.headRefOid.slice(0, 7)}, recorded ${ago(was.recordedAt, voice.now)}`;
  return [...facts, { text }];
}

function likeness({ score, parts, shared }: Similarity, voice: Voice): Fact {
  const evidence = { ...shared, text: shared.words };
  const details = (["text", "files", "issues"] as const).flatMap((part) => {
    const names = listSome(evidence[part].map(voice.name), 4);
    const value = parts[part]?.toFixed(2);
    return value ? `${part} ${value}${names && ` (${names})`}` : [];
  });
  return { text: `${score.toFixed(2)} alike: ${details.join("; ")}` };
}

export function archivingView(result: Archiving, voice: Voice): View {
  const { kind, changed, unchanged, notices } = result;
  const keys = changed.slice(0, MOST_KEYS).map(({ key }) => key);
  const heading = kind === "archived" ? "Archived" : "Unarchived";
  const items = changed.map((pull) => item(pull, []));
  const left = listSome(unchanged.map(({ key }) => key), MOST_KEYS);
  return {
    intro: left && `Left as they were: ${left}.`,
    sections: items.length ? [{ heading, tone: "plain", items }] : [],
    closing: kind === "archived" && changed.length
      ? "Outcomes and new comments are still reported. To undo: " +
        voice.command("unarchive", keys)
      : undefined,
    notices,
  };
}

const STATES = {
  open: "still open, opened",
  merged: "merged",
  landed: "closed by a commit",
  closed: "closed without merge",
};

const VERDICTS = {
  yours: "Yours: you already have a pull request for this.",
  exists: "Exists: somebody else has a pull request for this.",
  clear: "Clear: the search found no open or merged pull request for this.",
};

export function similarView({ verdict, matches }: Similar, voice: Voice): View {
  const items = (counting: boolean): Item[] =>
    matches.filter(({ counts }) => counts === counting).map((match) => {
      const { author, outcome, at } = match;
      const state = STATES[outcome ?? "open"];
      const text = `by ${author}, ${state} ${ago(at, voice.now)}`;
      return item(match, [{ text }, likeness(match, voice)]);
    });
  const sections: Section[] = [
    { heading: "Matches", tone: "urgent", items: items(true) },
    { heading: "Near misses", tone: "plain", items: items(false) },
  ];
  return {
    intro: VERDICTS[verdict],
    sections: sections.filter(({ items }) => items.length),
  };
}

export function reposView({ repos, notices }: Repos): View {
  if (!repos.length) {
    return { sections: [], closing: "No pull requests were found.", notices };
  }
  const rows = [
    ["REPOSITORY", "OPEN", "MERGED", "CLOSED", "MEDIAN DAYS TO MERGE", "TIER"],
    ...repos.map(({ repo, open, merged, closed, medianDaysToMerge, tier }) =>
      [repo, open, merged, closed, medianDaysToMerge?.toFixed(1) ?? "-", tier]
        .map(String)
    ),
  ];
  const widths = rows[0].map((_, i) =>
    Math.max(...rows.map((row) => row[i].length))
  );
  const block = rows.map(([repo, ...cells]) =>
    [
      repo.padEnd(widths[0]),
      ...cells.slice(0, -1).map((cell, i) => cell.padStart(widths[i + 1])),
      cells.at(-1),
    ].join("  ")
  );
  return { sections: [], block, notices };
}
