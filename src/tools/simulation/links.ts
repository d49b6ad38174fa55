import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Transport } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { withDialLimits } from '../../p2p/dial-limits.ts'
import { type HostOptions, tcpTransport } from '../../p2p/host.ts'
import { CUT_POLL_MS, DelayedConnection, headerBytesOf, type Path } from './delayed-connection.ts'

/** A node's place in the simulated network. */
export interface Place {
  half: 0 | 1
  /** Nothing reaches it or leaves it, and no one is told. */
  isFrozen: boolean
}

export interface LinkShape {
  roundTripMs: number
  /** Of each node's own link, each way. Its connections share it. 0 is no limit. */
  bytesPerSecond: number
}

/** The wires between the nodes of a run: TCP on loopback, with a delay and a bandwidth, that can be cut. */
export class Links {
  /** The two halves cannot reach each other. */
  isSplit = false
  /** All that was sent so far: what the nodes wrote to their sockets, and that with the headers of TCP and IP. */
  readonly traffic = { bytes: 0, wireBytes: 0 }
  /** When each node's link will have passed the packets that wait for it. */
  readonly #freeAt = { up: new WeakMap<Place, number>(), down: new WeakMap<Place, number>() }
  #isDown: (place: Place) => boolean = () => false
  /** By port. A node that has gone stays here, since a cut hides even that. */
  readonly #listeners = new Map<number, { place: Place; isOpen: boolean }>()
  readonly #sockets = new Set<Socket>()

  constructor(public shape: LinkShape) {}

  /** From now on these nodes' links are silently down and up in turn, for so many milliseconds. */
  dropOut(places: Place[], { up, down }: { up: number; down: number }): void {
    const start = performance.now()
    this.#isDown = (place) => places.includes(place) && (performance.now() - start) % (down + up) < down
  }

  /** For `startNode`: replaces the node's transports with these links. */
  plugIn(place: Place): (options: HostOptions) => HostOptions {
    return (options) => ({ ...options, transports: [(components) => this.#transport(place, components)] })
  }

  stop(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  #transport(place: Place, components: Parameters<typeof tcpTransport>[0]): Transport {
    const transport = tcpTransport(components)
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
      const { socket, ...paths } = await this.#connect(place, portOf(remoteAddr), options.signal)
      const log = components.logger.forComponent('w2m:link')
      const connection = new DelayedConnection(socket, paths, { remoteAddr, direction: 'outbound', log })
      return options.upgrader.upgradeOutbound(connection, options).catch((error) => {
        connection.abort(error)
        throw error
      })
    }
    return withDialLimits(transport)
  }

  async #connect(
    from: Place,
    port: number,
    signal: AbortSignal,
  ): Promise<{ socket: Socket; out: Path; back: Path }> {
    const target = this.#listeners.get(port)
    const to = target?.place ?? from
    const [out, back] = [this.#path(from, to), this.#path(to, from)]
    while (out.isCut()) await sleep(CUT_POLL_MS, undefined, { signal })
    // TCP's own handshake.
    for (const path of [out, back])
      await sleep(Math.max(0, path.book(0) - performance.now()), undefined, { signal })
    // The port of a node that has gone may by now be another program's, so it is never dialled.
    if (!target?.isOpen) throw new Error(`connect ECONNREFUSED 127.0.0.1:${port}`)
    const socket = connect({ host: '127.0.0.1', port, noDelay: true })
    this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
    return { socket, out, back }
  }

  #path(from: Place, to: Place): Path {
    const isOff = (place: Place): boolean => place.isFrozen || this.#isDown(place)
    return {
      isCut: () => isOff(from) || isOff(to) || (this.isSplit && from.half !== to.half),
      isLimited: () => this.shape.bytesPerSecond > 0,
      book: (bytes) => {
        const wireBytes = bytes + headerBytesOf(bytes)
        this.traffic.bytes += bytes
        this.traffic.wireBytes += wireBytes
        const passedAt = Math.max(this.#queue('up', from, wireBytes), this.#queue('down', to, wireBytes))
        return passedAt + this.shape.roundTripMs / 2
      },
    }
  }

  #queue(way: 'up' | 'down', place: Place, bytes: number): number {
    const now = performance.now()
    if (this.shape.bytesPerSecond === 0) return now
    const freeAt =
      Math.max(now, this.#freeAt[way].get(place) ?? 0) + (1000 * bytes) / this.shape.bytesPerSecond
    this.#freeAt[way].set(place, freeAt)
    return freeAt
  }
}

function portOf(address: Multiaddr): number {
  return Number(address.getComponents().find(({ name }) => name === 'tcp')?.value)
}
