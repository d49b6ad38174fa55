import { generateKeyPair } from '@libp2p/crypto/keys'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import { encodeStatement, SIGNATURE_CONTEXT } from '../../src/model/record.ts'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { ancestorsOf } from '../../src/model/snapshot/ids.ts'
import { blockProof, pageProof } from '../../src/model/snapshot/proof.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { startOrigin } from '../support/origin.ts'

const HEADERS = { 'content-type': 'application/json', 'access-control-allow-origin': '*' }

/** A story of several blocks, with a menu. Its paragraphs begin "Part 0." to "Part 59.". */
export const STORY = `<!doctype html><html lang="en"><title>The harbour</title>
  <nav><a href="/">Home</a> <a href="/news">News</a> <a href="/about">About us</a></nav>
  <article><h1>The harbour</h1><p>This is a long story, so you may <a href="#end">skip to the end</a> of it.</p>
  ${Array.from({ length: 60 }, (_, index) => `<p>Part ${index}. ${'The boats came in with the tide, and left again before dawn. '.repeat(7)}</p>`).join('')}
  <p id="end">That was the last of the boats, and the harbour has been quiet ever since.</p></article>`

/** Stands before a real node, and passes each of its answers through `alter`. */
export function startLiar(nodeUrl: string, alter: (answer, path: string) => unknown) {
  return startOrigin({
    '*': async (request, response) => {
      const real = await fetch(nodeUrl + request.url)
      const answer = await real.json()
      const altered = (await alter(answer, request.url as string)) ?? answer
      response.writeHead(real.status, HEADERS).end(JSON.stringify(altered))
    },
  })
}

export async function makeSigner() {
  const key = await generateKeyPair('Ed25519')
  return { key, peerId: peerIdFromPrivateKey(key).toString() }
}

/** A peer that signs whatever it is told to: any blocks, at any time. It answers every address with them. */
export async function startForger({ key, peerId }, url, blocks: string[], changes = {}) {
  const head = { url, engine: '1', kind: 'page', title: 'Forged', language: '', direction: 'ltr' } as const
  const snapshot = buildSnapshot(
    head,
    blocks.map((body) => ({ role: 'main', label: 'Text', body })),
  )
  const times = { fetchedAt: Date.now(), freshUntil: Date.now() + 3_600_000 }
  const statement = {
    url,
    variant: '',
    snapshot: snapshot.id,
    ...times,
    sourceBytes: 1,
    signer: peerId,
    ...changes,
  }
  const text = encodeStatement(statement)
  const record = {
    ...statement,
    signed: { text, signature: await key.sign(Buffer.from(SIGNATURE_CONTEXT + text)) },
  }
  const json = (value) => ({ headers: HEADERS, body: JSON.stringify(value) })

  const routes = { '/api/page': json({ proof: pageProof(record, contentsOf(snapshot)) }) }
  for (const { id, body } of snapshot.rows) {
    const rows = snapshot.rows.filter((row) => row.id === id || ancestorsOf(id).includes(row.id))
    routes[`/api/blocks/${id}`] = json({
      html: Buffer.from(body).toString(),
      proof: blockProof(record, rows),
    })
  }
  return { ...(await startOrigin(routes)), snapshot: snapshot.id }
}
