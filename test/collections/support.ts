import { randomBytes } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { Collections } from '../../src/collections/collections.ts'
import { Packer } from '../../src/ingest/packer.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { Identity } from '../../src/p2p/membership/identity.ts'
import { Workers } from '../../src/workers/workers.ts'
import { openStore } from '../storage/support.ts'

export const urlOf = (path) => new URL(path, 'http://a.example/').href

/** A page of these blocks of HTML. */
export function snapshotOf(url, blocks, title = '') {
  const head = { url, engine: '1', kind: 'page', title, language: 'en', direction: 'ltr' }
  return buildSnapshot(
    head,
    [blocks].flat().map((body) => ({ role: 'main', label: '', body })),
  )
}

/** A node's collections on a real store, without the rest of the node. Pass `path` and `identity` to restart one. */
export function openShelf({ identity = new Identity(randomBytes(32)), clock = Date, ...options } = {}) {
  const { store, path, log } = openStore(options)
  const workers = new Workers(1)
  const packer = new Packer(store, workers, log)
  onTestFinished(() => {
    packer.stop()
    return workers.stop()
  })
  return { collections: new Collections(store, packer, identity, clock, log), store, path, identity }
}

export function keepPage(draft, path, blocks, saved = {}) {
  const url = urlOf(path)
  draft.keep({ kind: 'page', url, savedAt: Date.now(), ...saved }, snapshotOf(url, blocks, path))
}

/** Publishes `pages`, which is HTML by path, with the first as its start. `more` may add to the draft. */
export async function publish({ collections, store }, name, pages, more = (_draft) => {}) {
  const draft = collections.draft(name)
  try {
    store.db.transaction(() => {
      for (const [path, blocks] of Object.entries(pages)) keepPage(draft, path, blocks)
    })
    await more(draft)
    const start = urlOf(Object.keys(pages)[0])
    return (await draft.publish({ title: `The ${name}`, start }, { packs: false })).collection
  } finally {
    draft.close()
  }
}

/** Installs on `to` what `from` holds, as a follower would. Gives the packed bytes that crossed. */
export async function copy(from, to, { root }) {
  const incoming = to.collections.receive(root.signed)
  let bytes = 0
  const fetch = async (lacks) => {
    const bodies = lacks.flatMap(({ digest }) => from.store.bodies.packed(digest) ?? [])
    for (const body of bodies) bytes += body.bytes.length
    incoming.stage(bodies)
  }
  await incoming.install({ fetch }).finally(() => incoming.close())
  return bytes
}

export async function textAt(collection, path) {
  const match = await collection.lookUp(urlOf(path), ['page'])
  if (match === undefined) return undefined
  const contents = await collection.contents(match.entry.snapshot)
  const ids = contents.leaves.map(({ id }) => id)
  return Buffer.concat(await collection.blocks(contents, ids)).toString()
}
