import { W2mError } from '../model/errors.ts'
import { markerExpression } from './markers.ts'
import { compilePattern } from './pattern.ts'
import type { Replacement } from './schema.ts'

/** Twice the largest page. Replacements that each double the text would otherwise fill the memory. */
const MAX_REPLACED_CHARS = 40_000_000

/** Gives a function that makes the replacements in order. Only after a `pattern` does `$1` mean a group. */
export function compileReplacements(replacements: Replacement[] = []): (text: string) => string {
  const steps = replacements.map(({ find = '', pattern, with: put }) => {
    if (pattern !== undefined) return (text: string) => compilePattern(pattern).matcher(text).replaceAll(put)
    const marker = markerExpression(find)
    return (text: string) => text.replace(marker, () => put)
  })
  return (text) => steps.reduce((replaced, step) => bounded(step(replaced)), text)
}

function bounded(text: string): string {
  if (text.length <= MAX_REPLACED_CHARS) return text
  throw new W2mError('too-large', `the replacements make more than ${MAX_REPLACED_CHARS} characters`)
}
