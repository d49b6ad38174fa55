/**
 * What a collection costs, by the real commands on loopback. Run `npm run build` first.
 *
 *   npx tsx bench/collections.ts manual FOLDER             needs zimwriterfs and kiwix-serve
 *   npx tsx bench/collections.ts follow FOLDER
 *   npx tsx bench/collections.ts full-store FOLDER [START]
 *   npx tsx bench/collections.ts scale PAGES
 */
import { follow } from './collections/follow.ts'
import { fullStore } from './collections/full-store.ts'
import { manual } from './collections/manual.ts'
import { scale } from './collections/scale.ts'

const BENCHMARKS = { manual, follow, 'full-store': fullStore, scale }

const [name = '', ...args] = process.argv.slice(2)
if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`name one of: ${Object.keys(BENCHMARKS).join(', ')}`)
await BENCHMARKS[name](...args)
