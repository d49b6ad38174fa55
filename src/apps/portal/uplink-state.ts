import type { Words } from '../../i18n/words.ts'
import type { Uplink } from '../../origin/uplink.ts'
import type { Network } from '../../p2p/network.ts'
import { type Html, html } from '../../render/html.ts'

/** An older answer says what the link was, not what it is. */
const RECENT_MS = 10 * 60_000

/** What the last fetches showed of the way to the internet. Nothing is sent to find out. */
export class UplinkState {
  constructor(
    private readonly network: Network,
    private readonly uplink: Uplink,
  ) {}

  get state(): 'online' | 'throughPeers' | 'untried' | 'doubtful' | 'offline' {
    const { network, uplink } = this
    const isLinked = ({ profile }: Pick<Network, 'profile'>): boolean => profile.fetches && profile.uplink
    // A peer that has fetched nothing yet says that it has an uplink, so only a page that it fetched proves it.
    const hasPeers = network.peers().some((peer) => isLinked(peer) && network.trusts(peer.id))
    const [own, peers] = [isLinked(network) && uplink.lastFetch, hasPeers && uplink.lastFetchByPeer]
    if (own === 'answered') return 'online'
    if (peers === 'answered') return 'throughPeers'
    if (own === 'missed' || peers === 'missed') return 'doubtful'
    return own || peers ? 'untried' : 'offline'
  }

  render(words: Words): Html {
    const { state } = this
    const ageMs = this.uplink.msSinceAnswer
    const text =
      (state === 'online' || state === 'throughPeers') && ageMs > RECENT_MS
        ? words.say('home.wasOnline', { ago: words.ago(ageMs - (ageMs % RECENT_MS)) })
        : words.say(`home.${state}`)
    return html`<p class="${state === 'offline' || state === 'doubtful' ? 'w-note' : 'w-small'}">${text}</p>`
  }
}
