import { isIPv6 } from 'node:net'
import { networkInterfaces } from 'node:os'
import { portalUrl } from '../http/portal-url.ts'
import { kindOfAddress } from '../origin/address-guard.ts'

/** Bridges of containers and virtual machines, and tunnels. No phone is on them. */
const VIRTUAL = /^(?:docker|br-|veth|virbr|lxc|lxd|cni|podman|vboxnet|vmnet|tun|utun|wg|tailscale|zt)/i

/** Where other devices can open a portal that listens on `host`, the likeliest first. */
export function phoneUrls(host: string, port: number, interfaces = networkInterfaces()): string[] {
  const isEverywhere = host === '0.0.0.0' || host === '::'
  const all = Object.entries(interfaces).flatMap(([name, list = []]) =>
    list
      .filter(({ address, internal }) => !internal && (isEverywhere || address === host))
      // A browser takes no address that needs a zone.
      .filter(
        ({ address }) => !isIPv6(address) || (host !== '0.0.0.0' && kindOfAddress(address) !== 'link-local'),
      )
      .map(({ address }) => ({
        address,
        rank: 4 * Number(VIRTUAL.test(name)) + 2 * Number(isIPv6(address)),
        isPrivate: kindOfAddress(address) === 'private',
      })),
  )
  const best = Math.min(...all.map(({ rank }) => rank))
  return all
    .filter(({ rank }) => rank === best)
    .sort((a, b) => Number(b.isPrivate) - Number(a.isPrivate))
    .map(({ address }) => `${portalUrl(address, port)}/`)
}

/** With `hasColours` it is dark on light whatever the terminal's theme, since some cameras read no other. */
export async function qrCodeOf(url: string, hasColours: boolean): Promise<string> {
  const { renderUnicodeCompact } = await import('uqr')
  const rows = renderUnicodeCompact(url, { border: 2 }).split('\n')
  return rows.map((row) => `  ${hasColours ? `\x1b[97;40m${row}\x1b[0m` : row}\n`).join('')
}
