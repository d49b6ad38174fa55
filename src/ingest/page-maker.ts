import type { Adapted } from '../engine/adapt.ts'
import { ENGINE_VERSION, isAdaptable, isWorthFollowing } from '../engine/version.ts'
import { W2mError } from '../model/errors.ts'
import { mediaTypeOf } from '../model/media-type.ts'
import type { IngestRequest, IngestResult } from '../model/page.ts'
import { hostOf, type PageUrl } from '../model/page-url.ts'
import { secrecyOf } from '../model/sharing.ts'
import type { Head } from '../model/snapshot/outline.ts'
import { buildSnapshot, type Snapshot } from '../model/snapshot/snapshot.ts'
import { downloadNameOf, isAttachment } from '../origin/download-name.ts'
import type { OriginHeaders } from '../origin/headers.ts'
import { errorForStatus, type Fetched } from '../origin/origins.ts'
import type { Parts } from '../retrieval/parts.ts'
import { task } from '../workers/workers.ts'
import { adaptOnPeers, serveSplits, splittersOf } from './horizontal.ts'
import type { adapt } from './page-tasks.ts'
import { factsOf, unchanged } from './revalidation.ts'

/** The statuses that bot checks come with. */
const CHALLENGES = [401, 403, 429, 503]

const adaptTask = task<typeof adapt>(import.meta.url, './page-tasks', 'adapt')

type MakerParts = Pick<Parts, 'pages' | 'network' | 'origins' | 'workers' | 'meter'>

export interface MakerSettings {
  /** 0 splits every page here. */
  splitBytes: number
}

/** Lets the node make the portal's pages. */
export function registerPageMaker(parts: MakerParts, settings: MakerSettings): void {
  parts.network.setProfile({ engine: ENGINE_VERSION })
  parts.pages.register('', (request) => makePage(parts, settings, request))
  serveSplits(parts)
}

export async function makePage(
  parts: MakerParts,
  settings: MakerSettings,
  request: IngestRequest,
): Promise<IngestResult> {
  const { signal } = request
  // Another engine would give other blocks, so an unchanged page is adapted again.
  const previous = request.previous?.engine === ENGINE_VERSION ? request.previous : undefined
  const visited = [request.url]
  let route = { freshForMs: Number.POSITIVE_INFINITY, shared: true }
  for (let url = request.url; ; ) {
    const fetched = await parts.origins.get(url, { signal, previous, readsBody })
    route = {
      freshForMs: Math.min(route.freshForMs, fetched.freshForMs),
      shared: route.shared && fetched.shared && !leadsToSecret(request.url, fetched),
    }
    const confirmed = unchanged(fetched, previous)
    if (confirmed) return { ...confirmed, ...route }
    const isSuccess = fetched.status >= 200 && fetched.status < 300
    if (!isSuccess && !(fetched.body && CHALLENGES.includes(fetched.status))) throw errorForStatus(fetched)
    if (!fetched.body) return { ...factsOf(fetched), ...route, snapshot: describeFile(fetched) }

    const { snapshot, notice, follow } = await adaptBody(parts, settings, { ...fetched, ...route }, request)
    if (notice === 'bot-check' || (notice && isSuccess)) throw noticeError(notice, fetched)
    if (!isSuccess) throw errorForStatus(fetched)
    if (follow === undefined || !isWorthFollowing(follow, visited)) {
      return { ...factsOf(fetched), ...route, snapshot }
    }
    visited.push(follow)
    url = follow
  }
}

function readsBody(mediaType: string, headers: OriginHeaders): boolean {
  return isAdaptable(mediaType) && !isAttachment(headers)
}

/** An ordinary address may redirect to a presigned one, or to one with a token in its fragment. */
function leadsToSecret(asked: PageUrl, { url, fragment }: Fetched): boolean {
  const targets = [url !== asked && url, fragment?.includes('=') && new URL(`?${fragment}`, asked).href]
  return targets.some((target) => target && secrecyOf(target) === 'secret')
}

function adaptBody(
  parts: MakerParts,
  { splitBytes }: MakerSettings,
  fetched: Fetched,
  request: IngestRequest,
): Promise<Adapted> {
  const { url, contentType, shared } = fetched
  const job = { bytes: fetched.body as Uint8Array, url, contentType }
  const options = { signal: request.signal, background: request.background }
  const isLarge = splitBytes > 0 && job.bytes.length >= splitBytes
  return isLarge && shared && !request.isSecret && splittersOf(parts).length > 0
    ? adaptOnPeers(parts, job, options)
    : parts.workers.run(adaptTask, job, { ...options, spent: job.bytes })
}

/** A file is not stored: its snapshot only says what it is. */
function describeFile(fetched: Fetched): Snapshot {
  const { url, contentType, sourceBytes } = fetched
  const head: Head = {
    url,
    engine: ENGINE_VERSION,
    kind: 'file',
    title: downloadNameOf(fetched),
    language: '',
    direction: 'ltr',
  }
  return buildSnapshot(
    { ...head, mediaType: mediaTypeOf(contentType), ...(sourceBytes > 0 && { size: sourceBytes }) },
    [],
  )
}

function noticeError(
  notice: NonNullable<Adapted['notice']>,
  { url, status, retryAfterSeconds }: Fetched,
): W2mError {
  const message =
    notice === 'bot-check'
      ? `${hostOf(url)} checks for robots before it shows this page`
      : `this page of ${hostOf(url)} is empty without scripts`
  return new W2mError(notice, message, { originStatus: status, retryAfterSeconds })
}
