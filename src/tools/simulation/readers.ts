import { setTimeout as sleep } from 'node:timers/promises'
import { type Random, seededRandom } from '../../model/random.ts'
import type { Answer, Browser } from './browser.ts'
import type { Fleet, Member } from './fleet.ts'
import type { Workload } from './scenario/setup.ts'
import { SITE } from './site-collection.ts'
import type { Edition, Origin, OriginPage } from './web/origin.ts'
import { zipfPicker } from './zipf.ts'

/** Without it, readers who find no gateway would fail in a tight loop. */
const NO_GATEWAY_WAIT_MS = 100
const NO_GATEWAY: Answer = { ms: 0, bytes: 0, wasForwarded: false, links: [], failure: 'no gateway is left' }

/** One request of a reader. */
export interface Read extends Omit<Answer, 'links'> {
  /** When it ended, by `performance.now()`. */
  at: number
  page: OriginPage
  /** How the reader came to a page; or a further block of it. */
  kind: 'picked' | 'followed' | 'block'
  /** The origin was at work on this page while the reader waited. */
  waitedForOrigin: boolean
  /** The origin had a newer edition when the read began. */
  isOutdated: boolean
  /** Its first gateway was taken away meanwhile, so the reader asked another. */
  wasMoved: boolean
}

interface Reader {
  /** Each reader has its own generator, so that its choices do not depend on how fast the others are served. */
  random: Random
  /** Which of the gateways it uses. */
  gatewayIndex: number
  links: string[]
}

/** The readers of one phase. Each waits for an answer, thinks, and asks again. */
export class Readers {
  /** How many pages they will visit, unless they read until the phase ends. */
  readonly plannedVisits: number | undefined
  visits = 0
  readonly #pickPopular: (random: Random) => OriginPage
  /** Except for `popular`: the visits that are left. */
  readonly #queue: Array<{ page: OriginPage; gatewayIndex: number }>

  constructor(
    private readonly fleet: Fleet,
    private readonly origin: Origin,
    private readonly browser: Browser,
    private readonly workload: Workload,
    /** The pages that some reader has had, so far in the run. */
    seen: Set<OriginPage>,
    private readonly report: (read: Read) => void,
  ) {
    const { pick, everywhere, readers, pages, zipf } = workload
    const all = [...origin.pages.values()]
    this.#pickPopular = zipfPicker(all, zipf)
    const isListed = (page: OriginPage): boolean => pick === 'each' || seen.has(page) === (pick === 'seen')
    const listed = pick === 'popular' ? [] : all.filter(isListed).slice(0, pages && readers * pages)
    const gateways = everywhere ? Math.max(1, this.#gateways().length) : 1
    this.#queue = listed.flatMap((page, index) =>
      Array.from({ length: gateways }, (_, gatewayIndex) => ({ page, gatewayIndex: index + gatewayIndex })),
    )
    this.plannedVisits = pick === 'popular' ? pages && readers * pages : this.#queue.length
  }

  /** Once `ending` aborts, no reader starts another request. */
  async run(seeds: Random, ending: AbortSignal): Promise<void> {
    const { readers, pages = Number.POSITIVE_INFINITY, pick } = this.workload
    const keepReading = async (reader: Reader): Promise<void> => {
      for (let count = 0; count < pages; count++) {
        await this.#think(reader, ending)
        const queued = this.#queue.pop()
        if (ending.aborted || (pick !== 'popular' && queued === undefined)) return
        reader.gatewayIndex = queued?.gatewayIndex ?? reader.gatewayIndex
        const followed = queued ? undefined : this.#pickLink(reader)
        const page = queued?.page ?? followed ?? this.#pickPopular(reader.random)
        await this.#visit(reader, page, followed ? 'followed' : 'picked', ending)
        this.visits++
      }
    }
    await Promise.all(
      Array.from({ length: readers }, (_, gatewayIndex) =>
        keepReading({ random: seededRandom(seeds() * 2 ** 32), gatewayIndex, links: [] }),
      ),
    )
  }

  async #visit(reader: Reader, page: OriginPage, kind: Read['kind'], ending: AbortSignal): Promise<void> {
    const { browser } = this
    const { through, readOn } = this.workload
    const isApi = through === 'api'
    const collection = this.workload.collection ? SITE : undefined
    const edition = await this.#read(reader, page, kind, (gateway) =>
      isApi ? browser.pageByApi(gateway, page) : browser.screen(gateway, page, undefined, collection),
    )
    if (edition === undefined) return
    // A first screen has its block in it, and the API's first answer has none.
    for (const [index, block] of [...edition.blocks.keys()].entries()) {
      if (index === 0 && !isApi) continue
      if (index > 0 && reader.random() >= readOn) return
      if (index > 0) await this.#think(reader, ending)
      if (ending.aborted) return
      const got = await this.#read(reader, page, 'block', (gateway) =>
        isApi
          ? browser.blockByApi(gateway, edition, block)
          : browser.screen(gateway, page, block, collection),
      )
      if (got !== edition) return
    }
  }

  async #read(
    reader: Reader,
    page: OriginPage,
    kind: Read['kind'],
    request: (gateway: string) => Promise<Answer>,
  ): Promise<Edition | undefined> {
    const answeredBefore = page.requests - page.waiting
    const editions = page.editions.length
    const askGateway = async (): Promise<{ answer: Answer; isLost?: boolean }> => {
      const gateways = this.#gateways()
      const gateway = gateways[reader.gatewayIndex % gateways.length]
      if (gateway === undefined) return sleep(NO_GATEWAY_WAIT_MS, { answer: NO_GATEWAY })
      const answer = await request(gateway.node.url)
      return { answer, isLost: answer.failure !== undefined && (gateway.isGone || gateway.isFrozen) }
    }
    const first = await askGateway()
    const { links, ...answer } = first.isLost ? (await askGateway()).answer : first.answer
    reader.links = links
    this.report({
      ...answer,
      ms: answer.ms + (first.isLost ? first.answer.ms : 0),
      at: performance.now(),
      page,
      kind,
      waitedForOrigin: page.requests > answeredBefore,
      isOutdated: answer.edition !== undefined && page.editions.indexOf(answer.edition) < editions - 1,
      wasMoved: first.isLost === true,
    })
    return answer.edition
  }

  /** Links near the top of the screen are the likelier. */
  #pickLink({ random, links }: Reader): OriginPage | undefined {
    const { followLinks, linkBias } = this.workload
    const pages = links.flatMap((url) => this.origin.pages.get(url) ?? [])
    return random() < followLinks && pages.length > 0 ? zipfPicker(pages, linkBias)(random) : undefined
  }

  /** Between half and one and a half times the workload's time. */
  async #think({ random }: Reader, signal: AbortSignal): Promise<void> {
    const ms = this.workload.think * (0.5 + random())
    if (ms > 0) await sleep(ms, undefined, { signal }).catch(() => {})
  }

  #gateways(): Member[] {
    const { gateways } = this.workload
    if (gateways === 'oldest') return this.fleet.serving().slice(0, 1)
    if (gateways === 'newest') return this.fleet.serving().slice(-1)
    const wanted = { all: undefined, 'first-half': 0, 'second-half': 1 }[gateways]
    return this.fleet.serving().filter(({ half }) => wanted === undefined || half === wanted)
  }
}
