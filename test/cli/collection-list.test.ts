import { rmSync, truncateSync } from 'node:fs'
import { Command } from 'commander'
import { expect, test } from 'vitest'
import { FETCH_SETTINGS } from '../../src/cli/collection/add.ts'
import { folderSettings } from '../../src/cli/collection/folder-node.ts'
import { addSettingsOptions } from '../../src/cli/settings-flags.ts'
import { loadIdentity } from '../../src/node/data-folder.ts'
import { openShelf, publish, urlOf } from '../collections/support.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { ask, read, storyOrigin, testNode } from '../support/reading.ts'

test('list, forget and remove act on the node that runs, and on the folder when none does', async () => {
  const data = tempFolder()
  const shelf = openShelf({ path: `${data}/store.db`, identity: loadIdentity(data) })
  await publish(shelf, 'manual', { a: '<p>Text</p>' })
  await publish(shelf, 'Café news', { b: '<p>Text</p>' })
  await shelf.store.close()
  const run = (...args: string[]) => runCommand([...args, '--data', data])

  const [origin, node] = [await storyOrigin(), await testNode([], { data })]
  const listed = await run('collection', 'list', '--json')
  expect(JSON.parse(listed.stdout)).toEqual((await ask(node, '/api/collections')).json)
  await read(node, origin.url('/story'))
  expect((await run('forget', origin.url('/story'))).stdout).toMatch(/^Dropped/)
  await read(node, origin.url('/story'))
  expect(origin.count('/story')).toBe(2)
  expect((await run('forget', urlOf('a'))).stdout).toMatch(/not in this node's cache.*"manual" lists it/s)
  const slip = await run('collection', 'remove', 'manuel')
  expect(slip).toMatchObject({ code: 1, stderr: expect.stringContaining('did you mean "manual"') })
  await node.stop()

  expect(await run('collection', 'remove', 'manual')).toMatchObject({
    code: 0,
    stdout: 'Removed "manual".\n',
  })
  expect((await run('collection', 'list')).stdout).toMatch(
    /^1 collection\n\nCafé news\n.*1 page, 0 pictures/s,
  )
})

test('a command on the folder goes by the limits of its last node, and never shrinks the store', async () => {
  const data = tempFolder()
  const flags = ['--max-store-bytes', '20GB', '--lease-days', '365', '--deny-host', 'a.example', '--no-fetch']
  await (await testNode(flags, { data })).stop()
  const settingsOf = (names, ...args) =>
    folderSettings(
      addSettingsOptions(new Command(), ['data', ...names]).parse(['--data', data, ...args], {
        from: 'user',
      }),
    )
  const limits = { maxStoreBytes: 20e9, leaseDays: 365, denyHost: ['a.example'], fetch: false }
  expect(settingsOf([])).toMatchObject(limits)
  const refused = await runCommand(['collection', 'add', 'a', urlOf('/'), '--data', data])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--deny-host') })
  expect(settingsOf([])).toMatchObject(limits)
  expect(settingsOf(FETCH_SETTINGS.slice(1), '--max-store-bytes', '5GB')).toMatchObject({
    maxStoreBytes: 5e9,
    fetch: true,
  })

  // The first release noted no limits. The file is sparse.
  rmSync(`${data}/limits.json`)
  truncateSync(`${data}/store.db`, 3e9)
  expect(settingsOf([]).maxStoreBytes).toBeGreaterThanOrEqual(3e9)
})
