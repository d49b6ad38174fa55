import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Handler } from '../../http/handler.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import type { AnswerStore } from './cache/answer-store.ts'
import type { SiteGateway } from './gateway/gateway.ts'
import { type Site, servedDomains } from './site-file/site.ts'
import { SiteFolder } from './site-file/site-folder.ts'

/** The folder is polled, not watched, since polling also works on mounted folders and through links. */
const POLL_INTERVAL_MS = 500

/** Throws if it has site files and none is good. */
export async function readSiteFolder(path: string, log: Logger): Promise<SiteFolder> {
  const folder = new SiteFolder(path)
  const faults = await folder.refresh()
  // One bad file must not keep the other sites from coming back after a restart.
  if (faults.length > 0 && folder.sites.length === 0) throw new W2mError('bad-file', faults.join('\n'))
  for (const fault of faults) log.error(`${fault} (this site is not served)`)
  if (folder.sites.length === 0) log.warn(`${path} holds no site file yet`)
  return folder
}

/** Serves the site files of a folder, and follows their edits. */
export class Sites {
  readonly #handlers = new Map<string, Handler>()
  /** By digest, so that saving a file unchanged costs nothing. */
  readonly #gateways = new Map<string, SiteGateway>()
  readonly #stopping = new AbortController()
  readonly #following: Promise<void>

  constructor(
    private readonly folder: SiteFolder,
    private readonly answers: AnswerStore,
    private readonly createGateway: (site: Site) => SiteGateway,
    private readonly log: Logger,
  ) {
    this.#update(folder.sites)
    this.#following = this.#followEdits()
  }

  /** `host` is a name in lower case, without a port. */
  handlerFor(host: string): Handler | undefined {
    return this.#handlers.get(host)
  }

  /** Why each site file that serves nothing was refused. */
  leftOut(): string[] {
    return this.folder.leftOut
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    await this.#following
    for (const gateway of this.#gateways.values()) gateway.stop()
    this.#handlers.clear()
    this.answers.close()
  }

  async #followEdits(): Promise<void> {
    const { folder, log } = this
    const { signal } = this.#stopping
    let lastFault = ''
    while (await sleep(POLL_INTERVAL_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        for (const fault of await folder.refresh()) log.error(`${fault} (the edit is not applied)`)
        this.#update(folder.sites)
        lastFault = ''
      } catch (error) {
        if (messageOf(error) !== lastFault) log.error(`${messageOf(error)} (the sites stay as they were)`)
        lastFault = messageOf(error)
      }
    }
  }

  #update(sites: Site[]): void {
    const digests = new Set(sites.map(({ digest }) => digest))
    if (digests.size === this.#gateways.size && sites.every(({ digest }) => this.#gateways.has(digest)))
      return
    this.answers.retain([...digests])
    for (const [digest, gateway] of this.#gateways) {
      if (digests.has(digest)) continue
      gateway.stop()
      this.#gateways.delete(digest)
      for (const domain of servedDomains(gateway.site)) this.#handlers.delete(domain)
    }
    for (const site of sites.filter(({ digest }) => !this.#gateways.has(digest))) {
      const gateway = this.createGateway(site)
      this.#gateways.set(site.digest, gateway)
      for (const domain of servedDomains(site)) this.#handlers.set(domain, gateway.handlerFor(domain))
      this.log.info(`${site.file}: serving ${site.origin} as ${servedDomains(site).join(', ')}`)
    }
  }
}
