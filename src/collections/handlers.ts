import { parseAddress } from '../model/address.ts'
import { KEPT_KINDS } from '../model/collection/entry.ts'
import type { CommandHandlers } from '../model/command.ts'
import { LaterStore } from '../storage/later/later-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Store } from '../storage/store.ts'
import type { Collections } from './collections.ts'
import { forgetPage, listCollections, removeCollection } from './commands.ts'

export function handleCollectionCommands(
  commands: CommandHandlers,
  collections: Collections,
  store: Store,
  memory: MemoryCache,
): void {
  commands.handle(listCollections, (_, { signal }) => collections.summaries(signal))

  commands.handle(removeCollection, ({ name }) => collections.remove(name))

  commands.handle(forgetPage, async (input) => {
    // An address that is typed without its scheme may have been read under either.
    const { url, fallback } = parseAddress(input.url)
    const dropped = (fallback ? [url, fallback] : [url]).flatMap((address) => {
      const kept = new LaterStore(store).removeWhere((each) => each === address)
      const snapshots = [...kept, ...store.forget(address).snapshots]
      return [...snapshots, ...memory.forgetAddress(address, snapshots)]
    })
    await store.pins.settled()
    await store.shrink()
    const listing: string[] = []
    for (const collection of collections.held())
      if (await collection.lookUp(url, KEPT_KINDS)) listing.push(collections.refOf(collection.root))
    return { url, copies: new Set(dropped).size, collections: listing }
  })
}
