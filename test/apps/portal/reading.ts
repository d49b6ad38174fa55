import { parseHTML } from 'linkedom'
import { afterAll, beforeAll } from 'vitest'
import { parsePageUrl } from '../../../src/model/page-url.ts'
import { buildSnapshot } from '../../../src/model/snapshot/snapshot.ts'
import { ask } from '../../http/ask.ts'
import { startTestNetwork } from '../../support/network.ts'
import { startOrigin, type TestOrigin } from '../../support/origin.ts'

type Network = Awaited<ReturnType<typeof startTestNetwork>>

/** Real nodes and an origin for one test file, and the ways in which its tests read from them. */
export function useReading({ size = 1, settings = {} } = {}) {
  const reading = {
    network: undefined as unknown as Network,
    origin: undefined as unknown as TestOrigin,

    /** Asks a node for a path of its own. */
    async get(path: string, headers = {}, node = 0) {
      const answer = await ask(reading.network.nodes[node].url + path, headers)
      const { document } = parseHTML(
        answer.headers['content-type']?.includes('html') ? answer.text : '<html></html>',
      )
      const link = (text: string) =>
        [...document.querySelectorAll('a[href]')]
          .find((a) => a.textContent.includes(text))
          ?.getAttribute('href') as string
      return { ...answer, document, link, main: document.querySelector('main')?.textContent ?? '' }
    },

    /** The portal's path for a path of the origin. */
    pathOf: (path: string, route = '/read') => `${route}?url=${encodeURIComponent(reading.origin.url(path))}`,

    read: (path: string, more = '', headers = {}, node = 0) =>
      reading.get(reading.pathOf(path) + more, headers, node),

    /** Enters a page of exactly these blocks, as any trusted signer could, whatever the engine would make. */
    async publish(path: string, pieces, head = {}, made = {}) {
      const url = parsePageUrl(reading.origin.url(path))
      const snapshot = buildSnapshot(
        { url, engine: 'test', kind: 'page', title: 'The title', language: 'en', direction: 'ltr', ...head },
        pieces,
      )
      const terms = { freshForMs: 3600_000, shared: true, isPublic: true, sourceBytes: 50_000, ...made }
      await reading.network.nodes[0].home.publish(url, { snapshot, ...terms })
      return snapshot.id
    },
  }
  beforeAll(async () => {
    reading.origin = await startOrigin()
    reading.network = await startTestNetwork({
      size,
      settings: { prefetch: false, clientRate: 0, ...settings },
    })
  })
  afterAll(async () => {
    await reading.network.stop()
    await reading.origin.stop()
  })
  return reading
}

export const block = (role: string, label: string, body: string) => ({ role, label, body })

export function article(title: string, paragraphs = 4, more = ''): string {
  const text = Array.from(
    { length: paragraphs },
    (_, index) =>
      `<p>Paragraph ${index} of ${title}. ${'The ferry left at dawn, and the river was high. '.repeat(6)}</p>`,
  )
  return `<!doctype html><html lang="en"><title>${title}</title><article><h1>${title}</h1>${text.join('')}${more}</article>`
}
