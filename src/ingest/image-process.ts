import { totalmem } from 'node:os'
import { buffer } from 'node:stream/consumers'
import { deserialize, serialize } from 'node:v8'
import { scaleImage } from '../engine/image/image.ts'
import { toPlainError } from '../model/errors.ts'
import type { ImageOutcome } from './image-tasks.ts'

// A process that scales one costly image, from standard input to standard output.

/** Enough for 100 megapixels in a format that must be decoded whole, unless that would starve a small box. */
const MAX_RESIDENT_BYTES = Math.min(1024 * 2 ** 20, totalmem() / 2)
const WATCH_INTERVAL_MS = 50

const parent = process.ppid
// libvips works on other threads, so this one is free to watch. `exit` would wait for them.
setInterval(() => {
  const isOrphan = process.ppid !== parent
  if (isOrphan || process.memoryUsage.rss() > MAX_RESIDENT_BYTES) process.kill(process.pid, 'SIGKILL')
}, WATCH_INTERVAL_MS).unref()

const outcome: ImageOutcome = await scaleImage(deserialize(await buffer(process.stdin))).then(
  (image) => ({ image }),
  (error) => ({ error: toPlainError(error) }),
)
process.stdout.write(serialize(outcome))
