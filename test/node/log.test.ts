import { Writable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { W2mError } from '../../src/model/errors.ts'
import { createLog } from '../../src/node/log.ts'

function logTo(kind, logLevel = 'info') {
  const lines = []
  const output = new Writable({
    write(chunk, _, done) {
      lines.push(String(chunk).replace(/\n$/, ''))
      done()
    },
  })
  return { lines, log: createLog({ logLevel }, Object.assign(output, { isTTY: kind === 'terminal' })) }
}

const harmful = ['\x1b[2J', '\x9b', '\x07', '\r', '\n', '\x7f', '\u202e', '\u2028']
const strangersText = fc.string({ unit: fc.constantFrom(...harmful, 'a', '页', '"', '\\', '%s') })

test('a pipe gets one JSON object a line, from the chosen level up', () => {
  const { log, lines } = logTo('pipe', 'warn')
  log.info('quiet')
  log.warn({ peers: 3, err: new W2mError('store-full', 'the store is full') }, 'cannot store')
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    {
      level: 'warn',
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      peers: 3,
      err: { code: 'store-full', message: 'the store is full' },
      msg: 'cannot store',
    },
  ])
})

test('a terminal gets time, level, message and fields, and a stack only for a bug', () => {
  const { log, lines } = logTo('terminal')
  log.warn({ peers: 3, none: null, err: new W2mError('store-full', 'the store is full') }, 'cannot store')
  log.error({ err: new TypeError('oops') }, 'failed')
  expect(lines[0]).toMatch(/^\d\d:\d\d:\d\d warn {2}cannot store peers=3 none=null err="the store is full"$/)
  expect(lines[1]).toMatch(/error failed err=oops\n {4}at .*log\.test\.ts/)
})

test("a stranger's text can neither drive a terminal nor forge a line, and JSON reads back unchanged", () => {
  fc.assert(
    fc.property(strangersText, (text) => {
      const [terminal, pipe] = [logTo('terminal'), logTo('pipe')]
      for (const { log } of [terminal, pipe]) log.info({ text, nested: { [text]: text } }, text)
      for (const line of [...terminal.lines, ...pipe.lines]) {
        expect(harmful.filter((piece) => line.includes(piece[0]))).toEqual([])
      }
      expect(JSON.parse(pipe.lines[0])).toMatchObject({ text, msg: text })
    }),
    { seed: 7 },
  )
})

test('a log that cannot be written does not end the process', async () => {
  const output = new Writable({ write: (_, __, done) => done(new Error('ENOSPC')) })
  createLog({ logLevel: 'info' }, output).info('lost')
  await setImmediate()
  expect(output.errored.message).toBe('ENOSPC')
})
