import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { STORE_SCHEMA } from '../../src/storage/schema.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork, testClock } from '../support/network.ts'
import { ask, blocksOf, statusOf } from '../support/reading.ts'

const folderOf = (format) => fileURLToPath(new URL(`../fixtures/data-folder-${format}`, import.meta.url))

const formats = STORE_SCHEMA.migrations.map((_, index) => index + 1)

test.each(formats)('a data folder of format %d opens with its identity, pages and usage', async (format) => {
  const data = tempFolder()
  cpSync(folderOf(format), data, { recursive: true })
  const {
    madeAt,
    peerId,
    reads,
    bytesSaved,
    originBytes,
    pages,
    answers = {},
  } = JSON.parse(readFileSync(join(data, 'expected.json'), 'utf8'))
  // The day on which it was made, so that no lease has run out.
  const clock = testClock()
  clock.forward(madeAt - Date.now())
  const network = await startTestNetwork({ size: 0 })
  onTestFinished(() => network.stop())
  const node = await network.add({ data, fetch: false }, { clock })

  expect(await statusOf(node)).toMatchObject({
    peerId,
    reads,
    bytesSaved,
    quotas: { origin: { usedBytes: originBytes } },
  })
  for (const [url, blocks] of Object.entries(pages)) expect(await blocksOf(node, url)).toEqual(blocks)
  for (const [path, text] of Object.entries(answers)) expect((await ask(node, path)).text).toContain(text)
  expect(node.meter.counters().filter(({ name }) => /^(damaged_rows|store_failures)$/.test(name))).toEqual([])
})
