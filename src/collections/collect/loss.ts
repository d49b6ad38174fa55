// A captive portal answers every address with its own page, and a broken site with none. Neither may cost a collection.

import { W2mError } from '../../model/errors.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { crawlUrl } from '../../origin/crawling/crawl-url.ts'
import type { Draft } from '../draft.ts'
import type { Summary } from './frontier.ts'

/** Stops at the start, before the other site is downloaded. */
export function refuseOtherSite({ name, last }: Draft, start: PageUrl): void {
  if (last === undefined || crawlUrl(start)?.site === crawlUrl(last.root.start)?.site) return
  throw new W2mError(
    'declined',
    `"${name}" stays as it was: it would start on another site, ${new URL(start).host}, as happens behind a ` +
      'captive portal. If that is meant, choose another name, or replace it with --force',
  )
}

export function refuseLoss(
  name: string,
  { added, changed, removed, unchanged }: Awaited<ReturnType<Draft['compare']>>,
  { endings: { done = 0, replaced = 0, doubted = 0, stale = 0 }, stale: [example] }: Summary,
): void {
  const held = removed + changed + unchanged
  const lost = Math.min(held, removed + replaced + doubted)
  if (lost > held / 2) {
    throw new W2mError(
      'declined',
      `"${name}" stays as it was: ${lost} of its ${held} pages would be lost or wholly replaced, as happens behind ` +
        'a captive portal. If that is meant, add --force',
    )
  }
  // To call it unchanged would be a guess.
  if (stale > done && added + changed + removed === 0) {
    throw new W2mError(
      'origin-error',
      `"${name}" stays as it was: ${stale} of its ${stale + done} addresses could not be read, such as ${example?.url}: ${example?.reason}`,
    )
  }
}
