import { performance } from 'node:perf_hooks'
import { getHeapStatistics } from 'node:v8'

const LOOK_EVERY_MS = 5000
/** The share of the time in which an idle node's main thread works is far below this. */
const MAX_IDLE_UTILIZATION = 0.02
/** Less is not worth a full collection, which stops the node for a tenth of a second. */
const MIN_GROWTH_BYTES = 8_000_000

/**
 * Gives memory back to the system when the node falls idle. V8 shrinks its heap only as it collects, and an
 * idle node makes too little garbage to cause that.
 */
export function shrinkWhenIdle(): void {
  let smallest = 0
  let since = performance.eventLoopUtilization()
  const heapBytes = (): number => {
    const heap = getHeapStatistics()
    return heap.total_physical_size + heap.external_memory
  }
  setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(since)
    since = performance.eventLoopUtilization()
    if (utilization > MAX_IDLE_UTILIZATION || heapBytes() < smallest + MIN_GROWTH_BYTES) return
    // Only the inspector can ask for the collection that also shrinks the heap. This session opens no port.
    const session = new (await import('node:inspector/promises')).Session()
    session.connect()
    await session.post('HeapProfiler.collectGarbage')
    // Disconnecting from within the inspector's own callback would deadlock.
    setImmediate(() => session.disconnect())
    smallest = heapBytes()
  }, LOOK_EVERY_MS).unref()
}
