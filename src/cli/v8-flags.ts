import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** Each was measured on real pages, with two cores. */
const V8_FLAGS = [
  // A small young heap is collected often, and helper threads would compete with busy workers: 45% more CPU.
  '--no-parallel-scavenge',
  // By itself V8 lets a heap grow to four times what is alive, and pages leave little but garbage.
  '--heap-growing-percent=50',
  // A page's tree outlives a collection or two, so V8 would take it for lasting and make it in the old heap.
  '--no-allocation-site-pretenuring',
  // Each worker compiles the engine for itself. This saves a quarter of that work, and 20 MB.
  '--max-inlined-bytecode-size-cumulative=300',
  // Optimising undici's HTTP parser takes 36 MB for a moment. Only code that runs for seconds is worth that.
  '--wasm-tiering-budget=2000000000',
]

/** Makes worker threads smaller and quicker. The flags hold for the whole process, so the library leaves them alone. */
export function setV8Flags(): void {
  for (const flag of V8_FLAGS) setFlagsFromString(flag)
}

/**
 * For a small box. The main thread's young heap stays as small as it is, where it would grow to 32 MB under load.
 * That costs some speed. Workers' young heaps cannot grow either, so they start at a size that suits the engine.
 */
export function keepYoungHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1')
  setFlagsFromString('--min-semi-space-size=8')
  collectBuffersEarly()
}

const LOOK_EVERY_MS = 100
const MAX_NEW_BUFFER_BYTES = 3_000_000

/** Downloads leave dead buffers. V8 lets 32 MB of them gather, and the C heap then keeps that much for good. */
function collectBuffersEarly(): void {
  setFlagsFromString('--expose-gc')
  const collect: (options: { type: 'minor' }) => void = runInNewContext('gc')
  let least = 0
  setInterval(() => {
    const bytes = getHeapStatistics().external_memory
    if (bytes < least + MAX_NEW_BUFFER_BYTES) least = Math.min(least, bytes)
    else {
      collect({ type: 'minor' })
      least = bytes
    }
  }, LOOK_EVERY_MS).unref()
}
