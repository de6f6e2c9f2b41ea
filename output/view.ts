// What a result says, apart from how it looks. `render.ts` lays a view out for
// a person and `render_model.ts` for a model, so each sentence is written once.

export interface View {
  /** Opens the text. */
  intro?: string;
  sections: Section[];
  /** Lines that keep their layout: a table or a diagram. */
  block?: string[];
  closing?: string;
  notices?: string[];
}

export type Tone = "urgent" | "good" | "caution" | "plain";

export interface Section {
  heading: string;
  tone: Tone;
  items: Item[];
  /** Whether this lists the open state, which `offline` can show again. */
  isState?: boolean;
}

export interface Item {
  /** One key, or several. */
  name: string;
  /** Other people's text. */
  title?: string;
  url?: string;
  facts: Fact[];
}

export interface Fact {
  /** Other people's text is already quoted in it. */
  text: string;
  url?: string;
  /** Whether it is a command, which is never wrapped. */
  verbatim?: boolean;
}

/** How a reader is addressed. */
export interface Voice {
  now: Date;
  /** Marks what somebody else said. */
  quote(text: string): string;
  /** Marks a name that somebody else chose: a check, branch, file or tag. */
  name(text: string): string;
  /** How the reader would run an action. */
  command(action: string, keys?: string[]): string;
}
