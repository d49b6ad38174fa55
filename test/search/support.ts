import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { searchCollections } from '../../src/search/commands.ts'
import { urlOf } from '../collections/support.ts'

/**
 * Publishes `pages` on a node. By path, each is a paragraph's text, or `{ title, language, blocks }`, where a block
 * is HTML or `{ role, body }`.
 */
export async function publishPages({ collections, store }, name, pages, language = 'en') {
  const draft = collections.draft(name)
  try {
    store.db.transaction(() => {
      for (const [path, given] of Object.entries(pages)) {
        const { blocks, ...facts } = typeof given === 'string' ? { blocks: [`<p>${given}</p>`] } : given
        const url = urlOf(path)
        const head = { url, engine: '1', kind: 'page', title: '', language, direction: 'ltr', ...facts }
        const pieces = blocks.map((block) => ({
          role: 'main',
          label: '',
          ...(block.body ? block : { body: block }),
        }))
        draft.keep({ kind: 'page', url, savedAt: Date.now() }, buildSnapshot(head, pieces))
      }
    })
    const start = urlOf(Object.keys(pages)[0])
    return (await draft.publish({ title: `The ${name}`, start }, { packs: false })).collection
  } finally {
    draft.close()
  }
}

export function search(node, query, options = {}) {
  return node.commands.run(searchCollections, { query, ...options })
}

export async function pathsFor(node, query, options = {}) {
  return (await search(node, query, options)).results.map(({ url }) => new URL(url).pathname)
}

export function markedIn({ snippet, marks }) {
  return marks.map(([start, end]) => snippet.slice(start, end))
}
