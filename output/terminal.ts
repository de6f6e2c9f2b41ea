// Lays a view out for a person.
import type { Report } from "../model/report.ts";
import type { Target } from "../model/settings.ts";
import { clip, oneLine } from "../model/text.ts";
import { reportView } from "./report.ts";
import type { Detail, Item, Section, Tone, View, Voice } from "./view.ts";

/** How text is laid out. */
export interface RenderOptions {
  /** Whether to use ANSI colours. Default `false`. */
  color?: boolean;
  /** The columns to wrap at. By default nothing is wrapped. */
  width?: number;
  /** The time from which ages are counted. Default: the present. */
  now?: Date;
}

type Style = Tone | "strong" | "faint";

const SGR: Record<Style, string> = {
  urgent: "1;31",
  good: "1;32",
  caution: "1;33",
  plain: "1;36",
  strong: "1",
  faint: "2",
};

/**
 * A check's report as the command line prints it.
 *
 * @example
 * ```ts
 * import { assertStringIncludes } from "@std/assert";
 * import { render } from "@dsh/pr-watch";
 *
 * const text = render({
 *   account: "github.com/ada", mode: "check", lastNewsAt: null,
 *   since: "2026-09-01T09:00:00Z", checkedAt: "2026-09-01T12:00:00Z",
 *   deltas: [], needYou: [], notices: [],
 *   counts: {
 *     open: 2, you: 0, ready: 0, waiting: 2,
 *     unknown: 0, draft: 0, frozen: 0, archived: 0,
 *   },
 * }, { now: new Date("2026-09-01T12:00:00Z") });
 * assertStringIncludes(text, "No changes since the last check, 3h ago.");
 * ```
 */
export function render(report: Report, options: RenderOptions = {}): string {
  return layOut(reportView(report, personVoice(options.now)), options);
}

export function personVoice(now: Date = new Date(), target?: Target): Voice {
  return {
    now,
    quote: (text) => `“${oneLine(text)}”`,
    name: (text) => clip(oneLine(text), 100),
    command: (action, keys = []) => commandLine([action, ...keys], target),
  };
}

/** Every line is cleaned here, whatever file or reply its parts came from. */
export function layOut(view: View, options: RenderOptions): string {
  const { color, width = Infinity } = options;
  const paint = (style: Style, text: string): string =>
    color ? `\x1b[${SGR[style]}m${text}\x1b[0m` : text;
  const link = (indent: string, url: string | undefined): string[] =>
    url ? [indent + paint("faint", oneLine(url))] : [];

  const detailLines = ({ text, url, verbatim }: Detail): string[] => [
    ...wrap(oneLine(text), verbatim ? Infinity : width - 6)
      .map((line, i) => (i ? "      " : "    ") + line),
    ...link("      ", url),
  ];
  const itemLines = ({ name, title = "", url, details }: Item): string[] => {
    const fitted = clip(oneLine(title), Math.max(width - name.length - 4, 20));
    return [
      `  ${paint("strong", oneLine(name))}  ${fitted}`.trimEnd(),
      ...details.flatMap(detailLines),
      ...link("    ", url),
    ];
  };
  const sectionLines = ({ heading, tone, items }: Section): string[] => [
    paint(tone, `${heading} (${items.length})`),
    ...items.flatMap(itemLines),
  ];

  const paragraphs = [
    view.intro ? [paint("strong", view.intro)] : [],
    ...view.sections.map(sectionLines),
    view.block ?? [],
    [
      ...view.closing ? [oneLine(view.closing)] : [],
      ...(view.notices ?? [])
        .map((notice) => `${paint("caution", "Note:")} ${oneLine(notice)}`),
    ],
  ];
  return paragraphs.filter((lines) => lines.length)
    .map((lines) => `${lines.join("\n")}\n`).join("\n");
}

function wrap(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (longer.length > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/** A command to paste into a shell, for the same snapshot as this one. */
export function commandLine(words: string[], target: Target = {}): string {
  const { snapshotPath, hostname } = target;
  return [
    "pr-watch",
    ...words,
    ...snapshotPath ? ["--snapshot", snapshotPath] : [],
    ...hostname ? ["--hostname", hostname] : [],
  ].map((word) =>
    /^[\w./][\w./#:-]*$|^--\w+$/.test(word)
      ? word
      : `'${word.replaceAll("'", `'\\''`)}'`
  ).join(" ");
}
