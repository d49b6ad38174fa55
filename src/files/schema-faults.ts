import type { z } from 'zod'
import { didYouMean, suggest } from './suggest.ts'

export type KeyPath = readonly PropertyKey[]

/** One thing that is wrong with a value, in words for the person who wrote it. */
export interface Fault {
  path: KeyPath
  message: string
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
}

/** Checks a value. Unknown keys come first among the faults, since a misspelt key is also a missing one. */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown): { value: T } | { faults: Fault[] } {
  const result = schema.safeParse(value, { error: wordIssue })
  if (result.success) return { value: result.data }
  const issues = result.error.issues.flatMap(nearestBranch)
  issues.sort((a, b) => Number(isUnknownKey(b)) - Number(isUnknownKey(a)))
  return { faults: issues.map(toFault) }
}

function isUnknownKey(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueUnrecognizedKeys {
  return issue.code === 'unrecognized_keys'
}

function toFault(issue: z.core.$ZodIssue): Fault {
  const message = issue.path.length === 0 ? issue.message : `${namePath(issue.path)}: ${issue.message}`
  return { path: isUnknownKey(issue) ? [...issue.path, issue.keys[0] as string] : issue.path, message }
}

/** `rules[2].blocks.story`. People count the items of a list from 1. */
function namePath(path: KeyPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step + 1}]` : `.${String(step)}`))
  return steps.join('').replace(/^\./, '')
}

/** Of a union's branches, reports the one that the value comes nearest to. */
function nearestBranch(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue]
  const isOtherType = ({ code, path }: z.core.$ZodIssue): boolean =>
    path.length === 0 && (code === 'invalid_type' || code === 'invalid_value')
  const strangeness = (branch: z.core.$ZodIssue[]): number =>
    branch.reduce((sum, inner) => sum + (isUnknownKey(inner) ? inner.keys.length : 1), 0)
  const [nearest] = issue.errors
    .filter((branch) => !branch.some(isOtherType))
    .sort((a, b) => strangeness(a) - strangeness(b))
  if (nearest === undefined) return [issue]
  return nearest.flatMap((inner) => nearestBranch({ ...inner, path: [...issue.path, ...inner.path] }))
}

/** A message that the schema itself gives wins over these. */
function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const key = issue.keys[0] as string
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {})
      const meant = suggest(key, known)
      const mend = meant === undefined ? `the keys here are ${known.join(', ')}` : `did you mean "${meant}"?`
      return `unknown key "${key}"; ${mend}`
    }
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing'
      if (issue.input === null) return 'has no value; text that starts with # needs quotes around it'
      return wordType(issue.input, issue.expected)
    case 'invalid_value':
      return wordChoice(issue.input, issue.values)
    case 'invalid_union': {
      const { discriminator, options } = issue as { discriminator?: string; options?: unknown[] }
      if (discriminator !== undefined && options !== undefined) {
        return wordChoice((issue.input as Record<string, unknown>)[discriminator], options)
      }
      return issue.input === undefined ? 'is missing' : `cannot be ${nameValue(issue.input)}`
    }
    case 'too_small':
      if (issue.origin !== 'number') return issue.minimum === 1 ? 'must not be empty' : undefined
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
    case 'too_big':
      if (issue.origin !== 'number') return undefined
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`
    default:
      return undefined
  }
}

function wordType(input: unknown, expected: string): string {
  const bare =
    expected === 'boolean' ? /^(?:true|false)$/ : /^(?:number|int)$/.test(expected) && /^-?\d+(?:\.\d+)?$/
  const mend = typeof input === 'string' && bare && bare.test(input) ? '; leave out the quotes' : ''
  return `must be ${TYPE_NAMES[expected] ?? expected}, not ${nameValue(input)}${mend}`
}

function wordChoice(input: unknown, choices: readonly unknown[]): string {
  const words = choices.filter((choice) => choice !== undefined).map(String)
  const wanted = words.length === 1 ? words[0] : `one of ${words.join(', ')}`
  if (input === undefined) return `is missing; give ${wanted}`
  return `must be ${wanted}, not ${nameValue(input)}${typeof input === 'string' ? didYouMean(input, words) : ''}`
}

function nameValue(value: unknown): string {
  if (value === null) return 'empty'
  if (typeof value === 'object') return TYPE_NAMES[Array.isArray(value) ? 'array' : 'object'] as string
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value)
}
