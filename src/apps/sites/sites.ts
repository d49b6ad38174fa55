import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Handler } from '../../http/handler.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import type { Identity } from '../../p2p/membership/identity.ts'
import type { Parts } from '../../retrieval/parts.ts'
import { AnswerFile } from './cache/answer-file.ts'
import { AnswerStore } from './cache/answer-store.ts'
import { PeerService } from './cache/site-peers.ts'
import { type GatewayParts, SiteGateway } from './gateway/gateway.ts'
import { createReadyHits } from './gateway/ready-hits.ts'
import { createRenderedScreens } from './gateway/shared-answer.ts'
import type { FetchSettings } from './gateway/site-origin.ts'
import { type Site, servedDomains } from './site-file/site.ts'
import { SiteFolder } from './site-file/site-folder.ts'

/** The folder is looked at and not watched: that also works on mounted folders and through links. */
const LOOK_INTERVAL_MS = 500

const CACHE_FILE = 'sites.db'

export interface Sites {
  /** `host` is a name in lower case, without a port. */
  handlerFor(host: string): Handler | undefined
  /** Why each site file that serves nothing was refused. */
  leftOut(): string[]
  stop(): Promise<void>
}

/** Serves the site files of a folder, and follows their edits. */
export async function startSites(
  parts: Parts & { identity: Identity },
  settings: FetchSettings & { sites?: string | undefined; data: string },
): Promise<Sites> {
  if (settings.sites === undefined)
    return { handlerFor: () => undefined, leftOut: () => [], stop: async () => {} }
  const { log } = parts
  const folder = new SiteFolder(settings.sites)
  const faults = await folder.refresh()
  // One bad file must not keep the other sites from coming back after a restart.
  if (faults.length > 0 && folder.sites.length === 0) throw new W2mError('bad-file', faults.join('\n'))
  for (const fault of faults) log.error(`${fault} (this site is not served)`)
  if (folder.sites.length === 0) log.warn(`${settings.sites} holds no site file yet`)

  const file = new AnswerFile(parts, join(settings.data, CACHE_FILE))
  const common = {
    answers: new AnswerStore(file),
    screens: createRenderedScreens(),
    readyHits: createReadyHits(),
    peerService: new PeerService(parts.network),
    nodeSecret: parts.identity.privateKey.raw,
  }
  const served = new ServedSites({ ...parts, ...common }, settings)
  served.update(folder.sites)
  const stopping = new AbortController()
  const following = follow(folder, served, parts, stopping.signal)
  return {
    handlerFor: (host) => served.handlers.get(host),
    leftOut: () => folder.leftOut,
    async stop() {
      stopping.abort()
      await following
      served.stop()
      file.close()
    },
  }
}

async function follow(
  folder: SiteFolder,
  served: ServedSites,
  { log }: Parts,
  signal: AbortSignal,
): Promise<void> {
  let lastFault = ''
  while (await sleep(LOOK_INTERVAL_MS, true, { signal, ref: false }).catch(() => false)) {
    try {
      for (const fault of await folder.refresh()) log.error(`${fault} (the edit is not applied)`)
      served.update(folder.sites)
      lastFault = ''
    } catch (error) {
      if (messageOf(error) !== lastFault) log.error(`${messageOf(error)} (the sites stay as they were)`)
      lastFault = messageOf(error)
    }
  }
}

class ServedSites {
  readonly handlers = new Map<string, Handler>()
  readonly #parts: GatewayParts
  readonly #settings: FetchSettings
  /** By digest, so that saving a file unchanged costs nothing. */
  readonly #gateways = new Map<string, SiteGateway>()

  constructor(parts: GatewayParts, settings: FetchSettings) {
    this.#settings = settings
    this.#parts = parts
  }

  stop(): void {
    for (const gateway of this.#gateways.values()) gateway.stop()
    this.handlers.clear()
  }

  update(sites: Site[]): void {
    const digests = new Set(sites.map(({ digest }) => digest))
    if (digests.size === this.#gateways.size && sites.every(({ digest }) => this.#gateways.has(digest)))
      return
    this.#parts.answers.retain([...digests])
    for (const [digest, gateway] of this.#gateways) {
      if (digests.has(digest)) continue
      gateway.stop()
      this.#gateways.delete(digest)
      for (const domain of servedDomains(gateway.site)) this.handlers.delete(domain)
    }
    for (const site of sites.filter(({ digest }) => !this.#gateways.has(digest))) {
      const gateway = new SiteGateway(this.#parts, this.#settings, site)
      this.#gateways.set(site.digest, gateway)
      for (const domain of servedDomains(site)) this.handlers.set(domain, gateway.handlerFor(domain))
      this.#parts.log.info(`${site.file}: serving ${site.origin} as ${servedDomains(site).join(', ')}`)
    }
  }
}
