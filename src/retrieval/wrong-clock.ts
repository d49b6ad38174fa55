import { W2mError } from '../model/errors.ts'
import type { ClockComparison } from '../p2p/peers/peer-clocks.ts'

/**
 * Gives `wrong-clock` for a certificate whose dates may be refused only because of this node's clock, and any
 * other error as it is. The site is not to blame then, so an address typed without a scheme stays on HTTPS.
 */
export function blameClock(error: unknown, { disagrees }: ClockComparison): unknown {
  if (!(error instanceof W2mError)) return error
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code
  // Sites often let a certificate expire, but hardly ever use one before its time.
  const isSuspect = code === 'CERT_NOT_YET_VALID' || (code === 'CERT_HAS_EXPIRED' && disagrees)
  return isSuspect ? new W2mError('wrong-clock', error.message, { cause: error }) : error
}
