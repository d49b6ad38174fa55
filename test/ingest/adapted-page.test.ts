import { expect, test } from 'vitest'
import { adaptPage } from '../../src/engine/adapt.ts'
import { adapt } from '../../src/ingest/adapted-page.ts'

const url = 'https://example.com/a'
const page = '<html lang="ar" dir="rtl"><title>عنوان</title><p>نص قصير'

test("the result has the contract's fields, and the snapshot that a node would make", async () => {
  const { id } = adaptPage(page, { url }).snapshot
  expect(await adapt(page, { url: `${url}#part` })).toEqual({
    ...{ url, snapshot: id, title: 'عنوان', language: 'ar', direction: 'rtl' },
    blocks: [
      { id: `${id}.1`, role: 'main', label: expect.any(String), html: expect.stringContaining('نص قصير') },
    ],
  })
})

test('what fetch gives can be passed as it is', async () => {
  const response = new Response(Buffer.from(page))
  const options = { url, contentType: response.headers.get('content-type') as never }
  expect(await adapt(await response.arrayBuffer(), options)).toEqual(await adapt(page, { url }))
})

test.each([
  ['no address', page, undefined, 'bad-url'],
  ['a relative address', page, { url: '/a' }, 'bad-url'],
  ['no page', undefined, { url }, 'bad-request'],
  ['a type that is not a page', page, { url, contentType: 'image/png' }, 'bad-file'],
  ['a page past the limit', new Uint8Array(20_000_001), { url }, 'too-large'],
])('%s is refused', async (_, input, options, code) => {
  await expect(adapt(input as never, options as never)).rejects.toMatchObject({ code })
})
