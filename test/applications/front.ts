import { spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startNginx } from './servers.ts'

const DOMAIN = 'm.harbour.test'

/** Puts two nodes with a two-line site file before an application. The second is behind nginx, with TLS. */
export async function startFront(origin: string) {
  const sites = tempFolder({ 'site.yaml': `origin: ${origin}\ndomains: [${DOMAIN}]\n` })
  const options = ['--sites', sites, '--log-level', 'warn']
  const first = await spawnNode(options)
  const second = await spawnNode([...options, '--bootstrap', first.address, '--trusted-proxy', '127.0.0.1'])
  // A visitor is not told why a page failed, so a failing test needs the nodes' own words.
  for (const { child } of [first, second]) child.stderr.pipe(process.stderr)
  const nginx = await startNginx(second.url, DOMAIN)
  return {
    plain: `http://${DOMAIN}:${new URL(first.url).port}`,
    secure: `https://${DOMAIN}:${nginx.port}`,
    stop: () => Promise.all([nginx.stop(), first.stop(), second.stop()]),
  }
}
