import type { ParsedPage } from '../parse/parse.ts'
import { rawTextsOf } from '../parse/repair.ts'

/** More than this is not read, so that a page of nothing but data stays cheap. */
const MAX_DATA_CHARS = 3_000_000
const MIN_TEXT_CHARS = 150

/** A script that hands a framework its state names it so: `__NUXT__`, `__INITIAL_STATE__`, `__remixContext`. */
const STATE_NAME = /__[A-Za-z]\w+|\b(?:initial|preloaded|page|app)_?(?:state|data|props)\b|globalContent/i
/** Most data holds no story, and searching it is much cheaper than parsing it. */
const HOLDS_TEXT =
  /[Bb]ody|paragraph|blocks|content_elements|markdown|(?:<|003[Cc])p[ >\\]|(?:ontent|[Tt]ext)\\?": ?\\?"[^"]{150}/
const FLIGHT_CALL = '__next_f.push('

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The values that a page's scripts hold as data. No script is run: they are only read as JSON, whole or in part. */
export function dataOf({ root }: ParsedPage): unknown[] {
  const { scripts, decode } = rawTextsOf(root)
  const values: unknown[] = []
  let flight = ''
  let left = MAX_DATA_CHARS
  for (const raw of scripts) {
    const start = raw.slice(0, 200).trimStart()
    if (!/^[[{]/.test(start) && !STATE_NAME.test(start.replace(/[^\0-\x7f].*/s, ''))) continue
    if (!start.includes(FLIGHT_CALL) && !HOLDS_TEXT.test(raw)) continue
    const script = decode(raw).trim()
    if (script.length > left) continue
    left -= script.length
    const call = start.indexOf(FLIGHT_CALL)
    if (call < 0) values.push(parseJson(script) ?? assignedIn(script) ?? stringsIn(script))
    else {
      const piece = Object(parseJson(script.slice(call + FLIGHT_CALL.length, script.lastIndexOf(')'))))[1]
      if (typeof piece === 'string') flight += piece
    }
  }
  return flight === '' ? values : [...values, flightRows(flight)]
}

function assignedIn(script: string): unknown {
  return parseJson(script.slice(script.indexOf('{'), script.lastIndexOf('}') + 1))
}

/** Of a script that is not JSON, the long strings. Each stands in an object, under the key before it. */
function stringsIn(script: string): unknown[] {
  const found: unknown[] = []
  for (let start = script.indexOf('"'); start >= 0; ) {
    let end = start + 1
    while (end < script.length && script[end] !== '"') end += script[end] === '\\' ? 2 : 1
    if (end - start > MIN_TEXT_CHARS) {
      const key = /(\w*)"?\s*[:=]\s*$/.exec(script.slice(Math.max(0, start - 30), start))?.[1] ?? ''
      found.push({ [key]: parseJson(script.slice(start, end + 1)) })
    }
    start = script.indexOf('"', end + 1)
  }
  return found
}

/** React's server components come as rows: an ID, then a line of JSON, or `T`, a length in bytes and a text. */
function flightRows(flight: string): unknown[] {
  const bytes = Buffer.from(flight)
  const rows: unknown[] = []
  for (let at = 0; at < bytes.length; ) {
    const [head = '', length] =
      /^[\da-f]*:(?:T([\da-f]{1,8}),)?/.exec(bytes.toString('latin1', at, at + 20)) ?? []
    const from = at + head.length
    const to =
      length === undefined ? bytes.indexOf('\n', from) + 1 || bytes.length : from + Number(`0x${length}`)
    const text = bytes.toString('utf8', from, to)
    if (length !== undefined) rows.push(text)
    else if (/^[[{]/.test(text)) rows.push(parseJson(text))
    at = to
  }
  return rows
}
