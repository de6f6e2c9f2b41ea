// The wording of a check and of the log.
import { groupBy, unique } from "../model/collections.ts";
import type { Comment, Outcome } from "../model/pull.ts";
import {
  DELTA_KINDS,
  type Failure,
  groupOf,
  GROUPS,
  type Log,
  type LogEvent,
  type OpenPull,
  type Reason,
  type Report,
  type Standing,
} from "../model/report.ts";
import { listSome, plural } from "../model/text.ts";
import { ago } from "../model/time.ts";
import type { Detail, Item, Section, Tone, View, Voice } from "./view.ts";

type Kind = LogEvent["kind"];
type Group = typeof GROUPS[number];

const ORDER: Kind[] = [...DELTA_KINDS, "archived", "unarchived"];

const HEADINGS: Record<Kind, [string, Tone]> = {
  needs_you: ["Needs you", "urgent"],
  ready: ["Ready", "good"],
  reverted: ["Reverted", "urgent"],
  merged: ["Merged", "good"],
  landed: ["Landed", "good"],
  closed: ["Closed", "caution"],
  released: ["Released", "good"],
  reopened: ["Reopened", "plain"],
  pushed: ["Pushed to by others", "caution"],
  comment: ["Comments", "plain"],
  unresolved: ["Unresolved", "caution"],
  frozen: ["Frozen", "caution"],
  stale: ["Stale", "caution"],
  new: ["New", "plain"],
  archived: ["Archived", "plain"],
  unarchived: ["Unarchived", "plain"],
};

const GROUP_LABELS: Record<Group, [string, Tone]> = {
  you: ["your turn", "urgent"],
  ready: ["ready", "good"],
  waiting: ["waiting", "plain"],
  unknown: ["unknown", "caution"],
  draft: ["draft", "plain"],
  frozen: ["frozen", "plain"],
};

const DEEDS: Record<Comment["kind"], string> = {
  comment: "commented",
  inline: "commented on the code",
  review: "reviewed",
  approval: "approved",
  change_request: "requested changes",
  dismissed: "left a review, since dismissed,",
};

const EVIDENCE: Record<NonNullable<Outcome["evidence"]>, string> = {
  closing_commit: "a commit closed it",
  note: "the closing note says so",
  title: "its new title says so",
  label: "a label says so",
  commit: "a commit on the default branch says so",
};

const EXCUSES: Partial<Record<Failure["class"], string>> = {
  optional: "optional",
  consent: "awaits a member's consent",
  base: "fails on the base too",
  cancelled: "cancelled",
};

export function reportView(report: Report, voice: Voice): View {
  const { deltas, open = [], notices } = report;
  const state = [...groupBy(open, groupOf)].map(([group, pulls]): Section => ({
    heading: `Open: ${GROUP_LABELS[group][0]}`,
    tone: GROUP_LABELS[group][1],
    items: pulls.map((pull) => openItem(pull, voice)),
    isState: true,
  }));
  return {
    sections: [...eventSections(deltas, voice), ...state],
    closing: closingLine(report, voice),
    notices,
  };
}

export function logView({ entries }: Log, voice: Voice): View {
  const sections = [...groupBy(entries, (entry) => entry.reportedAt)]
    .flatMap(([at, events]) =>
      eventSections(events, voice).map((section) => ({
        ...section,
        heading: `${section.heading}, reported ${ago(at, voice.now)}`,
      }))
    );
  return {
    sections,
    closing: entries.length ? undefined : "Nothing was reported in that time.",
  };
}

function closingLine(report: Report, voice: Voice): string {
  const { account, checkedAt, since, deltas, mode, lastNewsAt } = report;
  const { now } = voice;
  if (!checkedAt) return "There has been no check yet, so nothing is known.";
  const state = `${stateLine(report)}.`;
  if (mode === "offline") {
    return `Offline: as of the last check, ${ago(checkedAt, now)}. ${state}`;
  }
  const dry = mode === "dry-run" ? " Dry run: nothing was saved." : "";
  if (!since) {
    return dry
      ? `${account}: ${state}${dry}`
      : `First check of ${account}: ${state} From now on, only changes.`;
  }
  const last = `the last check, ${ago(since, now)}`;
  if (deltas.length) return `${state} Changes since ${last}.${dry}`;
  const news = lastNewsAt
    ? ` Last news ${ago(lastNewsAt, now)}: ${voice.command("log")}`
    : "";
  return `No changes since ${last}. ${state}${dry}${news}`;
}

function stateLine({ counts, needYou, deltas, open }: Report): string {
  const named = deltas.length || open ? "" : ` (${listSome(needYou, 3)})`;
  const groups = GROUPS.filter((group) => counts[group]).map((group) =>
    group === "you"
      ? `${counts.you} ${counts.you === 1 ? "needs" : "need"} you${named}`
      : `${counts[group]} ${group}`
  );
  return `${counts.open} open${groups.length ? `: ${groups.join(", ")}` : ""}` +
    (counts.archived ? `; ${counts.archived} archived` : "");
}

/** Each pull request once, under its most important heading. */
function eventSections(events: LogEvent[], voice: Voice): Section[] {
  const rank = (event: LogEvent): number => {
    const arrives = event.kind === "new" || event.kind === "reopened";
    return arrives && event.turn === "you" ? 0 : ORDER.indexOf(event.kind);
  };
  const pulls = [...groupBy(events, ({ url }) => url).values()]
    .map((own) => own.sort((a, b) => rank(a) - rank(b)));
  return [...groupBy(pulls, ([first]) => rank(first))]
    .sort(([a], [b]) => a - b).map(([place, group]) => ({
      heading: HEADINGS[ORDER[place]][0],
      tone: HEADINGS[ORDER[place]][1],
      items: group.map((own) => eventItem(own, voice)),
    }));
}

function eventItem(events: LogEvent[], voice: Voice): Item {
  const [{ key, title, url }] = events;
  const reasons = events.flatMap((event) =>
    event.kind !== "stale" && "reasons" in event ? event.reasons : []
  );
  // A remark that is a reason or a closing note is not listed again as a comment.
  const notes = events.flatMap((it) => "note" in it && it.note || []);
  const shown = new Set([...reasons, ...notes].map(({ id }) => id));
  const details = events.flatMap((event) => detailsOf(event, shown, voice));
  return { name: key, title, url, details };
}

function detailsOf(
  event: LogEvent,
  shown: Set<string | undefined>,
  voice: Voice,
): Detail[] {
  const when = "at" in event ? ago(event.at, voice.now) : "";
  const by = "by" in event && event.by ? ` by ${event.by}` : "";
  switch (event.kind) {
    case "merged": {
      const into = event.base ? ` into ${voice.name(event.base)}` : "";
      return [{ text: `merged${into} ${when}${by}` }];
    }
    case "closed":
    case "landed": {
      const { kind, commit, evidence = "closing_commit", note } = event;
      const as = commit ? ` as ${commit.slice(0, 7)}` : "";
      const text = kind === "closed"
        ? `closed without merge ${when}${by}`
        : `landed ${when}${as}: ${EVIDENCE[evidence]}`;
      return [{ text }, ...note ? [commentDetail(note, voice)] : []];
    }
    case "reverted":
      return [{
        text: `reverted ${when}${by} in ${event.revert}`,
        url: event.revertUrl,
      }];
    case "pushed":
      return [{
        text: `${event.by} pushed ${
          plural(event.commits.length, "commit")
        } ${when}: pull before you push again`,
      }];
    case "released": {
      const what = event.prerelease ? "prerelease " : "";
      const text = `released in ${what}${voice.name(event.tag)} ${when}`;
      return [{ text, url: event.releaseUrl }];
    }
    case "new":
    case "reopened": {
      const yours = event.turn === "you";
      const opened = `${event.kind === "new" ? "opened" : "reopened"} ${when}`;
      return [
        ...yours ? event.reasons.map((it) => reasonDetail(it, voice)) : [],
        ...standingDetails(opened, event, !yours, voice),
      ];
    }
    case "stale":
      return standingDetails("", event, true, voice);
    case "needs_you":
    case "ready":
      return event.reasons.map((reason) => reasonDetail(reason, voice));
    case "comment":
      return [
        ...event.comments.filter(({ id }) => !shown.has(id))
          .map((comment) => commentDetail(comment, voice)),
        ...event.unarchived ? [{ text: "back from your archive" }] : [],
      ];
    case "frozen":
      return [{ text: "its repository was archived, so it cannot be merged" }];
    case "unresolved":
      return [{ text: event.reason }];
    case "archived":
    case "unarchived": {
      const why = event.reason ? `: ${voice.quote(event.reason)}` : "";
      return [{ text: `${event.kind} by you${why}` }];
    }
  }
}

function openItem(pull: OpenPull, voice: Voice): Item {
  const { key, title, url, createdAt } = pull;
  const opened = `opened ${ago(createdAt, voice.now)}`;
  const details = standingDetails(opened, pull, true, voice);
  return { name: key, title, url, details };
}

/** One line on where it stands, and for a stale one the bot's last word. */
function standingDetails(
  lead: string,
  standing: Standing,
  withReasons: boolean,
  voice: Voice,
): Detail[] {
  const { reasons, stale, activeAt, frozen, advice, botComment } = standing;
  const why = unique(reasons.map((reason) => reasonText(reason, voice)));
  const text = [
    lead,
    frozen && "frozen: its repository is archived",
    withReasons && listSome(why, 4),
    stale &&
    `stale, last activity ${ago(activeAt, voice.now)}${
      advice ? `: ${advice}` : ""
    }`,
  ].filter(Boolean).join(" · ");
  return [
    { text },
    ...botComment
      ? [
        commentDetail({ ...botComment, by: `${botComment.by} (a bot)` }, voice),
      ]
      : [],
  ];
}

/** A reason in one phrase, with no time and no quote. */
function reasonText(reason: Reason, voice: Voice): string {
  return reasonDetail({ ...reason, at: undefined, quote: undefined }, voice)
    .text;
}

function reasonDetail(reason: Omit<Reason, "code">, voice: Voice): Detail {
  const { at, quote, url, checks = [], failures = [], label, asOf } = reason;
  const names = checks.map((name) => {
    const excuse = EXCUSES[
      failures.find((it) => it.name === name)?.class ?? "external"
    ];
    return voice.name(name) + (excuse ? ` (${excuse})` : "");
  });
  const what = quote
    ? voice.quote(quote)
    : label
    ? voice.name(label)
    : listSome(names, 5);
  const when = at ? ` ${ago(at, voice.now)}` : "";
  const age = asOf ? ` (as GitHub last said, ${ago(asOf, voice.now)})` : "";
  return {
    text: `${reason.text}${when}${what && `: ${what}`}${age}`,
    url: url ?? failures.find((it) => it.name === checks[0])?.url,
  };
}

function commentDetail(comment: Comment, voice: Voice): Detail {
  const text = `${comment.by} ${DEEDS[comment.kind]}`;
  return reasonDetail({ ...comment, text }, voice);
}
