import { closeSync, openSync, readFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../support/folder.ts'
import { commandOn, invite } from '../../support/members.ts'
import { publish, textAt } from '../support.ts'
import { library, manual, network, until, versionOn, watch } from './support.ts'

test("a removed member's collection stays where it is held, is not offered, and gets no new version", async () => {
  const net = await network(0)
  const folder = { data: tempFolder() }
  await commandOn(folder, 'invite', '--announce', '/ip4/127.0.0.1/tcp/1')
  const founder = await net.add(folder)
  const [eve, ada] = [
    await net.add({ join: await invite(folder, 'eve') }),
    await net.add({ join: await invite(folder, 'ada') }),
  ]
  const { root } = await publish(eve, 'manual', { '/': 'one' })
  await until(() => ada.collections.known().length === 1)
  await library(ada).follow('manual')
  await until(() => founder.catalogue.offers().length === 2)

  await commandOn(folder, 'member', 'remove', 'eve')
  await until(() => !ada.network.profile.offers)
  expect(await library(founder).list()).toEqual([])
  await publish(eve, 'manual', { '/': 'two' })
  const { file } = await library(eve).export('manual', join(tempFolder(), 'manual.w2m'))
  await expect(library(ada).import(file)).rejects.toThrow('was removed from this network')
  await expect(library(ada).refresh('manual')).rejects.toThrow('was removed from this network')
  expect(versionOn(ada)).toBe(root.version)
  expect(await textAt(ada.collections.get('manual'), '/')).toBe('one')
})

test('what a salvage of the store has lost comes again from a peer, and no more', async () => {
  const net = await network(1)
  const [publisher] = net.nodes
  const pages = manual(100)
  const { root } = await publish(publisher, 'manual', pages)
  const data = tempFolder()
  const follower = await net.add({ data })
  await library(follower).follow('manual')
  const pageBytes = follower.store.db.get('PRAGMA page_size').page_size
  const { rootpage } = follower.store.db.get("SELECT rootpage FROM sqlite_schema WHERE name = 'pins'")
  const some = follower.store.db.get(
    'SELECT bytes FROM packs WHERE length(bytes) BETWEEN 900 AND 1200 LIMIT 1 OFFSET 100',
  )
  await follower.stop()

  const path = join(data, 'store.db')
  const lost = [rootpage - 1, Math.floor(readFileSync(path).indexOf(some.bytes.subarray(0, 60)) / pageBytes)]
  const file = openSync(path, 'r+')
  for (const page of lost) writeSync(file, Buffer.alloc(pageBytes, 0xff), 0, pageBytes, page * pageBytes)
  closeSync(file)

  const requests = watch(publisher)
  const { store, collections } = await net.add({ data })
  await until(() => store.db.health().salvaged && requests.length > 0 && store.pins.holders().length === 1)
  for (const [path, blocks] of Object.entries(pages))
    expect(await textAt(collections.get('manual'), path)).toBe(blocks.join(''))
  expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(root.bytes / 5)
})
