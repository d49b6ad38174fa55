import { W2mError } from '../model/errors.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import { originRequest } from '../replication/messages.ts'

/** Keeps this node's profile true to its uplink, and answers what peers say and ask about it. */
export function serveUplink({ network, origins }: { network: Network; origins: Origins }): void {
  const { uplink } = origins
  uplink.onChange(() => network.setProfile({ uplink: uplink.isUp }))
  const originOf = (payload: unknown, peer: string): string => {
    if (!network.trusts(peer)) throw new W2mError('declined', 'this peer does not believe the asker')
    return new URL(parseMessage(originRequest, payload).origin).origin
  }
  network.handle('reach', async (payload, { peer }) => origins.reaches(originOf(payload, peer)))
  network.handle('reached', async (payload, { peer }) => {
    uplink.noteAnswerToPeer(originOf(payload, peer))
    return null
  })
}
