// Lays a view out for a person.
import { present } from "../model/collections.ts";
import type { Report } from "../model/report.ts";
import type { Target } from "../model/settings.ts";
import { clip, oneLine, safeLines } from "../model/text.ts";
import { reportView } from "./report.ts";
import type {
  Detail,
  Item,
  Section,
  TableRow,
  Tone,
  View,
  Voice,
} from "./view.ts";
import { fit, fold, widthOf } from "./width.ts";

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
    quote: (text) => `“${oneLine(text).replace(/[“”]/g, '"')}”`,
    name: (text) => clip(oneLine(text), 200),
    command: (action, { key, keys = [], undo } = {}) =>
      commandLine(present([action, key, ...keys, undo && "--undo"]), target),
  };
}

/** Every line is cleaned here, whatever file or reply its parts came from. */
export function layOut(view: View, options: RenderOptions): string {
  const { color, width = Infinity } = options;
  const paint = (style: Style, text: string): string =>
    color ? `\x1b[${SGR[style]}m${text}\x1b[0m` : text;
  const link = (indent: string, url: string | undefined): string[] =>
    url ? [indent + paint("faint", oneLine(url))] : [];

  const detailLines = ({ text, url, verbatim, body }: Detail): string[] => [
    ...fold(oneLine(text), verbatim ? Infinity : width - 6).filter(Boolean).map(
      (line, i) => (i ? "      " : "    ") + line.trimEnd(),
    ),
    ...safeLines(body ?? "").filter(() => body).flatMap((line) =>
      fold(line, width - 8)
    )
      .map((line) => `      ${paint("faint", "│")} ${line}`.trimEnd()),
    ...link("      ", url),
  ];
  const itemLines = ({ name, title = "", url, details }: Item): string[] => {
    const fitted = fit(oneLine(title), Math.max(width - name.length - 4, 20));
    return [
      `  ${paint("strong", oneLine(name))}  ${fitted}`.trimEnd(),
      ...details.flatMap(detailLines),
      ...link("    ", url),
    ];
  };
  const sectionLines = ({ heading, tone, items }: Section): string[] => [
    ...heading ? [paint(tone, `${heading} (${items.length})`)] : [],
    ...items.flatMap(itemLines),
  ];

  const note = (text: string): string =>
    `${paint("caution", "Note:")} ${oneLine(text)}`;

  const paragraphs = [
    (view.alerts ?? []).map(note),
    view.intro ? [paint("strong", oneLine(view.intro))] : [],
    ...view.sections.map(sectionLines),
    rowLines(view.rows ?? [], width, paint),
    view.block ?? [],
    [
      ...(view.closing ?? []).map(oneLine),
      ...(view.notices ?? []).filter((it) => !view.alerts?.includes(it)).map(
        note,
      ),
    ],
  ];
  return paragraphs.filter((lines) => lines.length)
    .map((lines) => `${lines.join("\n")}\n`).join("\n");
}

/** The last cell and the title share what the other cells leave of the width. */
function rowLines(
  rows: TableRow[],
  width: number,
  paint: (style: Style, text: string) => string,
): string[] {
  const cleaned = rows.map(({ cells }) => cells.map(oneLine));
  // One long name shifts its own line, and takes no room from the others.
  const fits = (cell: string): boolean => cell.length <= width / 3;
  const widths = (cleaned[0] ?? []).slice(0, -1).map((_, i) =>
    Math.max(
      0,
      ...cleaned.map((cells) => cells[i]).filter(fits).map(({ length }) =>
        length
      ),
    )
  );
  const heads = cleaned.map((cells) =>
    widths.map((it, i) => `${cells[i].padEnd(it)}  `).join("")
  );
  const room = width - Math.min(...heads.map(({ length }) => length));
  const lasts = cleaned.map((cells) =>
    fit(
      cells.at(-1) ?? "",
      room > 60 ? room * 0.6 : room - Math.min(room / 3, 20),
    )
  );
  const column = Math.max(0, ...lasts.map(widthOf));
  return rows.map(({ title, tone }, i) => {
    const gap = " ".repeat(column - widthOf(lasts[i]) + 2);
    const line = fit(heads[i] + lasts[i] + gap + oneLine(title), width);
    const [first] = cleaned[i];
    return paint(tone, first) + line.slice(first.length);
  });
}

/** A command to paste into a shell, for the same snapshot as this one. */
export function commandLine(words: string[], target: Target = {}): string {
  const { snapshotPath, hostname, reader } = target;
  return [
    "pr-watch",
    ...words,
    ...snapshotPath ? ["--snapshot", snapshotPath] : [],
    ...hostname ? ["--hostname", hostname] : [],
    ...reader ? ["--reader", reader] : [],
  ].map((word) =>
    /^[\w./][\w./#:-]*$|^--\w+$/.test(word)
      ? word
      : `'${word.replaceAll("'", `'\\''`)}'`
  ).join(" ");
}
