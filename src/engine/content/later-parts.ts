import { cleanPage, type PageLanguage } from '../clean/clean.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { writeHtml } from '../split/write-html.ts'
import { Verdict } from './verdict.ts'

// A very heavy page is read in parts, so that its whole tree is never in memory. The first part gives the
// page's facts and tells where the main content starts. From there, everything is main.

/** The first part ends in the middle of the page, so nothing after the start of its text is a footer. */
export function readsOn(verdicts: Uint8Array): void {
  for (let index = Math.max(0, verdicts.indexOf(Verdict.main)); index < verdicts.length; index++)
    if (verdicts[index] === Verdict.other) verdicts[index] = Verdict.main
}

export function laterHtmlOf(parts: Iterable<ParsedPage>, language: PageLanguage): string {
  // As bytes, since a string that was built piece by piece keeps every piece, at many times its size.
  const written = Array.from(parts, (part) => Buffer.from(writeHtml(cleanPage(part, language).root)))
  return Buffer.concat(written).toString()
}
