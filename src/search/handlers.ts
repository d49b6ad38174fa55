import type { CommandHandlers } from '../model/command.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { unlessAborted } from '../model/waiting.ts'
import { rebuildIndex, searchCollections } from './commands.ts'
import type { Indexer } from './index/indexer.ts'
import { parseQuery } from './query.ts'
import type { Search } from './search.ts'
import type { Searchable, SearchSource } from './source.ts'

/** These change no collection, so they wait for no index. */
const ONLY_READING = /^collection-(?:list|export|forget)/

export function handleSearchCommands(
  commands: CommandHandlers,
  source: SearchSource,
  search: Search,
  indexer: Indexer,
): void {
  commands.handle(searchCollections, async ({ query, ...options }, { signal, report }) => {
    // A query that will be refused need not wait.
    parseQuery(query)
    await Promise.all([unlessAborted(indexer.catchUp(report), signal), source.catalogue(signal)])
    return search.search(query, options, signal)
  })
  commands.handle(rebuildIndex, async ({ collection }, { signal, report }) => {
    const only = collection === undefined ? undefined : source.get(collection)
    await indexWhole(indexer, only ? [only] : source.held(), indexer.rebuild(only?.id, report), signal)
    return { pages: (only ? [only] : source.held()).reduce((sum, { root }) => sum + root.pages, 0) }
  })
}

/** A command that is added through these returns only when the index has followed what it did. */
export function waitingForIndex(
  commands: CommandHandlers,
  source: SearchSource,
  indexer: Indexer,
): CommandHandlers {
  return {
    handle(command, handler) {
      if (ONLY_READING.test(command.name)) return commands.handle(command, handler)
      commands.handle(command, async (input, context) => {
        const before = new Set(source.held())
        const output = await handler(input, context)
        const report = (progress: unknown): void => {
          const { data } = command.progress?.safeParse(progress) ?? {}
          if (data) context.report(data)
        }
        const changed = source.held().filter((collection) => !before.has(collection))
        await indexWhole(indexer, changed, indexer.retry(report), context.signal)
        return output
      })
    },
  }
}

async function indexWhole(
  indexer: Indexer,
  collections: Searchable[],
  indexing: Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  await unlessAborted(indexing, signal)
  for (const { id, root } of collections) {
    const error = indexer.failureOf(id)
    if (error === undefined) continue
    const code = error instanceof W2mError ? error.code : 'internal'
    throw new W2mError(
      code,
      `collection "${root.name}" can be read, but not searched whole: ${messageOf(error)}`,
    )
  }
}
