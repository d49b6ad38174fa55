import { KIND_OF_ROLE, type Label } from '../model/snapshot/label.ts'
import type { Role } from '../model/snapshot/outline.ts'
import { labels } from './messages/en.ts'

interface LabelWords {
  say(key: keyof typeof labels): string
  number(value: number): string
}

/** Not a `Words`, which would bring every message into the browser client. */
const ENGLISH: LabelWords = { say: (key) => labels[key], number: String }

/** What a reader calls a part of a page: `Comments (4)`, or `Installing (2/5)`. */
export function labelOf(
  words: LabelWords,
  { role, label, kind, count, part }: Label & { role: Role },
): string {
  const name = label || words.say(`label.${kind ?? KIND_OF_ROLE[role]}`)
  const numbers = [count ? [count] : undefined, part].map((some) =>
    some ? ` (${some.map((number) => words.number(number)).join('/')})` : '',
  )
  return name + numbers.join('')
}

/** A block as the JSON API and the client list it. */
export function describeBlock(block: Label & { id: string; role: Role; bytes: number }) {
  const { id, role, bytes, kind } = block
  return { id, role, label: englishLabelOf(block), ...(kind && { kind }), bytes }
}

/** For programs and commands, which get the same label whoever asks. */
export function englishLabelOf(part: Label & { role: Role }): string {
  return labelOf(ENGLISH, part)
}
