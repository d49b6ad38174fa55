import { expect, onTestFinished, test } from 'vitest'
import { createNode } from '../../src/index.ts'
import { pageOf, serve } from '../collections/collect/support.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { TEST_SETTINGS } from '../support/network.ts'

test('the library, the API and the command give one answer, and the command needs no running node', async () => {
  const origin = await serve({ '/': pageOf('Walruses') })
  const data = tempFolder()
  const node = await createNode({ ...TEST_SETTINGS, data })
  onTestFinished(() => node.stop())
  await node.collections.add('arctic', origin.url('/'), { delay: 0 })
  const answer = await node.search('the walrus', { collection: 'arctic' })
  expect(answer.results).toMatchObject([{ url: origin.url('/'), title: 'Walruses' }])
  expect(await (await fetch(`${node.url}/api/search?q=the+walrus`)).json()).toEqual(answer)
  const run = (...args) => runCommand(['search', ...args, '--data', data])
  expect(JSON.parse((await run('the', 'walrus', '--json')).stdout)).toEqual(answer)
  expect(await run('walrus', '--collection', 'artic')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"arctic"'),
  })
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('say what to search for') })

  await node.stop()
  const { code, stdout, stderr } = await run('walrus', '--rebuild')
  expect([code, stdout.split('\n')[0]]).toEqual([0, 'Walruses (arctic)'])
  expect(stderr).toContain('Indexed 1 page.')
}, 120_000)
