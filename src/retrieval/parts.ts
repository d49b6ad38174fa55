import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import type { Origins } from '../origin/origins.ts'
import type { Network } from '../p2p/network.ts'
import type { Store } from '../storage/store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Workers } from '../workers/workers.ts'
import type { Pages } from './pages.ts'

/** What each face of a node works with. */
export interface Parts {
  pages: Pages
  network: Network
  store: Store
  origins: Origins
  workers: Workers
  meter: Meter
  log: Logger
  clock: Clock
}
