import { W2mError } from '../../../model/errors.ts'

/** A key or an index, or `null` for every member. */
type Step = string | null

const STEP = /(?:^|\.)([^.[\]]+)|\[(?:(\d+|\*)|"([^"]*)"|'([^']*)')\]/y

/** Parses `data.items[0].name`, `shelves[*].goods` or `["odd.key"]`. `$` is the whole value. */
export function parsePath(path: string): Step[] | undefined {
  const text = path.replace(/^\$(?:\.|(?=\[)|$)/, '')
  const steps: Step[] = []
  for (let at = 0; at < text.length; at = STEP.lastIndex) {
    STEP.lastIndex = at
    const match = STEP.exec(text)
    if (match === null) return undefined
    const bare = match[1] ?? match[2]
    steps.push(bare === '*' ? null : ((bare ?? match[3] ?? match[4]) as string))
  }
  return steps
}

/** Every value that the path reaches. */
export function pickAll(root: unknown, path: string): unknown[] {
  return (parsePath(path) ?? []).reduce<unknown[]>(
    (values, step) => values.flatMap((value) => membersOf(value, step)),
    [root],
  )
}

function membersOf(value: unknown, step: Step): unknown[] {
  if (typeof value !== 'object' || value === null) return []
  if (step === null) return Object.values(value)
  return Object.hasOwn(value, step) ? [(value as Record<string, unknown>)[step]] : []
}

/** Reads JSON, or JSON inside a call or an assignment (JSONP). No script is ever run. */
export function parseJsonOrJsonp(text: string): unknown {
  const opening = /(?:^|[(=])\s*(?=[[{])/.exec(text)
  try {
    return JSON.parse(jsonFrom(text, opening ? opening.index + opening[0].length : -1))
  } catch {
    const start = JSON.stringify(text.trim().slice(0, 40))
    throw new W2mError('origin-error', `the answer is neither JSON nor JSONP: it starts ${start}`)
  }
}

/**
 * Cuts out the object or array that opens at `start`, and mends what shops' templates leave in it: raw
 * line breaks and trailing commas. IDs past 2^53 are quoted, since a number would lose its last digits.
 */
export function jsonFrom(text: string, start: number): string {
  const token = /\\.|["[\]{}\p{Cc}]|,(?=\s{0,200}[\]}])|-?\d[\d.eE+-]*/gsu
  let json = ''
  let copied = start
  let depth = 0
  let inString = false
  token.lastIndex = start
  for (let match = start < 0 ? null : token.exec(text); match !== null; match = token.exec(text)) {
    const [found] = match
    let mended = found
    if (found === '"') inString = !inString
    else if (inString) mended = found < ' ' ? ' ' : found
    else if (found === ',') mended = ''
    else if (/^-?\d{16,}$/.test(found)) mended = `"${found}"`
    else if (found === '{' || found === '[') depth++
    else if ((found === '}' || found === ']') && --depth === 0)
      return json + text.slice(copied, token.lastIndex)
    if (mended === found) continue
    json += text.slice(copied, match.index) + mended
    copied = token.lastIndex
  }
  return ''
}
