import { setImmediate } from 'node:timers/promises'
import { SALVAGED_HOLDER } from '../storage/mend.ts'
import type { Pins } from '../storage/pins/pins.ts'
import type { Collections } from './collections.ts'

/**
 * A salvage of the store may leave pins without their holder. This gives each collection its own again, and
 * frees the rest. If a listing cannot be read it throws, and they all stay, since a refresh can use them.
 */
export async function reclaimSalvagedPins(collections: Collections, pins: Pins): Promise<void> {
  const salvaged = pins.holders().filter((holder) => holder.startsWith(SALVAGED_HOLDER))
  if (salvaged.length === 0) return
  for (const collection of collections.held()) {
    pins.pin(collection.holder, collection.root.version)
    for await (const entry of collection.entries()) {
      await setImmediate()
      if (!collections.isCurrent(collection)) break
      if (entry.kind !== 'redirect') pins.pin(collection.holder, entry.snapshot)
    }
  }
  for (const holder of salvaged) pins.drop(holder)
}
