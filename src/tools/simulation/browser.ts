import { brotliDecompressSync } from 'node:zlib'
import { Agent, request } from 'undici'
import { unescapeCanonical } from '../../model/block/allow-list.ts'
import { messageOf } from '../../model/errors.ts'
import type { BlockId } from '../../model/snapshot/ids.ts'
import type { Edition, OriginPage } from './web/origin.ts'

const READ_TIMEOUT_MS = 60_000

/** One answer of a gateway, checked against what the origin has published. */
export interface Answer {
  ms: number
  /** Its body, as it came over the wire. */
  bytes: number
  /** Why there is nothing to read. */
  failure?: string
  /** Undefined if the answer matches no edition, which means that it was altered. */
  edition?: Edition | undefined
  /** The gateway did not have it. */
  wasForwarded: boolean
  /** Which record vouched for it. Only the API tells that exactly. */
  record?: string
  /** The addresses that its text links to, in order. */
  links: string[]
}

type Findings = Pick<Answer, 'edition' | 'record' | 'links'>

/** Reads through the gateways' HTTP servers, as a browser or a client of the API does. */
export class Browser {
  readonly #agent = new Agent({ headersTimeout: READ_TIMEOUT_MS, bodyTimeout: READ_TIMEOUT_MS })

  /** The first screen of a page, or one of its blocks. The whole text of the block must be there, unchanged. */
  screen(gateway: string, page: OriginPage, block?: BlockId, collection?: string): Promise<Answer> {
    const path = `/read?url=${encodeURIComponent(page.url)}${block ? `&blockid=${block}` : ''}${collection ? `&collection=${collection}` : ''}`
    return this.#get(gateway + path, (html) => {
      const main = html.slice(html.indexOf('<main'), html.lastIndexOf('</main>'))
      const text = textOf(main)
      // A page of several blocks names its snapshot. A gateway may answer for an old block with the new page.
      const edition = page.editions.findLast(({ snapshot, blocks }) => {
        const [first = ''] = blocks.values()
        const isNamed = blocks.size === 1 || html.includes(`blockid=${snapshot}`)
        return isNamed && text.includes(textOf((block && blocks.get(block)) ?? first))
      })
      const queries = Array.from(main.matchAll(/href="\/read\?([^"#]*)/g), ([, query = '']) =>
        unescapeCanonical(query),
      )
      return { edition, links: queries.flatMap((query) => new URLSearchParams(query).get('url') ?? []) }
    })
  }

  pageByApi(gateway: string, page: OriginPage): Promise<Answer> {
    return this.#get(`${gateway}/api/page?url=${encodeURIComponent(page.url)}`, (json) => {
      const { snapshot, signer, fetchedAt } = JSON.parse(json)
      const edition = page.editions.findLast((known) => known.snapshot === snapshot)
      return { edition, record: `${signer} ${fetchedAt}`, links: [] }
    })
  }

  /** Every byte of the block must be the same. */
  blockByApi(gateway: string, edition: Edition, block: BlockId): Promise<Answer> {
    return this.#get(`${gateway}/api/blocks/${block}`, (json) => {
      const html: string = JSON.parse(json).html
      const links = Array.from(html.matchAll(/href="([^"#]*)/g), ([, href = '']) => unescapeCanonical(href))
      return { edition: html === edition.blocks.get(block) ? edition : undefined, links }
    })
  }

  stop(): Promise<void> {
    return this.#agent.destroy()
  }

  async #get(url: string, check: (text: string) => Findings): Promise<Answer> {
    const start = performance.now()
    const failed = (failure: string): Answer => ({
      ms: performance.now() - start,
      bytes: 0,
      wasForwarded: false,
      links: [],
      failure,
    })
    try {
      const { statusCode, headers, body } = await request(url, {
        dispatcher: this.#agent,
        headers: { 'accept-encoding': 'br' },
      })
      const bytes = await body.bytes()
      const ms = performance.now() - start
      const text = (
        headers['content-encoding'] === 'br' ? brotliDecompressSync(bytes) : Buffer.from(bytes)
      ).toString()
      if (statusCode !== 200) return failed(`${statusCode}: ${causeIn(text)}`)
      return {
        ms,
        bytes: bytes.length,
        wasForwarded: String(headers['cache-status']).includes('fwd='),
        ...check(text),
      }
    } catch (error) {
      return failed(messageOf(error))
    }
  }
}

/** Forms are left out, since the portal puts a link in the place of some. */
function textOf(html: string): string {
  return html.replace(/<form[\s>].*?<\/form>|<a [^>]*>Use this form on the original page<\/a>|<[^>]*>/gs, '')
}

function causeIn(text: string): string {
  return /"code":"([^"]*)"/.exec(text)?.[1] ?? /<h1[^>]*>([^<]*)/.exec(text)?.[1] ?? 'no cause given'
}
