import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { connectToNode } from '../../src/apps/control/client.ts'
import { defineCommand } from '../../src/model/command.ts'
import { startNode } from '../../src/node/compose.ts'
import { nodeInfo } from '../../src/node/node-info.ts'
import { resolveSettings } from '../../src/node/settings.ts'
import { withNode } from '../../src/node/with-node.ts'
import { tempFolder } from '../support/folder.ts'

const { signal } = new AbortController()
const settingsIn = (data, more = {}) =>
  resolveSettings({ data, http: false, listen: '/ip4/127.0.0.1/tcp/0', logLevel: 'error', ...more })
const infoOf = (settings) => withNode(settings, signal, (node) => node.run(nodeInfo, null))

test('a command goes to the node that runs on the folder', async () => {
  const settings = settingsIn(tempFolder(), { denyHost: 'example.com' })
  const node = await startNode(settings)
  onTestFinished(() => node.stop())
  expect(await infoOf(settingsIn(settings.data))).toEqual({ settings, isTemporary: false })
})

test('with no node, two commands at once both run, and leave none behind', async () => {
  const settings = settingsIn(tempFolder())
  const infos = await Promise.all([infoOf(settings), infoOf(settings)])
  expect(infos.map(({ isTemporary }) => isTemporary)).toEqual([true, true])
  expect(await connectToNode(settings.data)).toBeUndefined()
})

test("a temporary node lets another caller's command finish", async () => {
  const settings = settingsIn(tempFolder())
  const slow = defineCommand({ name: 'slow', input: z.null(), output: z.boolean(), progress: z.null() })
  let other: Promise<boolean> | undefined
  await withNode(settings, signal, async (node) => {
    node.handle(slow, async (_, context) => {
      context.report(null)
      await new Promise((resolve) => setTimeout(resolve, 300))
      return context.signal.aborted
    })
    await new Promise((onProgress) => {
      other = withNode(settings, signal, (same) => same.run(slow, null, { onProgress }))
    })
  })
  expect(await other).toBe(false)
})
