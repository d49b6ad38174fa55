import { W2mError } from '../errors.ts'

export const MAX_NAME_CHARS = 64

/** A name stands in links, commands and file names, so it has no sign that means something there. */
const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}._ -]*[\p{L}\p{N}\p{M}._-])?$/u

export function isCollectionName(text: unknown): text is string {
  return (
    typeof text === 'string' &&
    text.length <= MAX_NAME_CHARS &&
    NAME.test(text) &&
    !/\p{Default_Ignorable_Code_Point}| {2}/u.test(text) &&
    text === text.normalize()
  )
}

/** Keyboards differ in how they write an accent, and a pasted name often has a space around it. */
export function tidyName(typed: string): string {
  return typed.normalize().trim().replace(/\s+/g, ' ')
}

export function parseCollectionName(typed: string): string {
  const name = tidyName(typed)
  if (isCollectionName(name)) return name
  throw new W2mError(
    'bad-request',
    `${JSON.stringify(typed.slice(0, 80))} cannot name a collection: start with a letter or digit, go on with those, spaces, ".", "_" or "-", and stay within ${MAX_NAME_CHARS} characters`,
  )
}

/** Makes a name of any text, such as a file's name. */
export function nameFrom(text: string): string {
  const name = text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize()
    .replace(/[^\p{L}\p{N}\p{M}._]+/gu, '-')
    .replace(/^[^\p{L}\p{N}]+/u, '')
    .slice(0, MAX_NAME_CHARS)
    .replace(/[^\p{L}\p{N}\p{M}]+$/u, '')
  return isCollectionName(name) ? name : 'collection'
}
