import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Transport } from '@libp2p/interface'
import { tcp } from '@libp2p/tcp'
import type { Multiaddr } from '@multiformats/multiaddr'
import type { HostOptions } from '../../p2p/host.ts'
import { CUT_POLL_MS, DelayedConnection, type Path } from './delayed-connection.ts'

/** A node's place in the simulated network. */
export interface Place {
  half: 0 | 1
  /** Nothing reaches it or leaves it, and no one is told. */
  isFrozen: boolean
}

/** The wires between the nodes of a run: TCP on loopback, with a delay, that can be cut. */
export class Links {
  /** The two halves cannot reach each other. */
  isSplit = false
  /** By port. A node that has gone stays here, since a cut hides even that. */
  readonly #listeners = new Map<number, { place: Place; isOpen: boolean }>()
  readonly #sockets = new Set<Socket>()

  constructor(private readonly roundTripMs: number) {}

  /** For `startNode`: replaces the node's transports with these links. */
  plugIn(place: Place): (options: HostOptions) => HostOptions {
    return (options) => ({ ...options, transports: [(components) => this.#transport(place, components)] })
  }

  stop(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  #transport(place: Place, components: Parameters<ReturnType<typeof tcp>>[0]): Transport {
    const transport = tcp()(components)
    const createListener = transport.createListener.bind(transport)
    transport.createListener = (options) => {
      const listener = createListener(options)
      const entry = { place, isOpen: true }
      listener.addEventListener('listening', () => {
        for (const address of listener.getAddrs()) this.#listeners.set(portOf(address), entry)
      })
      listener.addEventListener('close', () => {
        entry.isOpen = false
      })
      return listener
    }
    transport.dial = async (remoteAddr, options) => {
      const { socket, path } = await this.#connect(place, portOf(remoteAddr), options.signal)
      const log = components.logger.forComponent('w2m:link')
      const connection = new DelayedConnection(socket, path, { remoteAddr, direction: 'outbound', log })
      return options.upgrader.upgradeOutbound(connection, options).catch((error) => {
        connection.abort(error)
        throw error
      })
    }
    return transport
  }

  async #connect(from: Place, port: number, signal: AbortSignal): Promise<{ socket: Socket; path: Path }> {
    const target = this.#listeners.get(port)
    const to = target?.place ?? from
    const isCut = (): boolean => from.isFrozen || to.isFrozen || (this.isSplit && from.half !== to.half)
    while (isCut()) await sleep(CUT_POLL_MS, undefined, { signal })
    // TCP's own handshake.
    await sleep(this.roundTripMs, undefined, { signal })
    // The port of a node that has gone may by now be another program's, so it is never dialled.
    if (!target?.isOpen) throw new Error(`connect ECONNREFUSED 127.0.0.1:${port}`)
    const socket = connect({ host: '127.0.0.1', port, noDelay: true })
    this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
    return { socket, path: { oneWayMs: this.roundTripMs / 2, isCut } }
  }
}

function portOf(address: Multiaddr): number {
  return Number(address.getComponents().find(({ name }) => name === 'tcp')?.value)
}
