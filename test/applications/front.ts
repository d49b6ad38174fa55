import { spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startNginx } from './servers.ts'

const DOMAIN = 'm.harbour.test'

/** Puts two nodes with a two-line site file before an application. The second is behind nginx, with TLS. */
export async function startFront(origin: string) {
  const sites = tempFolder({ 'site.yaml': `origin: ${origin}\ndomains: [${DOMAIN}]\n` })
  const first = await spawnNode(['--sites', sites])
  const second = await spawnNode([
    '--sites',
    sites,
    '--bootstrap',
    first.address,
    '--trusted-proxy',
    '127.0.0.1',
  ])
  const nginx = await startNginx(second.url, DOMAIN)
  return {
    plain: `http://${DOMAIN}:${new URL(first.url).port}`,
    secure: `https://${DOMAIN}:${nginx.port}`,
    stop: () => Promise.all([nginx.stop(), first.stop(), second.stop()]),
  }
}
