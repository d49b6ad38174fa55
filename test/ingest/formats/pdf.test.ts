import { constants, deflateRawSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { adapt } from '../../../src/ingest/adapted-page.ts'
import { readInChildProcess } from '../../../src/ingest/formats/pdf/run.ts'
import { startOrigin } from '../../support/origin.ts'
import { lockedPdf, makePdf, text } from '../../support/pdf.ts'

const url = 'https://example.com/tides.pdf'

test('a PDF is read whatever it is called, and nothing in it runs or is fetched', async () => {
  const origin = await startOrigin()
  onTestFinished(origin.stop)
  const bytes = makePdf([text(50, 200, '渡船在黎明时分离开了码头', 10, 'Chinese')], {
    catalog: `/OpenAction<</S/JavaScript/JS(fetch("${origin.url('/script')}"))>>`,
    pageEntries: [`/AA<</O<</S/URI/URI(${origin.url('/opened')})>>>>`],
  })
  expect(await adapt(bytes, { url, contentType: 'text/html' })).toMatchObject({
    title: 'tides.pdf',
    language: 'zh',
    blocks: [{ role: 'main', html: '<p><a id="page=1"></a>渡船在黎明时分离开了码头</p>' }],
  })
  expect(origin.count()).toBe(0)
})

test('the library names the cause', async () => {
  await expect(adapt(lockedPdf(), { url })).rejects.toThrow(`${url} is a PDF that is locked with a password`)
})

test('a stream that inflates to gigabytes meets the limit of memory', async () => {
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  const bytes = makePdf([Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(2000).fill(megabyte)])])
  expect(await readInChildProcess({ bytes, url }, { maxBytes: 50e6, timeoutMs: 100_000 })).toEqual({
    problem: 'too-costly',
    isOutOfTime: false,
  })
})

test('a process that is not done in time is ended', async () => {
  expect(await readInChildProcess({ bytes: makePdf(['']), url }, { timeoutMs: 1 })).toEqual({
    problem: 'too-costly',
    isOutOfTime: true,
  })
})
