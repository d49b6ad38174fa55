import { W2mError } from '../model/errors.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import { reachedOp, reachOp } from '../replication/messages.ts'

/** Tells peers whether this node's uplink is up, and answers `reach` and `reached`. */
export function serveUplink({ localPeer, trust, rpc }: Network, origins: Origins): void {
  const { uplink } = origins
  uplink.onChange(() => localPeer.update({ uplink: uplink.isUp }))
  const originOf = (url: string, peer: string): string => {
    if (!trust.believes(peer)) throw new W2mError('declined', 'this peer does not believe the asker')
    return new URL(url).origin
  }
  rpc.handle(reachOp, ({ origin }, { peer }) => origins.reaches(originOf(origin, peer)))
  rpc.handle(reachedOp, ({ origin }, { peer }) => {
    uplink.noteAnswerToPeer(originOf(origin, peer))
    return null
  })
}
