/**
 * The older way to share a cache, for comparison. Each node fetches and adapts for itself, but first
 * asks its neighbours whether they have the page, and takes a copy from the first that does, as in the
 * Internet Cache Protocol (RFC 2186).
 */

import { z } from 'zod'
import type { IngestResult } from '../../model/page.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { keyOf, type PageRecord } from '../../model/record.ts'
import type { RunningNode } from '../../node/compose.ts'
import { defineOperation } from '../../p2p/rpc/operation.ts'

// Only the nodes of one simulated run send these, so their contents are not checked.
const hasCopy = defineOperation('has-copy', z.custom<PageUrl>(), z.boolean())
const getCopy = defineOperation('copy', z.custom<PageUrl>(), z.custom<IngestResult | null>())

/** Takes a node out of the DHT. It keeps its connections, and asks `neighbours` over them. */
export function collaborate(node: RunningNode, neighbours: () => string[]): void {
  const { network, store, pipeline, clock } = node
  network.peerTable.usable = () => []

  const freshRecord = (url: PageUrl): PageRecord | undefined =>
    store.records(keyOf({ url, variant: '' })).find(({ freshUntil }) => freshUntil > clock.now())
  network.rpc.handle(hasCopy, (url) => freshRecord(url) !== undefined)
  network.rpc.handle(getCopy, (url) => {
    const record = freshRecord(url)
    if (!record?.snapshot) return null
    const rows = store.rowIds(record.snapshot).map((id) => ({ id, body: store.row(id) as Uint8Array }))
    const { snapshot, freshUntil, sourceBytes, etag = '' } = record
    return {
      snapshot: { id: snapshot, rows },
      freshForMs: freshUntil - clock.now(),
      shared: true,
      sourceBytes,
      etag,
    }
  })

  const copyOf = async (url: PageUrl): Promise<IngestResult | null> => {
    const holder = await Promise.any(
      neighbours().map(async (peer) =>
        (await network.rpc.request(peer, hasCopy, url)) ? peer : Promise.reject(),
      ),
    )
    return network.rpc.request(holder, getCopy, url)
  }
  const ingest = pipeline.ingest.bind(pipeline)
  pipeline.ingest = async (request) => {
    const copy = request.variant?.kind === 'image' ? null : await copyOf(request.url).catch(() => null)
    if (copy === null) return ingest(request)
    node.meter.counter('snapshots_copied', 'Pages taken whole from a neighbour').add()
    return copy
  }
}
