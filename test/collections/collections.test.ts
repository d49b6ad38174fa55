import { expect, test } from 'vitest'
import { reclaimSalvagedPins } from '../../src/collections/salvaged-pins.ts'
import { signRoot } from '../../src/collections/signed-root.ts'
import { KEPT_VERSIONS } from '../../src/collections/versions.ts'
import { nameFrom, parseCollectionName } from '../../src/model/collection/name.ts'
import { expectConsistent, headOf, listOf, noise } from '../storage/support.ts'
import { copy, keepPage, openShelf, publish, textAt, urlOf } from './support.ts'

const QUICK = { packs: false }
const about = { title: 'Manual', start: urlOf('a') }

test('a draft outlives a restart, and no reader sees it until it is published', async () => {
  const first = openShelf()
  await publish(first, 'manual', { a: 'old a', b: 'old b', c: 'old c' })
  keepPage(first.collections.draft('manual'), 'a', 'new a')
  expect(() => first.collections.draft('manual')).toThrow(/being updated already/)
  await first.store.close()

  const { collections, store } = openShelf(first)
  const changes = []
  collections.onChange((change) => changes.push(change))
  const old = collections.get('manual')
  const draft = collections.draft('manual')
  expect(draft.isResumed).toBe(true)
  draft.carry(await draft.previous(urlOf('b'), 'page'))
  keepPage(draft, 'd', 'replaced in the draft')
  keepPage(draft, 'd', 'new d')
  expect(await textAt(collections.get('manual'), 'a')).toBe('old a')
  expect(await draft.compare()).toEqual({ added: 1, changed: 1, removed: 1, unchanged: 1 })

  const { collection } = await draft.publish(about)
  const texts = await Promise.all([...'abcd'].map((path) => textAt(collections.get('manual'), path)))
  expect(texts).toEqual(['new a', 'old b', undefined, 'new d'])
  expect(changes).toMatchObject([{ name: 'manual', before: old.root, after: { pages: 3 } }])
  // Three pages and the listing.
  expect([...store.pins.snapshotsOf(collection.holder)]).toHaveLength(4)
  const since = await listOf(collection.changesSince(collections.earlier(old.id, old.root.version)))
  expect(since.map(({ before, after }) => (after ?? before).url).sort()).toEqual([...'acd'].map(urlOf))
  expectConsistent(store)
})

test('a discarded draft, or one that cannot be published, changes nothing', async () => {
  const shelf = openShelf()
  const { root } = await publish(shelf, 'manual', { a: 'old' })
  const { pinnedBytes } = shelf.store.stats()
  const draft = shelf.collections.draft('manual')
  await expect(draft.publish(about)).rejects.toThrow(/nothing was kept/)
  keepPage(draft, 'b', noise('b', 5000))
  await expect(draft.publish(about, QUICK)).rejects.toThrow(/cannot start at/)
  await draft.discard()
  expect(shelf.collections.get('manual').root).toEqual(root)
  expect(shelf.store.stats().pinnedBytes).toBe(pinnedBytes)
  expect(shelf.collections.draft('manual').isResumed).toBe(false)
})

test('the same pages, saved anew with other validators, make no new version', async () => {
  const shelf = openShelf()
  const { root } = await publish(shelf, 'manual', { a: 'text' })
  const draft = shelf.collections.draft('manual')
  keepPage(draft, 'a', 'text', { savedAt: Date.now() + 5000, sourceBytes: 7, validators: { etag: '"2"' } })
  const result = await draft.publish({ ...about, title: root.title })
  expect(result).toMatchObject({ isNew: false, collection: { root } })
  const previous = await shelf.collections.draft('manual').previous(urlOf('a'), 'page')
  expect(previous.validators.etag).toBe('"2"')
})

test('addresses that name one page find it, an exact one wins, and redirects end', async () => {
  const pages = { 'guide/': 'guide', "it's%20%C3%A9": 'escapes', 'two/': 'slash', 'two/index.html': 'index' }
  const collection = await publish(openShelf(), 'manual', pages, (draft) => {
    draft.redirect(urlOf('old'), urlOf('older'), 'part')
    draft.redirect(urlOf('older'), urlOf('guide'))
    draft.redirect(urlOf('guide'), urlOf('guide/index.htm'))
    draft.redirect(urlOf('ping'), urlOf('pong'))
    draft.redirect(urlOf('pong'), urlOf('ping'))
  })
  for (const path of ['guide', 'guide/index.html', 'https://a.example/guide/', 'old'])
    expect(await textAt(collection, path)).toBe('guide')
  expect(await collection.lookUp(urlOf('old'), ['page'])).toMatchObject({ fragment: 'part' })
  expect(await textAt(collection, 'it%27s%20%c3%a9')).toBe('escapes')
  expect([await textAt(collection, 'two/'), await textAt(collection, 'two/index.html')]).toEqual([
    'slash',
    'index',
  ])
  for (const path of ['ping', 'guide/?q', 'guide%2F', 'Guide/', 'http://b.example/guide/'])
    expect(await textAt(collection, path)).toBeUndefined()
})

test('a follower gets pages and files whole, and goes on where a cut link stopped', async () => {
  const [publisher, follower] = [openShelf(), openShelf()]
  const bytes = noise('file', 3_000_000)
  const published = await publish(publisher, 'manual', { a: 'text' }, (draft) =>
    draft.keepFile({ url: urlOf('f.zip'), savedAt: 1 }, headOf('f.zip'), [bytes]),
  )
  const incoming = follower.collections.receive(published.root.signed)
  const all = await listOf(publisher.store.pins.bodiesOf(published.holder))
  expect(published.root).toMatchObject({ bodies: all.length, pages: 1, files: 1 })
  incoming.stage(all.slice(0, -10))
  await expect(incoming.install()).rejects.toThrow(/not whole/)
  incoming.close()
  expect(follower.collections.held()).toEqual([])

  expect(await copy(publisher, follower, published)).toBeLessThan(700_000)
  const held = follower.collections.get('manual')
  const { entry } = await held.lookUp(urlOf('f.zip'), ['page', 'file'])
  const part = Buffer.concat(await listOf(held.file(entry.snapshot, { start: 60_000, end: 2_500_000 })))
  expect(part.equals(bytes.subarray(60_000, 2_500_001))).toBe(true)
  expectConsistent(follower.store)
})

test('an old version is refused whatever the clock said, and after a removal and a restart', async () => {
  let now = Date.now() + 365 * 24 * 3600_000
  const [publisher, follower] = [openShelf({ clock: { now: () => now } }), openShelf()]
  const old = await publish(publisher, 'manual', { a: 'old' })
  await copy(publisher, follower, old)
  now = 1000
  await publisher.collections.remove('manual')
  const next = await publish(publisher, 'manual', { a: 'new' })
  await copy(publisher, follower, next)
  expect(() => follower.collections.receive(old.root.signed)).toThrow(/is older than/)

  await follower.collections.remove('manual')
  expect(follower.store.stats().pinnedBytes).toBe(0)
  await follower.store.close()
  const restarted = openShelf(follower)
  expect(() => restarted.collections.receive(old.root.signed)).toThrow(/is older than/)
  await copy(publisher, restarted, next)
  expect(await textAt(restarted.collections.get('manual'), 'a')).toBe('new')
})

test('only the publisher makes a version; another key with the same name makes another collection', async () => {
  const [one, two, follower] = [openShelf(), openShelf(), openShelf()]
  const [first, second] = [
    await publish(one, 'manual', { a: 'one' }),
    await publish(two, 'manual', { a: 'two' }),
  ]
  const { signed } = second.root
  const renamed = { ...signed, text: signed.text.replace(two.identity.peerId, one.identity.peerId) }
  expect(() => follower.collections.receive(renamed)).toThrow(/does not match its publisher's signature/)

  await copy(one, follower, first)
  await copy(two, follower, second)
  const { collections } = follower
  expect(await textAt(collections.get('manual'), 'a')).toBe('one')
  expect(await textAt(collections.get(collections.refOf(second.root)), 'a')).toBe('two')
  await expect(collections.remove('manual')).rejects.toThrow(/2 publishers use the name/)
  await collections.remove(first.id)
  expect(collections.refOf(second.root)).toBe('manual')
  expect(() => collections.get('manuel')).toThrow(/did you mean "manual"/)
})

test('a root whose counts are not those of its listing is not installed', async () => {
  const [publisher, follower] = [openShelf(), openShelf()]
  const { signed: _, ...claim } = (await publish(publisher, 'manual', { a: 'text' })).root
  const root = signRoot(publisher.identity, { ...claim, pages: 9 })
  await expect(copy(publisher, follower, { root })).rejects.toThrow(/what its root counts/)
})

test('removing an unfinished collection stops its job, and frees all', async () => {
  const { collections, store } = openShelf()
  const draft = collections.draft('manual')
  keepPage(draft, 'a', 'text')
  await collections.remove('manual')
  expect(() => keepPage(draft, 'b', 'text')).toThrow(/was removed/)
  expect(store.pins.holders()).toEqual([])
  expect(collections.draft('manual').counts().pages).toBe(0)
})

test('the listings of earlier versions are kept, within a bound', async () => {
  const shelf = openShelf()
  for (let count = 0; count < KEPT_VERSIONS + 3; count++)
    await publish(shelf, 'manual', { a: `${count % 2}` })
  const { id } = shelf.collections.get('manual')
  const versions = shelf.collections.history(id).map(({ version }) => version)
  expect(versions).toHaveLength(KEPT_VERSIONS)
  expect([...shelf.store.pins.snapshotsOf(`history:${id}`)]).toEqual(versions.sort())
})

test('pins that a salvage left without their holder go back to their collection', async () => {
  const shelf = openShelf()
  const { holder } = await publish(shelf, 'manual', { a: 'one', b: 'two' })
  const { pins } = shelf.store
  const pinned = [...pins.snapshotsOf(holder)]
  pins.move(holder, 'salvaged-1')
  await reclaimSalvagedPins(shelf.collections, pins)
  expect([pins.holders(), [...pins.snapshotsOf(holder)]]).toEqual([[holder], pinned])
})

test('a page that the disk lost is not carried over, and a follower gets it again', async () => {
  const [publisher, follower] = [openShelf(), openShelf()]
  const published = await publish(publisher, 'manual', { a: 'text' })
  await copy(publisher, follower, published)
  const damage = async ({ store, collections }) => {
    store.db.run("UPDATE packs SET bytes = x'00' WHERE bytes = ?", [Buffer.from('text')])
    await expect(textAt(collections.get('manual'), 'a')).rejects.toThrow(/a refresh will mend it/)
  }
  await damage(follower)
  await copy(publisher, follower, published)
  expect(await textAt(follower.collections.get('manual'), 'a')).toBe('text')

  await damage(publisher)
  const draft = publisher.collections.draft('manual')
  expect(await draft.previous(urlOf('a'), 'page')).toBeUndefined()
  draft.close()
  await publish(publisher, 'manual', { a: 'text' })
  expect(await textAt(publisher.collections.get('manual'), 'a')).toBe('text')
  expect([...publisher.store.pins.brokenOf(published.holder)]).toEqual([])
})

test('names are taken as people type them, and nothing else', () => {
  expect([' python-3.11 ', 'Cafe\u0301  news', '维基百科', 'हिन्दी'].map(parseCollectionName)).toEqual([
    'python-3.11',
    'Café news',
    '维基百科',
    'हिन्दी',
  ])
  for (const name of [
    '',
    '..',
    '../x',
    '-x',
    'a/b',
    '<b>',
    'a@b',
    'a:b',
    'a\u202eb',
    'a\u3164',
    'x'.repeat(65),
  ]) {
    expect(() => parseCollectionName(name)).toThrow(/cannot name a collection/)
    expect(parseCollectionName(nameFrom(name))).toBe(nameFrom(name))
  }
  expect(nameFrom('wikipedia_en (1)')).toBe('wikipedia_en-1')
})
