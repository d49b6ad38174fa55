import { expect, test } from 'vitest'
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
