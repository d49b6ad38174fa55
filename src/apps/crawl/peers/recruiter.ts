import { hasCode, messageOf } from '../../../model/errors.ts'
import type { Network } from '../../../p2p/network.ts'
import { type Member, remoteMember } from './member.ts'
import type { Plan } from './messages.ts'

/** A peer that was lost, or that declined, is asked again after this long, and twice as long each time. */
const RETRY_MS = 2000
const MAX_RETRY_MS = 300_000

/** Opens a session on each peer that accepts crawls and that this node trusts, as peers come and go. */
export class Recruiter {
  /** Peers that are members, are being asked, or are not to be asked for now. */
  readonly #engaged = new Set<string>()
  readonly #losses = new Map<string, number>()
  readonly #timers = new Set<NodeJS.Timeout>()
  #notify: (notice: string) => void = () => {}
  #unlisten: (() => void) | undefined

  constructor(
    private readonly network: Network,
    private readonly plan: Plan,
    private readonly joined: (member: Member) => void,
  ) {}

  /** Resolves when the peers that are there now have answered, so that hosts do not move just after the start. */
  async start(notify: (notice: string) => void): Promise<void> {
    this.#notify = notify
    this.#unlisten = this.network.peerTable.onChange(() => void this.#recruitAll())
    await this.#recruitAll()
  }

  lose(id: string, error: unknown): void {
    this.#notify(`Peer ${id} left the crawl: ${messageOf(error)}`)
    this.#retryLater(id, error)
  }

  stop(): void {
    this.#unlisten?.()
    this.#unlisten = undefined
    for (const timer of this.#timers) clearTimeout(timer)
  }

  async #recruitAll(): Promise<void> {
    const willing = this.network
      .peers()
      .filter(({ id, profile, avoided }) => profile.acceptsCrawls && !avoided && !this.#engaged.has(id))
    await Promise.all(willing.map(({ id }) => this.#recruit(id)))
  }

  async #recruit(id: string): Promise<void> {
    this.#engaged.add(id)
    // A peer's results cannot be verified, so only peers whose signed records are trusted may take part.
    if (!this.network.trusts(id))
      return this.#notify(`Peer ${id} accepts crawls, but --trust does not name it`)
    try {
      const member = await remoteMember(this.network, id, this.plan)
      this.#notify(`Peer ${id} joined the crawl`)
      this.joined(member)
    } catch (error) {
      if (!this.#losses.has(id)) this.#notify(`Peer ${id} does not join the crawl: ${messageOf(error)}`)
      this.#retryLater(id, error)
    }
  }

  #retryLater(id: string, error: unknown): void {
    if (hasCode(error, 'bad-message') || this.#unlisten === undefined) return
    const losses = this.#losses.get(id) ?? 0
    this.#losses.set(id, losses + 1)
    const timer = setTimeout(
      () => {
        this.#timers.delete(timer)
        this.#engaged.delete(id)
        void this.#recruitAll()
      },
      Math.min(RETRY_MS * 2 ** losses, MAX_RETRY_MS),
    )
    this.#timers.add(timer)
  }
}
