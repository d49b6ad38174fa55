import { parseAddress } from '../../model/address.ts'
import { secrecyOf } from '../../model/sharing.ts'
import { parseFormPath } from './links.ts'

/** The routes whose `url` is a page's address. */
const ADDRESS_ROUTES = ['/read', '/image', '/file', '/api/page']

/** A request's path and query as the log may have them: cut back to the route where they may hold a secret. */
export function loggedTarget(target: string): string {
  const [path = '', search = ''] = target.split(/\?(.*)/s)
  const parameters = new URLSearchParams(search)
  if (path.startsWith('/form/')) {
    return isOrdinary(() => parseFormPath(path, search).url as string) ? target : '/form/[secret]'
  }
  const typed = parameters.get('url')
  if (ADDRESS_ROUTES.includes(path) && typed !== null) {
    // An address that was pasted unescaped has its own parameters among the portal's.
    for (const name of ['url', 'blockid', 'copy', 'in']) parameters.delete(name)
    const isPlain =
      isOrdinary(() => parseAddress(typed).url) &&
      isOrdinary(() => `http://node/?${parameters}&${parseAddress(typed).fragment}`)
    return isPlain ? target : `${path}?[secret]`
  }
  // A block ID may be logged: it names a shared page, or one that this node forgets within ten minutes.
  const withoutIds = target.replace(/(\/api\/\w+\/|\bblockid=)[a-z2-7]{32}\b/, '$1')
  return isOrdinary(() => `http://node/${withoutIds}`) ? target : '/[secret]'
}

/** Text that is no address counts as secret, since it may be a password that was pasted by mistake. */
function isOrdinary(address: () => string): boolean {
  try {
    return secrecyOf(address()) === 'ordinary'
  } catch {
    return false
  }
}
