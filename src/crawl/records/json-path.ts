import { W2mError } from '../../blocks/errors.ts'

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
  const trimmed = text.trim()
  const start = trimmed.search(/[(=]\s{0,200}[[{]/) + 1
  const end = Math.max(trimmed.lastIndexOf('}'), trimmed.lastIndexOf(']')) + 1
  const called = trimmed.slice(start, trimmed.lastIndexOf(')'))
  for (const candidate of /^[[{]/.test(trimmed) ? [trimmed] : [trimmed.slice(start, end), called]) {
    try {
      return JSON.parse(quoteLongIntegers(candidate))
    } catch {}
  }
  throw new W2mError(
    'origin-error',
    `the answer is neither JSON nor JSONP: it starts ${JSON.stringify(trimmed.slice(0, 40))}`,
  )
}

/** Shops' IDs run past 2^53, where a number would lose its last digits. */
function quoteLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json
  let inString = false
  return json.replace(/\\.|"|[-\d][\d.eE+-]*/gs, (token) => {
    if (token === '"') inString = !inString
    return !inString && /^-?\d{16,}$/.test(token) ? `"${token}"` : token
  })
}
