import { once } from 'node:events'
import { type IncomingMessage, request, STATUS_CODES } from 'node:http'
import type { Socket } from 'node:net'
import { buildConnector, type Dispatcher } from 'undici'
import type { UpstreamProxy } from './settings.ts'

/** The origin never heard of the request. `EPROXYREFUSED` is the proxy's choice, and says nothing of the uplink. */
function proxyError({ variable }: UpstreamProxy, what: string, code = 'EPROXY'): Error {
  // Readers see this, so it leaves out the proxy's address.
  return Object.assign(new Error(`the proxy in ${variable} ${what}`), { code })
}

function statusError(proxy: UpstreamProxy, status: number, mend = ''): Error {
  if (status === 407)
    return proxyError(proxy, 'wants a valid user and password: http://USER:PASSWORD@HOST:PORT')
  const said = `answered ${status} ${STATUS_CODES[status] ?? ''}`.trim()
  return status < 500 ? proxyError(proxy, said + mend, 'EPROXYREFUSED') : proxyError(proxy, said)
}

/** Opens sockets to a proxy. Its address is the owner's choice, so the guard does not apply. */
export function proxyDialer(proxy: UpstreamProxy, timeout: number): () => Promise<Socket> {
  const connect = buildConnector({ timeout })
  const { protocol, host, hostname, port } = proxy.url
  const target = { protocol, host, hostname: hostname.replace(/^\[|\]$/g, ''), port }
  return () =>
    new Promise((resolve, reject) =>
      connect(target, (error, socket) => {
        if (error === null) return resolve(socket)
        reject(proxyError(proxy, `could not be reached (${(error as NodeJS.ErrnoException).code})`))
      }),
    )
}

/** Has the proxy join `socket` to `authority`, which is `host:port`. `mend` is added to a refusal. */
export async function openTunnel(
  proxy: UpstreamProxy,
  socket: Socket,
  authority: string,
  { timeout, mend }: { timeout: number; mend: string },
): Promise<Socket> {
  const headers = { host: authority, ...proxy.headers }
  const asking = request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
  const timer = setTimeout(() => asking.destroy(new Error('no answer')), timeout)
  try {
    const [{ statusCode = 0 }] = (await once(asking.end(), 'connect').catch(() => {
      throw proxyError(proxy, 'made no connection to it')
    })) as [IncomingMessage]
    if (statusCode < 200 || statusCode > 299) throw statusError(proxy, statusCode, mend)
    return socket
  } catch (error) {
    socket.destroy()
    throw error
  } finally {
    clearTimeout(timer)
  }
}

/** Throws where the answer to a forwarded request is the proxy's own, so that it is not taken for the page. */
export function checkForwarded(
  proxy: UpstreamProxy,
  { statusCode, headers, body }: Dispatcher.ResponseData,
): void {
  const isOwn = headers['x-squid-error'] !== undefined || /\berror=/.test(String(headers['proxy-status']))
  if (statusCode !== 407 && !(statusCode >= 400 && isOwn)) return
  body.on('error', () => {}).destroy()
  throw statusError(proxy, statusCode)
}
