import { FORMATS } from '../../ingest/formats/index.ts'
import type {
  CollectionEntry,
  KeptEntry,
  KeptKind,
  RedirectEntry,
  Validators,
} from '../../model/collection/entry.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import type { Draft } from '../draft.ts'
import type { Wanted } from './frontier.ts'

/** What the last version has at an address. */
export interface Held {
  /** A PDF is a page and a file, and a picture that a page links to is a file and a picture. */
  entries: KeptEntry[]
  page?: Snapshot | undefined
  redirect?: RedirectEntry | undefined
  /** Absent where even an unchanged answer has to be converted again. */
  validators?: Validators | undefined
}

export async function heldAt(draft: Draft, { url, role }: Wanted): Promise<Held> {
  const { last } = draft
  if (last === undefined || role === 'sitemap') return { entries: [] }
  // A listing that the disk has damaged must not stand in the way of the refresh that mends it.
  const listed: CollectionEntry[] = await last.entriesAt(url).catch(() => [])
  const has = (kind: KeptKind): boolean => listed.some((entry) => entry.kind === kind)
  const kinds: KeptKind[] = role === 'picture' ? ['picture'] : role === 'file' ? ['file'] : ['page', 'file']
  if (role !== 'picture' && has('file')) kinds.push('picture')

  const found = await Promise.all(kinds.filter(has).map((kind) => draft.previous(url, kind)))
  const entries = found.filter((entry) => entry !== undefined)
  const pageId = entries.find(({ kind }) => kind === 'page')?.snapshot
  const page = pageId && (await last.snapshot(pageId).catch(() => undefined))
  const engine = page && (await last.contents(page.id)).head.engine
  const isWhole = entries.length === found.length && Boolean(pageId) === Boolean(page)
  const isCurrent = isWhole && (!page || FORMATS.some((format) => format.engine === engine))
  return {
    entries: entries.map(({ validators, ...entry }) => entry),
    page,
    redirect: listed.find((entry) => entry.kind === 'redirect'),
    validators: isCurrent ? entries[0]?.validators : undefined,
  }
}
