// The wording of a check and of the log.
import { groupBy, present } from "../model/collections.ts";
import {
  groupOf,
  type Log,
  type OpenPull,
  type Report,
} from "../model/report.ts";
import { listSome } from "../model/text.ts";
import { ago } from "../model/time.ts";
import { eventSections } from "./events.ts";
import {
  commentText,
  countsText,
  GROUP_LABELS,
  standingText,
} from "./phrases.ts";
import {
  type Item,
  itemOf,
  type Section,
  type View,
  type Voice,
} from "./view.ts";

/** More new pull requests than this, of which none needs the user, are only counted. */
const MOST_NEW = 10;

export function reportView(report: Report, voice: Voice): View {
  const { deltas, open = [], notices, alerts } = report;
  const news = eventSections(deltas, voice);
  const idle = news.get("new")?.items.length ?? 0;
  if (idle > MOST_NEW) news.delete("new");
  const state = [...groupBy(open, groupOf)].map(([group, pulls]): Section => ({
    heading: `Open: ${GROUP_LABELS[group][0]}`,
    tone: GROUP_LABELS[group][1],
    items: pulls.map((pull) => openItem(pull, voice)),
    isState: true,
  }));
  const counted = idle > MOST_NEW && !report.open &&
    `${idle} new that do not need you are listed by: ` +
      voice.command("status");
  return {
    alerts,
    sections: [...news.values(), ...state],
    closing: present([counted, closingLine(report, voice)]),
    notices,
  };
}

export function logView({ entries }: Log, voice: Voice): View {
  const sections = [...groupBy(entries, (entry) => entry.reportedAt)]
    .flatMap(([at, events]) =>
      [...eventSections(events, voice).values()].map((section) => ({
        ...section,
        heading: `${section.heading}, reported ${ago(at, voice.now)}`,
      }))
    );
  return {
    sections,
    closing: entries.length ? [] : ["Nothing was reported in that time."],
  };
}

function closingLine(report: Report, voice: Voice): string {
  const { account, checkedAt, since, deltas, mode, lastNewsAt } = report;
  const { now } = voice;
  if (!checkedAt) return "There has been no check yet, so nothing is known.";
  const named = deltas.length || report.open
    ? ""
    : ` (${listSome(report.needYou, 3)})`;
  const state = `${countsText(report.counts, named)}.`;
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
  const none = report.incomplete
    ? "Not all could be read. Nothing new in the rest"
    : "No changes";
  return `${none} since ${last}. ${state}${dry}${news}`;
}

function openItem(pull: OpenPull, voice: Voice): Item {
  const { createdAt, botComment } = pull;
  return itemOf(
    pull,
    present([
      {
        text: `opened ${ago(createdAt, voice.now)} · ` +
          standingText(pull, voice),
      },
      botComment &&
      {
        text: commentText(
          { ...botComment, by: `${botComment.by} (a bot)` },
          voice,
        ),
      },
    ]),
  );
}
