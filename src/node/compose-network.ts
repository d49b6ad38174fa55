import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import { createHost, endRelayingPastLimit, startHost } from '../p2p/host.ts'
import { Gate } from '../p2p/membership/gate.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import { LocalDiscovery } from '../p2p/membership/local-discovery.ts'
import { Membership } from '../p2p/membership/membership.ts'
import { RosterSync } from '../p2p/membership/roster-sync.ts'
import { Trust } from '../p2p/membership/trust.ts'
import { Reachability } from '../p2p/nat/reachability.ts'
import { type Lifecycle, Network } from '../p2p/network.ts'
import { Connections } from '../p2p/peers/connections.ts'
import { Liveness } from '../p2p/peers/liveness.ts'
import { LocalPeer } from '../p2p/peers/local-peer.ts'
import { OutdatedPeers } from '../p2p/peers/outdated-peers.ts'
import { PeerClocks } from '../p2p/peers/peer-clocks.ts'
import { PeerScores } from '../p2p/peers/peer-scores.ts'
import { PeerTable } from '../p2p/peers/peer-table.ts'
import { Redialler } from '../p2p/peers/redialler.ts'
import { SWEEP_MS, Upkeep } from '../p2p/peers/upkeep.ts'
import { Discovery } from '../p2p/routing/discovery.ts'
import { RoutingTable } from '../p2p/routing/routing-table.ts'
import { Admission } from '../p2p/rpc/admission.ts'
import { Rpc } from '../p2p/rpc/rpc.ts'
import type { Meter } from '../usage/meter.ts'
import type { NetworkSettings } from './membership.ts'

/** Builds the peer-to-peer layer, and sets the order in which its parts start and stop. */
export async function composeNetwork(
  identity: Identity,
  meter: Meter,
  log: Logger,
  clock: Clock,
  settings: NetworkSettings,
): Promise<Network> {
  const { networkKey, changeOptions = (options) => options } = settings
  const membership = new Membership()
  const gate = new Gate(membership, log)
  const host = await createHost(identity.privateKey, meter, {
    ...settings,
    changeOptions: (options) => changeOptions(gate.withGater(options)),
  })
  const local = new LocalPeer(identity.peerId, settings)
  const trust = new Trust(
    local.id,
    networkKey !== undefined || settings.keepsToLoopback,
    settings,
    membership,
  )
  const scores = new PeerScores(meter, log, clock)
  const peers = new PeerTable(scores)
  const admission = new Admission(peers, trust, scores, clock, settings.peerRate)
  const rpc = new Rpc(peers, admission, scores, meter, log)
  const outdated = new OutdatedPeers(peers, log)
  const connections = new Connections(host, local, peers, rpc, admission, trust, scores, outdated)
  const clocks = new PeerClocks(peers, rpc, trust, clock)
  const table = new RoutingTable(host, (id) => peers.live.has(id))
  const discovery = new Discovery(local, peers, connections, table, scores, meter)
  const redialler = new Redialler(local.id, peers, connections, scores, log, settings)
  const upkeep = new Upkeep(local, peers, connections, table, redialler)
  const liveness = new Liveness(local, peers, rpc, clocks, meter)
  const nat = new Reachability(host, local, peers, rpc, log, settings)
  const rosterSync = new RosterSync(membership, peers, rpc, scores)
  const localDiscovery =
    networkKey && settings.mdns
      ? new LocalDiscovery(host, peers, connections, membership, log, { ...settings, networkKey })
      : undefined

  const stopping = new AbortController()
  let timer: NodeJS.Timeout | undefined
  const lifecycle: Lifecycle = {
    async start() {
      if (networkKey) await gate.guard(host)
      await connections.listen()
      await startHost(host, settings)
      nat.start()
      localDiscovery?.start()
      timer = setInterval(() => {
        upkeep.sweep()
        liveness.sweep()
        void discovery.refresh(stopping.signal)
        void nat.check()
        endRelayingPastLimit(host, meter)
      }, SWEEP_MS)
    },
    async join(remembered) {
      await redialler.start(remembered)
      await discovery.settled()
      void discovery.refresh(stopping.signal)
      // Until it has the roster, a newcomer would refuse the records of members that are off.
      await Promise.all([nat.check(), rosterSync.spread()])
      await connections.profileAnnounced()
    },
    async leave() {
      localDiscovery?.stop()
      nat.stop()
      redialler.stop()
      local.update({ owns: false, fetches: false, acceptsCrawls: false })
      await connections.profileAnnounced()
    },
    async stop() {
      clearInterval(timer)
      stopping.abort()
      localDiscovery?.stop()
      nat.stop()
      redialler.stop()
      // Losing every peer now must start no repair and no new dial.
      peers.removeAllListeners()
      connections.closeAll(new Error('this node is stopping'))
      await host.stop()
    },
  }
  const count = (): number => host.getConnections().length
  return new Network(
    local,
    peers,
    rpc,
    trust,
    scores,
    clocks,
    discovery,
    table,
    outdated,
    rosterSync,
    nat,
    lifecycle,
    count,
  )
}
