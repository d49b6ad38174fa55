import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliCompressSync, constants } from 'node:zlib'
import { expect, test } from 'vitest'
import { signRoot } from '../../../src/collections/signed-root.ts'
import { encodeFile } from '../../../src/collections/w2m-file/format.ts'
import { seededRandom } from '../../../src/model/random.ts'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { tempFolder } from '../../support/folder.ts'
import { library, manual, network, prose, until, versionOn, watch } from '../peers/support.ts'
import { publish, textAt } from '../support.ts'

const pathOf = (name = 'manual.w2m') => join(tempFolder(), name)

/** Two nodes that never meet. */
async function apart(settings = {}) {
  const net = await network(1)
  return [net.nodes[0], await net.add({ bootstrap: [], ...settings })]
}

async function exported(node, options = {}) {
  return (await library(node).export('manual', pathOf(), options)).file
}

function saved(bytes, name = undefined) {
  const path = pathOf(name)
  writeFileSync(path, bytes)
  return path
}

async function all(items) {
  const list = []
  for await (const item of items) list.push(item)
  return list
}

const made = async (root, bodies) => saved(Buffer.concat(await all(encodeFile({ root }, bodies))))
const stateOf = (node) => [versionOn(node), node.store.pins.holders(), node.store.bodies.totals()]

test('a file carries a collection under its publisher, whatever the file is called, and travels on', async () => {
  const [publisher, box] = await apart()
  const pages = { ...manual(150), '/empty': '' }
  const { root } = await publish(publisher, 'manual', pages)
  const bytes = readFileSync(await exported(publisher))
  expect(bytes.length).toBeLessThan(root.bytes + 25 * root.bodies + 1000)
  const file = saved(bytes, 'Manual (1).W2M.download')
  expect(await library(box).import(file)).toMatchObject({
    isNew: true,
    collection: { name: 'manual', publisher: publisher.peerId, version: root.version, held: true },
  })
  for (const [path, blocks] of Object.entries(pages))
    expect(await textAt(box.collections.get('manual'), path)).toBe([blocks].flat().join(''))
  expect((await library(box).import(file)).isNew).toBe(false)
  expect(readFileSync(await exported(box)).equals(bytes)).toBe(true)
})

test("under another name a file becomes the node's own collection, which only force replaces", async () => {
  const [publisher, box] = await apart()
  const { root } = await publish(publisher, 'manual', { '/': ['<p>First</p>'], '/a': ['<p>Same</p>'] })
  const first = await exported(publisher)
  await publish(publisher, 'manual', { '/': ['<p>Second</p>'], '/a': ['<p>Same</p>'] })
  const [second, update] = [await exported(publisher), await exported(publisher, { since: root.version })]

  await library(box).import(first, { name: 'copy' })
  expect(await library(box).list()).toMatchObject([{ name: 'copy', publisher: box.peerId, pages: 2 }])
  expect(box.store.pins.holders()).toHaveLength(1)
  await expect(library(box).import(second, { name: 'copy' })).rejects.toThrow('add --force')
  await expect(library(box).import(update, { name: 'copy' })).rejects.toThrow('only updates "manual"')
  expect(await textAt(box.collections.get('copy'), '/')).toBe('<p>First</p>')
  await library(box).import(second, { name: 'copy', force: true })
  expect(await textAt(box.collections.get('copy'), '/')).toBe('<p>Second</p>')
})

test('--since writes what changed, which needs its base, and an old file is not taken over it', async () => {
  const [publisher, box] = await apart()
  const pages = manual(150)
  const versions = []
  for (const path of ['/1', '/2', '/3']) {
    pages[path] = [prose(`new ${path}`, 2000)]
    versions.push({ ...(await publish(publisher, 'manual', pages)).root, file: await exported(publisher) })
  }
  const [first, second, third] = versions
  const sinceFirst = await library(publisher).export('manual', pathOf(), { since: first.version.slice(0, 8) })
  expect(sinceFirst).toMatchObject({ pages: 2, since: first.version, version: third.version })
  expect(sinceFirst.bytes).toBeLessThan(12_000)
  const sinceSecond = await exported(publisher, { since: second.version })

  await expect(library(box).import(sinceFirst.file)).rejects.toThrow(
    `since version ${first.version}, and this node does not hold it`,
  )
  await library(box).import(first.file)
  await expect(library(box).import(sinceSecond)).rejects.toThrow(
    `export it again with --since ${first.version}`,
  )
  await library(box).import(sinceFirst.file)
  expect(await textAt(box.collections.get('manual'), '/3')).toBe(pages['/3'][0])
  await expect(library(box).import(second.file)).rejects.toThrow('is older than')
  expect(versionOn(box)).toBe(third.version)

  const file = pathOf()
  await expect(library(publisher).export('manual', file, { since: 'yesterday' })).rejects.toThrow(
    second.version,
  )
  expect(existsSync(file)).toBe(false)
})

test('no cut and no changed byte gets in, or changes what is held', async () => {
  const [publisher, box] = await apart()
  await publish(publisher, 'manual', { '/': 'old' })
  await library(box).import(await exported(publisher))
  await publish(publisher, 'manual', manual(3, 1, 300))
  const bytes = readFileSync(await exported(publisher))
  const before = stateOf(box)
  const random = seededRandom(1)
  const file = pathOf()
  const refused = (content, cause) => {
    writeFileSync(file, content)
    return expect(library(box).import(file)).rejects.toMatchObject({
      code: 'bad-file',
      message: expect.stringMatching(cause),
    })
  }
  for (let round = 0; round < 150; round++) {
    const at = 4 + Math.floor(random() * (bytes.length - 4))
    if (round % 5 === 0) await refused(bytes.subarray(0, at), /is cut short/)
    const changed = Buffer.from(bytes)
    changed[at] ^= 1 << Math.floor(random() * 8)
    await refused(changed, /damaged|is cut short|explode/)
  }
  await refused(Buffer.from(bytes.toString('latin1')), /took it for text/)
  await refused(Buffer.concat([bytes.subarray(0, 9), Buffer.of(2), bytes.subarray(10)]), /needs a newer w2m/)
  expect(stateOf(box)).toEqual(before)
})

test('a file with a good checksum still has to prove itself', async () => {
  const [publisher, box] = await apart()
  const { root, holder } = await publish(publisher, 'manual', manual(3))
  const bodies = await all(publisher.store.pins.bodiesOf(holder))
  const before = stateOf(box)
  const refused = async (root, bodies, cause) =>
    expect(library(box).import(await made(root, bodies))).rejects.toThrow(cause)
  const text = root.signed.text.replace('The manual', 'Our manual')
  await refused({ signed: { ...root.signed, text } }, bodies, "does not match its publisher's signature")
  await refused(root, bodies.slice(0, -1), 'is not whole')
  await refused(root, [...bodies, bodies[0]], 'more bodies than')
  await refused(
    root,
    [{ ...bodies[0], encoding: 'identity', bytes: Buffer.from('x') }],
    'does not match its digest',
  )

  const zeros = (size) => {
    const plain = Buffer.alloc(size)
    const bytes = brotliCompressSync(plain, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } })
    return { digest: digestOf(plain), encoding: 'br', bytes }
  }
  const { signed: _, ...claim } = root
  const roomy = signRoot(publisher.identity, { ...claim, bodies: 100_000 })
  await refused(roomy, [zeros(20_000_000)], 'is made to explode: body')
  await refused(roomy, Array(100_000).fill(zeros(1_400_000)), 'is made to explode: its first')
  expect(stateOf(box)).toEqual(before)
})

test('one that does not fit is refused with the size that it needs', async () => {
  const [publisher, box] = await apart({ maxStoreBytes: '2MB' })
  await publish(publisher, 'manual', manual(40, 3, 50_000))
  await expect(library(box).import(await exported(publisher))).rejects.toThrow(/a store of at least \d/)
  expect(box.store.pins.holders()).toEqual([])
})

test('a file overtakes a slow link, and the link then brings only what is newer', async () => {
  const net = await network(2)
  const [publisher, box] = net.nodes
  await publish(publisher, 'manual', { '/': 'small' })
  await library(box).follow('manual')
  let isSlow = true
  const requests = watch(publisher, (reply) => (isSlow ? new Promise(() => {}) : reply))
  const pages = manual(100)
  await publish(publisher, 'manual', pages)
  await until(() => requests.length > 0)
  expect((await library(box).import(await exported(publisher))).isNew).toBe(true)
  isSlow = false
  const { root } = await publish(publisher, 'manual', { ...pages, '/new': 'page' })
  await until(() => versionOn(box) === root.version)
  expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(10_000)
})
