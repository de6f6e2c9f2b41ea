export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Earlier than anything on GitHub. */
export const EPOCH = "1970-01-01T00:00:00Z";

/** Orders ISO times, oldest first, whatever their precision or offset. */
export function compareTimes(a: string, b: string): number {
  return Date.parse(a) - Date.parse(b);
}

/** Whether `a` is known and strictly later than `b`. */
export function isAfter(a: string | undefined, b: string): boolean {
  return a !== undefined && compareTimes(a, b) > 0;
}

export function latest(times: (string | undefined)[]): string {
  return times.reduce<string>((a, b) => b && isAfter(b, a) ? b : a, EPOCH);
}

export function earliest(a: string, b: string): string {
  return isAfter(a, b) ? b : a;
}

export function shift(time: string, ms: number): string {
  return new Date(Date.parse(time) + ms).toISOString();
}

export function daysSince(time: string, now: Date): number {
  return (now.getTime() - Date.parse(time)) / DAY;
}

/** `"5m ago"`, `"3h ago"`, `"21d ago"`. The future reads as `"just now"`. */
export function ago(time: string, now: Date): string {
  const ms = now.getTime() - Date.parse(time);
  if (ms < MINUTE) return "just now";
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m ago`;
  if (ms < DAY) return `${Math.floor(ms / HOUR)}h ago`;
  return `${Math.floor(ms / DAY)}d ago`;
}

const UNITS: Record<string, number> = {
  m: MINUTE,
  h: HOUR,
  d: DAY,
  w: 7 * DAY,
};

/** The time that `7d`, `2026-09-01` (local midnight) or an ISO time names. */
export function startOf(since: string, now: Date): string | undefined {
  const [, count, unit] = since.match(/^(\d{1,5})([mhdw])$/) ?? [];
  if (unit) return shift(now.toISOString(), -count * UNITS[unit]);
  const [, day, clock] = since.match(/^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/) ?? [];
  // Date would roll 30 February over into March.
  if (!new Date(day).toJSON()?.startsWith(day)) return undefined;
  return new Date(`${day}T${clock ?? "00:00"}`).toJSON() ?? undefined;
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The time to come that `7d`, a date, an ISO time or `15:30` names. */
export function endOf(until: string, now: Date): string | undefined {
  const [, hours, minutes] = until.match(/^([01]?\d|2[0-3]):([0-5]\d)$/) ?? [];
  if (minutes) {
    const time = new Date(now);
    time.setHours(+hours, +minutes, 0, 0);
    if (time <= now) time.setDate(time.getDate() + 1);
    return time.toISOString();
  }
  const named = startOf(until, now);
  const isAge = /^\d+\D$/.test(until);
  return named && isAge
    ? shift(now.toISOString(), now.getTime() - Date.parse(named))
    : named;
}

/** `"in 3h"`, `"in 7d"`, to the nearest unit. */
export function fromNow(time: string, now: Date): string {
  const ms = Date.parse(time) - now.getTime();
  if (ms < 0) return ago(time, now);
  const unit = ms < HOUR ? "m" : ms < DAY ? "h" : "d";
  return `in ${Math.round(ms / UNITS[unit])}${unit}`;
}
