import type { IngestResult, Previous } from '../model/page.ts'
import type { Fetched } from '../origin/origins.ts'

/** What an origin's answer says of the snapshot that is made from it. */
export function factsOf(fetched: Fetched): Omit<IngestResult, 'snapshot'> {
  const { freshForMs, shared, sourceBytes, etag, lastModified, noTransform, fragment } = fetched
  const isPublic = /(?:^|,)\s*public\s*(?:,|$)/i.test(fetched.headers['cache-control'] ?? '')
  return { freshForMs, shared, isPublic, sourceBytes, etag, lastModified, noTransform, fragment }
}

/** The outcome of a 304, or undefined for any other answer. */
export function unchanged(fetched: Fetched, previous: Previous | undefined): IngestResult | undefined {
  if (fetched.status !== 304 || previous === undefined) return undefined
  return { ...factsOf(fetched), snapshot: 'unchanged', sourceBytes: previous.sourceBytes }
}
