import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { onTestFinished } from 'vitest'

/**
 * An upstream proxy on loopback. Whatever it is asked for, it connects only to `originPort` on loopback.
 * Set `refusal` to have it answer with that status instead.
 */
export async function startProxy(originPort: number) {
  const state = { asked: [] as string[], credentials: [] as unknown[], refusal: 0 }
  const note = ({ method, url, headers }) => {
    state.asked.push(`${method} ${url}`)
    const basic = headers['proxy-authorization']?.slice('Basic '.length)
    state.credentials.push(basic && Buffer.from(basic, 'base64').toString())
  }
  const server = createServer((incoming, response) => {
    note(incoming)
    if (state.refusal)
      return void response.writeHead(state.refusal, { 'proxy-status': 'p; error=denied' }).end()
    const { pathname, search } = new URL(incoming.url)
    const { 'proxy-authorization': _, ...headers } = incoming.headers
    const target = { host: '127.0.0.1', port: originPort, path: pathname + search }
    const onward = request({ ...target, method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(onward.on('error', () => response.destroy()))
  })
  server.on('connect', (incoming, socket) => {
    note(incoming)
    socket.on('error', () => {})
    if (state.refusal) return void socket.end(`HTTP/1.1 ${state.refusal} No\r\n\r\n`)
    const onward = connect(originPort, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'))
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => void server.close().closeAllConnections()
  onTestFinished(stop)
  return Object.assign(state, { stop, host: `127.0.0.1:${(server.address() as AddressInfo).port}` })
}
