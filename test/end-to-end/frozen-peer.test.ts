import { afterEach, expect, test } from 'vitest'
import { type NodeProcess, spawnNode } from '../support/command.ts'
import { startOrigin } from '../support/origin.ts'
import { story } from '../support/stories.ts'

const nodes: NodeProcess[] = []
afterEach(() => Promise.all(nodes.splice(0).map((node) => node.stop('SIGKILL'))))

async function api(node, path) {
  const response = await fetch(`${node.url}/api/${path}`)
  expect(response.status, path).toBe(200)
  return response.json()
}
const counts = (some, name) => Promise.all(some.map(async (node) => (await api(node, 'status'))[name]))

test('pages stay served beside a frozen and a killed process, and the frozen one is taken back when it thaws', async () => {
  const origin = await startOrigin({ '*': (request, response) => response.end(story(request.url, 3)) })
  nodes.push(await spawnNode(['--no-prefetch']))
  for (let count = 1; count < 5; count++)
    nodes.push(await spawnNode(['--no-prefetch', '--bootstrap', nodes[0].address]))
  await expect.poll(() => counts(nodes, 'peers')).toEqual([4, 4, 4, 4, 4])
  const pages = []
  for (let n = 0; n < 8; n++) pages.push(await api(nodes[0], `page?url=${origin.url(`/${n}`)}`))
  const blockCount = pages.flatMap(({ blocks }) => blocks).length
  const held = async () => (await counts(nodes, 'blocks')).reduce((sum, count) => sum + count)
  await expect.poll(held).toBeGreaterThanOrEqual(3 * blockCount)
  await origin.stop()

  const [killed, frozen, ...rest] = nodes
  frozen.child.kill('SIGSTOP')
  await killed.stop('SIGKILL')
  for (const node of rest) {
    for (const { url, snapshot, blocks } of pages) {
      expect((await api(node, `page?url=${url}`)).snapshot).toBe(snapshot)
      for (const { id } of blocks) expect((await api(node, `blocks/${id}`)).html).toContain('ferry')
    }
  }
  await expect.poll(() => counts(rest, 'peers')).toEqual([2, 2, 2])
  await expect.poll(() => counts(rest, 'blocks')).toEqual([blockCount, blockCount, blockCount])

  frozen.child.kill('SIGCONT')
  await expect.poll(() => counts([frozen, ...rest], 'peers')).toEqual([3, 3, 3, 3])
}, 240_000)
