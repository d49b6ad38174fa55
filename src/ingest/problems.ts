import { MAX_PAGE_BYTES } from '../engine/page-input.ts'
import { W2mError } from '../model/errors.ts'
import type { Head, Problem } from '../model/snapshot/outline.ts'

/** For commands and programs. Each follows the name of what was read. The portal has its own words. */
export const PROBLEM_MESSAGES: Record<Problem, string> = {
  scan: 'is a scan: its pages are pictures, with no text to read',
  'no-text': 'is a PDF with no text that can be read',
  locked: 'is a PDF that is locked with a password',
  damaged: 'is a damaged PDF',
  'too-large': `is larger than the limit of ${MAX_PAGE_BYTES / 1e6} MB`,
  'too-costly': 'is a PDF that takes more time or memory to read than the limits allow',
  'broken-feed': 'is a broken feed, whose entries cannot be read',
  partial: 'could be read only in part: it is damaged, or too long',
  'partly-scan': 'is mostly a scan, and only the pages that have text were read',
}

/** Throws unless there is something to read. `name` is the address or path that the user gave. */
export function checkReadable({ kind, problem, mediaType }: Head, name: string): void {
  if (kind === 'page') return
  const cause = problem
    ? PROBLEM_MESSAGES[problem]
    : `is ${mediaType || 'of no known type'}, not HTML, plain text, a feed or a PDF`
  throw new W2mError(problem === 'too-large' ? problem : 'bad-file', `${name} ${cause}`)
}
