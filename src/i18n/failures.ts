import type { ErrorCode } from '../model/errors.ts'
import type { CommonKey, CommonWords } from './words.ts'

const ADVICE: Partial<Record<ErrorCode, CommonKey>> = {
  'bad-url': 'advice.address',
  'bot-check': 'advice.bot-check',
  'needs-script': 'advice.needs-script',
  'origin-unreachable': 'advice.spelling',
  'origin-busy': 'advice.later',
  'origin-timeout': 'advice.later',
  'no-fetcher': 'advice.later',
  'peer-unreachable': 'advice.later',
  'rate-limited': 'advice.later',
  overloaded: 'advice.later',
  'quota-exceeded': 'advice.later',
}

/** What went wrong, in a few words without a full stop. An error's own message is always English. */
export function causeOf(words: CommonWords, code: string, fallback = words.say('error')): string {
  const key = `error.${code}`
  return words.has(key) ? words.say(key as CommonKey) : fallback
}

/** What the reader can do about it, if anything. */
export function adviceFor(words: CommonWords, code: ErrorCode): string | undefined {
  const key = ADVICE[code]
  return key && words.say(key)
}
