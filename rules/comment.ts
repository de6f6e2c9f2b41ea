import type { Comment, Remark } from "../model/pull.ts";
import { excerpt } from "../model/text.ts";

/** A remark as a report has it. */
export function commentOf(remark: Remark): Comment {
  const { id, kind, author, at, body, url } = remark;
  return { id, kind, by: author.login, at, quote: excerpt(body), url };
}
