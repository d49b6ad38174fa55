import { cleanPage } from '../clean/clean.ts'
import type { Flow } from '../clean/flow.ts'
import { findHeadline, type Headline } from '../facts/headline.ts'
import { readMetadata } from '../facts/metadata.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { findItemLists, type ItemList } from './items.ts'
import { languageOf } from './language.ts'
import { findPosts, isThreadPage, type Post } from './posts.ts'

/** A cleaned page, with what is known of it before its lines get roles. */
export interface Survey {
  url: string
  flow: Flow
  meta: Map<string, string>
  headline: Headline
  lists: ItemList[]
  isThread: boolean
  posts: Post[]
  language: string
  direction: 'ltr' | 'rtl'
}

export function surveyPage(page: ParsedPage): Survey {
  const { url } = page
  const meta = readMetadata(page)
  const language = languageOf(page, meta)
  const flow = cleanPage(page, language)
  const isThread = isThreadPage(meta, url)
  return {
    url,
    flow,
    meta,
    headline: findHeadline(flow, meta, url),
    lists: findItemLists(flow, isThread),
    isThread,
    posts: findPosts(flow, isThread),
    ...language,
  }
}
