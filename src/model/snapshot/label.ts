/** The kinds of part that a role alone does not tell apart. They are stored: add, never rename. */
export const LABEL_KINDS = ['contents', 'texts', 'reply', 'login', 'search', 'subscribe'] as const
export type LabelKind = (typeof LABEL_KINDS)[number]

/** What a part of a page is called. It holds no words of w2m's, so each reader gets it in their own language. */
export interface Label {
  /** The page's own words for the part, such as its heading. Empty if it has none. */
  label: string
  /** What stands in for them. Without either, the part is called after its role. */
  kind?: LabelKind | undefined
  /** How many comments it holds. */
  count?: number | undefined
  /** Which of several blocks of one name this is: the second of five is `[2, 5]`. */
  part?: number[] | undefined
}

/** The label alone, with its fields in one order, since they are hashed. */
export function labelIn({ label, kind, count, part }: Label): Label {
  return { label, ...(kind && { kind }), ...(count && { count }), ...(part && { part }) }
}

/** Reads the label of an outline's child, which a stranger wrote. A kind of a later release is kept, and never shown. */
export function readLabel(label: string, { kind, count, part }: Record<string, unknown>): Label {
  const read: Label = { label }
  if (typeof kind === 'string') read.kind = kind as LabelKind
  if (Number.isSafeInteger(count)) read.count = count as number
  if (Array.isArray(part) && part.every(Number.isSafeInteger)) read.part = part.slice(0, 2)
  return read
}
