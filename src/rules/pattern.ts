import { LRUCache } from 'lru-cache'
import { RE2JS } from 're2js'
import { messageOf, W2mError } from '../model/errors.ts'

const MAX_PATTERN_CHARS = 1000
/** Matching costs the text's length times this at worst. `.{1000}` comes to about 1,000. */
const MAX_PATTERN_STEPS = 5000

const compiled = new LRUCache<string, RE2JS>({ max: 2000 })

/** Compiles a user's regular expression for RE2, whose time is linear in the text. */
export function compilePattern(text: string): RE2JS {
  let pattern = compiled.get(text)
  if (pattern === undefined) {
    pattern = compile(text)
    compiled.set(text, pattern)
  }
  return pattern
}

function compile(text: string): RE2JS {
  if (text.length > MAX_PATTERN_CHARS) throw refused(`it is longer than ${MAX_PATTERN_CHARS} characters`)
  let pattern: RE2JS
  try {
    pattern = RE2JS.compile(RE2JS.translateRegExp(text))
  } catch (error) {
    throw refused(explain(text, messageOf(error)))
  }
  if (pattern.programSize() > MAX_PATTERN_STEPS) throw refused('its counted repeats are too large')
  return pattern
}

function explain(text: string, message: string): string {
  if (/\(\?<?[=!]/.test(text)) return 'look-ahead and look-behind are not supported'
  if (/\\(?:[1-9]|k<)/.test(text)) return 'back-references are not supported'
  return message.replace('error parsing regexp: ', '')
}

function refused(cause: string): W2mError {
  return new W2mError('bad-file', `the regular expression cannot be used: ${cause}`)
}
