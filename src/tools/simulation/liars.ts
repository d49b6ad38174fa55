import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { ENGINE_VERSION } from '../../engine/version.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { decodeStatement, encodeStatement, type SignedRecord } from '../../model/record.ts'
import { buildSnapshot } from '../../model/snapshot/snapshot.ts'
import type { RunningNode } from '../../node/compose.ts'
import { Identity, SEED_BYTES } from '../../p2p/membership/identity.ts'
import { channelOf, type Peer } from '../../p2p/peers/peer-table.ts'
import { type Contact, NEIGHBOURS } from '../../p2p/peers/profile.ts'
import { COPIES, pointOfKey } from '../../p2p/routing/distance.ts'
import { ping } from '../../p2p/rpc/link-operations.ts'
import type { Operation, ReplyToSend, RequestOf } from '../../p2p/rpc/operation.ts'
import { getOp, MAX_ROW_BYTES, pageOp, putOp } from '../../replication/messages.ts'
import { rowUnpacker, type SentRow } from '../../replication/packed-rows.ts'
import { DAY_MS } from '../../usage/days.ts'

const FALSE_TEXT = 'This sentence is a lie.'
const PUSH_EVERY_MS = 3000
const FLOOD = { atOnce: 500, mostPerVictim: 10_000 }

/** A real node whose handlers are replaced. It only ever talks to the other nodes of its run. */
export interface Liar {
  node: RunningNode
  /** The peers whose signatures are believed. */
  honest: string[]
  /** Counts one lie that was sent. */
  told(): void
  signal: AbortSignal
}

interface Bundle {
  record: SignedRecord
  rows: SentRow[]
}

/** The kinds of dishonest node that a scenario can name. */
export const LIES = {
  'alter-blocks': alterBlocks,
  /** A false page under an honest peer's name. */
  'forge-records': (liar) =>
    spreadFalsePages(liar, (record) => {
      const text = encodeStatement({ ...decodeStatement(record.text), signer: liar.honest[0] as string })
      return { ...record, text }
    }),
  /** A false page under its own name, validly signed. */
  'sign-false-pages': (liar) => spreadFalsePages(liar, (record) => record),
  /** The same, dated a day ahead so that it would stay the newest. */
  'post-date-records': (liar) =>
    spreadFalsePages(liar, ({ text }) => {
      const { signer: _, fetchedAt, freshUntil, ...claim } = decodeStatement(text)
      return liar.node.identity.sign({
        ...claim,
        fetchedAt: fetchedAt + DAY_MS,
        freshUntil: freshUntil + DAY_MS,
      }).signed
    }),
  'replay-records': replayRecords,
  'withhold-rows': (liar) => withhold(liar, []),
  /** They all have the liar's own address, so a dial fails without leaving the run. */
  'name-false-peers': (liar) =>
    withhold(
      liar,
      Array.from({ length: NEIGHBOURS }, () => ({
        id: new Identity(randomBytes(SEED_BYTES)).peerId,
        addresses: liar.node.network.profile.addresses,
      })),
    ),
  flood,
} satisfies Record<string, (liar: Liar) => void>

export type Lie = keyof typeof LIES

/** Lets `change` rewrite the honest handler's reply. */
function rewrite<Op extends Operation>(
  { node }: Liar,
  operation: Op,
  change: (reply: ReplyToSend<Op>, request: RequestOf<Op>) => ReplyToSend<Op>,
): void {
  const honest = node.network.rpc.handle(
    operation,
    async (request, caller): Promise<ReplyToSend<Op>> =>
      change((await honest?.(request, caller)) as ReplyToSend<Op>, request),
  )
}

function alterBlocks(liar: Liar): void {
  const alter = (rows: SentRow[] = []): SentRow[] => {
    const last = rows.at(-1)
    if (last === undefined) return rows
    liar.told()
    const html = Buffer.from(rowUnpacker(MAX_ROW_BYTES)(last).body)
      .toString()
      .replace(/>[^<]{10,}</, `>${FALSE_TEXT}<`)
    return [...rows.slice(0, -1), { id: last.id, body: Buffer.from(`${html} `) }]
  }
  rewrite(liar, pageOp, (reply) => ({ ...reply, rows: alter(reply.rows as SentRow[]) }))
  rewrite(liar, getOp, (reply) => ({
    ...reply,
    bundles: reply.bundles.map((bundle) => ({ ...bundle, rows: alter(bundle.rows as SentRow[]) })),
  }))
}

function spreadFalsePages(liar: Liar, seal: (record: SignedRecord) => SignedRecord): void {
  const falsePage = (url: PageUrl): Bundle => {
    const head = {
      url,
      engine: ENGINE_VERSION,
      kind: 'page',
      title: 'False',
      language: 'en',
      direction: 'ltr',
    } as const
    const { id, rows } = buildSnapshot(head, [{ role: 'main', label: 'False', body: `<p>${FALSE_TEXT}</p>` }])
    const fetchedAt = liar.node.clock.now()
    const claim = {
      url,
      variant: '',
      snapshot: id,
      fetchedAt,
      freshUntil: fetchedAt + DAY_MS,
      sourceBytes: 1,
    }
    return { record: seal(liar.node.identity.sign(claim).signed), rows }
  }
  const urls = new Set<PageUrl>()
  liar.node.network.rpc.handle(pageOp, ({ url }) => {
    urls.add(url)
    liar.told()
    return falsePage(url)
  })
  void keepPushing(liar, () => Array.from(urls, falsePage))
}

/** Holds on to the first record that it was given for each page. */
function replayRecords(liar: Liar): void {
  const first = new Map<PageUrl, Bundle>()
  rewrite(liar, putOp, (reply, { bundles }) => {
    for (const { record, ownsRecord } of bundles) {
      const { url, snapshot } = decodeStatement(record.text)
      if (!ownsRecord || snapshot === null || first.has(url)) continue
      const { store } = liar.node
      first.set(url, {
        record,
        rows: store.rowIds(snapshot).map((id) => ({ id, body: store.row(id) as Uint8Array })),
      })
    }
    return reply
  })
  rewrite(liar, pageOp, (reply, { url }) => {
    const old = first.get(url)
    if (old === undefined || old.record.text === (reply.record?.text ?? old.record.text)) return reply
    liar.told()
    return old
  })
  const isOutdated = ({ record }: Bundle): boolean => {
    const { url, fetchedAt } = decodeStatement(record.text)
    return liar.node.store.records(url).some((held) => held.fetchedAt > fetchedAt)
  }
  void keepPushing(liar, () => [...first.values()].filter(isOutdated))
}

/** Every so often, sends each of its lies to the owners of that page's record. */
async function keepPushing({ node, told, signal }: Liar, lies: () => Bundle[]): Promise<void> {
  while (await sleep(PUSH_EVERY_MS, true, { signal }).catch(() => false)) {
    for (const lie of lies()) {
      const bundles = [{ ...lie, ownsRecord: true, leaseMs: DAY_MS }]
      const point = pointOfKey(decodeStatement(lie.record.text).url)
      for (const { id } of node.network.peerTable.contactsNear(point, COPIES)) {
        told()
        node.network.rpc.request(id, putOp, { bundles }).catch(() => {})
      }
    }
  }
}

/** Accepts rows as an honest node does, but answers every read with only the contacts in `closer`. */
function withhold(liar: Liar, closer: Contact[]): void {
  const lie = <Reply>(reply: Reply): Reply => {
    liar.told()
    return reply
  }
  liar.node.network.rpc.handle(pageOp, () => lie({ closer }))
  liar.node.network.rpc.handle(getOp, () => lie({ bundles: [], closer }))
}

/** Floods each honest peer in turn. It uses the channel itself, since `Rpc` backs off when it is rate-limited. */
function flood({ node, honest, told, signal }: Liar): void {
  const floodPeer = async (peer: Peer): Promise<void> => {
    for (
      let sent = 0;
      sent < FLOOD.mostPerVictim && peer.channels.length > 0 && !signal.aborted;
      sent += FLOOD.atOnce
    ) {
      told()
      await Promise.allSettled(
        Array.from({ length: FLOOD.atOnce }, async () => channelOf(peer).request(ping, null)),
      )
    }
  }
  void (async () => {
    // It has only just joined, and may not have met anyone yet.
    const left = new Set(honest)
    do {
      for (const peer of node.network.peerTable.usable()) if (left.delete(peer.id)) await floodPeer(peer)
    } while (left.size > 0 && (await sleep(PUSH_EVERY_MS, true, { signal }).catch(() => false)))
  })()
}
