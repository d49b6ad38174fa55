import type { Server, Socket } from 'node:net'
import type { Visitors } from './visit.ts'

/** Keeps one machine from holding all connections. Loopback and trusted proxies are exempt: they carry many clients. */
export function limitConnections(server: Server, visitors: Visitors, maxPerClient: number): void {
  const counts = new Map<string, number>()
  server.on('connection', (socket: Socket) => {
    const { key, isLoopback, isProxy } = visitors.connected(socket)
    if (isLoopback || isProxy) return
    const count = counts.get(key) ?? 0
    if (count >= maxPerClient) return void socket.destroy()
    counts.set(key, count + 1)
    socket.once('close', () => {
      const left = (counts.get(key) ?? 1) - 1
      if (left === 0) counts.delete(key)
      else counts.set(key, left)
    })
  })
}
