import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { STORE_FILE } from '../../src/node/data-folder.ts'
import { runCommand } from '../support/command.ts'
import { storedBodies } from '../support/disk.ts'
import { tempFolder } from '../support/folder.ts'
import { NAMESPACE_HINT, noMountNamespaces, startNamespace } from '../support/namespaces.ts'
import { ask, blocksOf, read, statusOf, storyOf, storyOrigin, testNode } from '../support/reading.ts'

function startOn(data, options) {
  return runCommand(['--data', data, '--http', '127.0.0.1:0', '--listen', '/ip4/127.0.0.1/tcp/0'], options)
}

function digestsOf(folder) {
  return readdirSync(folder).map((name) => [name, digestOf(readFileSync(join(folder, name)))])
}

function changeStore(data, change) {
  const bytes = readFileSync(join(data, STORE_FILE))
  change(bytes)
  writeFileSync(join(data, STORE_FILE), bytes)
}

test('after kill -9 in the middle of work, a node has its identity and every page that it had given', async () => {
  const origin = await storyOrigin()
  const node = await testNode(['--client-rate', '0'])
  const given = new Map()
  const reader = async (name) => {
    for (let page = 0; ; page++) {
      const url = origin.url(`/${name}-${page}`)
      given.set(url, (await read(node, url, '/api/page')).json)
      if (given.size === 25) node.child.kill('SIGKILL')
    }
  }
  await Promise.allSettled(['a', 'b', 'c', 'd'].map(reader))
  expect((await node.exited).signal).toBe('SIGKILL')
  await origin.stop()

  const again = await testNode(['--client-rate', '0'], { data: node.data })
  expect(again.peerId).toBe(node.peerId)
  for (const [url, { blocks }] of given) {
    expect(Object.keys(await blocksOf(again, url))).toEqual(blocks.map(({ id }) => id))
  }
})

test('after kill -9, a node has the rows that it took from a peer', async () => {
  const origin = await storyOrigin()
  const maker = await testNode()
  const owner = await testNode(['--bootstrap', maker.address, '--no-fetch'])
  const blocks = await blocksOf(maker, origin.url('/story'))
  await expect.poll(async () => (await statusOf(owner)).blocks).toBe(Object.keys(blocks).length)
  await Promise.all([owner.stop('SIGKILL'), maker.stop('SIGKILL'), origin.stop()])
  expect(await blocksOf(await testNode([], { data: owner.data }), origin.url('/story'))).toEqual(blocks)
})

test('a second process on the folder is refused, and the first goes on', async () => {
  const origin = await storyOrigin()
  const node = await testNode()
  const second = await startOn(node.data)
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('in use by another w2m process') })
  expect(second.stderr).toContain(node.data)
  expect((await read(node, origin.url('/story'))).status).toBe(200)
  expect((await runCommand(['status', '--data', node.data])).stdout).toContain(node.peerId)
})

test('a damaged row is never served, gets a warning, is made again, and costs no other page', async () => {
  const origin = await storyOrigin()
  const node = await testNode()
  const [hit, spared] = [
    await blocksOf(node, origin.url('/hit')),
    await blocksOf(node, origin.url('/spared')),
  ]
  await node.stop()
  const [, word] = storyOf('/hit').match(/with (\w+)/)
  const packed = storedBodies(join(node.data, STORE_FILE)).find(({ body }) => body.includes(word)).bytes
  changeStore(node.data, (bytes) => {
    // A large body lies in several of the file's pages, so only a part of it is looked for.
    const part = packed.subarray(100, 130)
    expect(bytes.includes(part)).toBe(true)
    for (let at = bytes.indexOf(part); at >= 0; at = bytes.indexOf(part)) bytes.write('DAMAGE', at)
  })

  const again = await testNode([], { data: node.data })
  expect(await blocksOf(again, origin.url('/hit'))).toEqual(hit)
  expect(await blocksOf(again, origin.url('/spared'))).toEqual(spared)
  expect([origin.count('/hit'), origin.count('/spared')]).toEqual([2, 1])
  await again.waitFor(/"warn".*store\.db is damaged/)
})

test('a store from a newer version is refused untouched', async () => {
  const node = await testNode()
  await node.stop()
  // SQLite's header has `user_version` here.
  changeStore(node.data, (bytes) => bytes.writeInt32BE(bytes.readInt32BE(60) + 1, 60))
  const before = digestsOf(node.data)
  expect(await startOn(node.data)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^w2m-node: .*store\.db is a store from a newer version.*upgrade w2m.*\n$/),
  })
  expect(digestsOf(node.data)).toEqual(before)
})

describe.skipIf(noMountNamespaces)(`on a full disk (${NAMESPACE_HINT})`, () => {
  async function smallDisk() {
    const space = await startNamespace('mount')
    onTestFinished(space.stop)
    const folder = tempFolder()
    await space.shell(`mount -t tmpfs -o size=4m none '${folder}'`)
    const ballast = `/proc/${space.pid}/root${folder}/ballast`
    return {
      options: { launcher: space.launcher, data: join(folder, 'data') },
      outside: `/proc/${space.pid}/root${folder}/data`,
      fill: () => expect(() => writeFileSync(ballast, Buffer.alloc(5e6), { flag: 'a' })).toThrow('ENOSPC'),
      free: () => rmSync(ballast),
    }
  }

  test('a node says so, serves old and new pages, loses nothing, and stores again once there is room', async () => {
    const { options, fill, free } = await smallDisk()
    const origin = await storyOrigin()
    const node = await testNode(['--client-rate', '0'], options)
    const before = await blocksOf(node, origin.url('/before'))
    fill()
    for (let page = 0; page < 5; page++) await blocksOf(node, origin.url(`/during-${page}`))
    await node.waitFor(/"warn".*the disk that holds .* is full/)
    expect(await ask(node, '/healthz')).toMatchObject({
      status: 503,
      text: expect.stringContaining('is full'),
    })
    expect((await statusOf(node)).store).toEqual({ writable: false, problem: 'the disk is full' })
    expect((await ask(node, '/status')).text).toContain('Its store cannot write')
    expect(await blocksOf(node, origin.url('/before'))).toEqual(before)
    await node.stop('SIGKILL')

    fill()
    const onFullDisk = await testNode([], options)
    expect(await blocksOf(onFullDisk, origin.url('/before'))).toEqual(before)
    free()
    await expect.poll(async () => (await ask(onFullDisk, '/healthz')).status).toBe(200)
    const after = await blocksOf(onFullDisk, origin.url('/after'))
    expect((await onFullDisk.stop()).code).toBe(0)

    await origin.stop()
    const again = await testNode([], options)
    expect(again.peerId).toBe(node.peerId)
    expect(await blocksOf(again, origin.url('/before'))).toEqual(before)
    expect(await blocksOf(again, origin.url('/after'))).toEqual(after)
    expect(origin.count('/before')).toBe(1)
  })

  test('a node with a damaged store serves, and salvages it once there is room', async () => {
    const { options, fill, free, outside } = await smallDisk()
    const origin = await storyOrigin()
    const node = await testNode([], options)
    const before = await blocksOf(node, origin.url('/before'))
    await node.stop()
    changeStore(outside, (bytes) => bytes.fill(0, 0, 100))
    fill()
    const again = await testNode([], options)
    expect((await ask(again, '/healthz')).text).toMatch(/damaged.*the disk is full/)
    expect((await read(again, origin.url('/during'))).status).toBe(200)
    free()
    await expect.poll(async () => (await ask(again, '/healthz')).status).toBe(200)
    await origin.stop()
    expect(await blocksOf(again, origin.url('/before'))).toEqual(before)
  })

  test('a first start fails with the cause, and leaves nothing that stops the next', async () => {
    const { options, fill, free } = await smallDisk()
    fill()
    expect(await startOn(options.data, options)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^w2m-node: .*(disk.*full|no space).*\n$/),
    })
    free()
    expect((await statusOf(await testNode([], options))).blocks).toBe(0)
  })
})
