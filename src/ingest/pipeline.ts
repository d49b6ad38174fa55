import type { Adapted } from '../engine/adapt.ts'
import { isLargePage } from '../engine/page-input.ts'
import type { IngestResult } from '../model/page.ts'
import { buildSnapshot } from '../model/snapshot/snapshot.ts'
import type { Origins } from '../origin/origins.ts'
import { type RunOptions, task, type Workers } from '../workers/workers.ts'
import type { convert } from './convert.ts'
import { cachingOf, type DownloadRequest, download, noticeError } from './download.ts'
import { DownloadTurns } from './download-turns.ts'
import { file } from './formats/file.ts'
import type { Resource } from './formats/format.ts'
import { FORMATS } from './formats/index.ts'
import type { Splitter } from './horizontal.ts'
import type { scale } from './image-tasks.ts'

export const convertTask = task<typeof convert>(import.meta.url, './convert', 'convert')

/** Scales bytes that the caller already has, to any width. */
export const scaleImageTask = task<typeof scale>(import.meta.url, './image-tasks', 'scale')

export interface IngestRequest extends DownloadRequest {
  /** Work that no reader waits for: it yields to work that one does. */
  background?: boolean | undefined
  /** The address may be a secret, so neither it nor the page may go to a peer. */
  isSecret?: boolean | undefined
}

/** The one way from a URL to a snapshot: download, choose a format, extract, split and seal. */
export class Pipeline {
  readonly #turns: DownloadTurns

  constructor(
    private readonly origins: Origins,
    private readonly workers: Workers,
    private readonly splitter?: Splitter,
  ) {
    this.#turns = new DownloadTurns(workers.size)
  }

  /** Throws for an origin's error, and for a page that has nothing to read. */
  async ingest(request: IngestRequest): Promise<IngestResult> {
    const { signal, background, isSecret } = request
    // Another engine would give other blocks, so even an unchanged page is converted again.
    const isCurrent = FORMATS.some(({ engine }) => engine === request.previous?.engine)
    const kind = background ? 'background' : (request.variant?.kind ?? 'page')
    const { fetched, output } = await this.#turns.run(kind, new URL(request.url).host, signal, (turn) =>
      download(
        this.origins,
        { ...request, ...turn, previous: isCurrent ? request.previous : undefined },
        (resource, isShared) =>
          isShared && !isSecret && this.splitter?.takes(resource)
            ? this.splitter.convert(resource, { ...weigh(resource), signal, background })
            : this.convert(resource, { signal, background, spent: resource.bytes }),
      ),
    )
    if (output?.notice) throw noticeError(output.notice, fetched)
    return { ...cachingOf(fetched), snapshot: output?.snapshot ?? 'unchanged' }
  }

  /** The second half alone, for a caller that has the bytes. Nothing leaves this node. */
  async convert(resource: Resource, options: RunOptions = {}): Promise<Adapted> {
    if (resource.bytes !== undefined)
      return this.workers.run(convertTask, resource, { ...weigh(resource), ...options })
    return { snapshot: buildSnapshot((await file.extract(resource)).head, []) }
  }
}

function weigh({ bytes, variant }: Resource): RunOptions {
  return variant?.kind === 'image'
    ? { isPicture: true }
    : { isLarge: bytes !== undefined && isLargePage(bytes) }
}
