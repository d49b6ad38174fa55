import { setImmediate } from 'node:timers/promises'
import { referencesOf } from '../../ingest/references.ts'
import type { KeptEntry } from '../../model/collection/entry.ts'
import type { PageUrl } from '../../model/page-url.ts'
import type { Draft } from '../draft.ts'
import type { Frontier } from './frontier.ts'
import type { Plan } from './plans.ts'

/** The feed itself counts as one. */
const DEFAULT_FEED_PAGES = 200
export const MAX_ARTICLE_PAGES = 10

export function feedPagesOf({ maxPages = DEFAULT_FEED_PAGES }: Plan): number {
  return maxPages
}

/** Articles that have left the feed stay, with their pictures, until newer ones need their place. They cost no request. */
export async function carryPastArticles(draft: Draft, frontier: Frontier, plan: Plan): Promise<void> {
  const { last } = draft
  if (last === undefined || last.root.start !== frontier.state.start) return
  const past: KeptEntry[] = []
  for await (const entry of last.entries())
    if (entry.kind === 'page' && !draft.has(entry.url) && !frontier.knows(entry.url, 'article'))
      past.push(entry)
  past.sort((a, b) => b.savedAt - a.savedAt)

  const carry = async (url: PageUrl, kind: 'picture' | 'file'): Promise<void> => {
    const { entry } = (await last.lookUp(url, [kind])) ?? {}
    if (entry === undefined || draft.has(url) || (!draft.get(entry.url, kind) && !draft.carry(entry))) return
    draft.redirect(url, entry.url)
  }
  for (const entry of past.slice(0, Math.max(0, feedPagesOf(plan) - draft.counts().pages))) {
    if ((await draft.previous(entry.url, 'page')) === undefined) continue
    for (const url of referencesOf(await last.snapshot(entry.snapshot)).pictures)
      await carry(url as PageUrl, 'picture')
    await carry(entry.url, 'file')
    draft.carry(entry)
    await setImmediate()
  }
}
