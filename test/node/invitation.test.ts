import { readFileSync, statSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  decodeInvitation,
  encodeInvitation,
  keepInvitation,
  keptInvitation,
} from '../../src/node/invitation.ts'
import { Identity } from '../../src/p2p/membership/identity.ts'
import { Member } from '../../src/p2p/membership/member.ts'
import { tempFolder } from '../support/folder.ts'

const peer = '12D3KooWD3eckifWpRn9wQpMG9R9hX3sD158z7EqHWmweQAJU5SA'
const invitation = {
  bootstrap: [`/dns4/node.example/tcp/4080/p2p/${peer}`, `/ip6/2001:db8::1/tcp/4080/p2p/${peer}`],
  networkKey: Uint8Array.from({ length: 32 }, (_, n) => n),
}
const text = encodeInvitation(invitation)
const wrapped = (lineEnd) => text.match(/.{1,40}/g).join(lineEnd)

test('an invitation of version 1 keeps its meaning', () => {
  expect(
    decodeInvitation('w2m1:aaaqeayeaudaocajbifqydiob4ibceqtcqkrmfyydenbwha5dypqacaeyaaaeaigb7yddthusy'),
  ).toEqual({ ...invitation, bootstrap: ['/ip4/192.0.2.1/tcp/4080'] })
})

test.each([
  ['as printed', text],
  ['in quotes', `"${text}"`],
  ['in curly quotes, ending a sentence', `“${text}”.`],
  ['in a code fence', `\`\`\`\n${text}\n\`\`\``],
  ['over several lines', wrapped('\r\n')],
  ['from a quoted mail', `> ${wrapped('\n> ')}`],
  ['with shell continuations', wrapped(' \\\n  ')],
  ['hyphenated', wrapped('-\n')],
  ['with invisible breaks', `\ufeff${wrapped('\u200b\u00ad')}`],
  ['in capitals', text.toUpperCase()],
  ['with a full-width colon', text.replace(':', '：')],
  ['with its command', `w2m-node --join ${text}`],
])('an invitation pasted %s is read', (_, pasted) => {
  expect(decodeInvitation(pasted)).toEqual(invitation)
})

test('one wrong letter or a lost end is refused, without quoting the key', () => {
  fc.assert(
    fc.property(fc.integer({ min: 5, max: text.length - 2 }), (at) => {
      const mistyped = text.slice(0, at) + (text[at] === 'a' ? 'b' : 'a') + text.slice(at + 1)
      for (const damaged of [mistyped, text.slice(0, at)]) {
        expect(() => decodeInvitation(damaged)).toThrow(/^[^:]*: it is cut short or mistyped\. [^:]*$/)
      }
    }),
    { seed: 7 },
  )
})

test('any other text gets an error that names the cause', () => {
  fc.assert(
    fc.property(fc.constantFrom('', 'w2m1:'), fc.string({ unit: 'binary' }), (start, rest) => {
      expect(() => decodeInvitation(start + rest)).toThrow('the invitation cannot be read')
    }),
    { seed: 7 },
  )
  expect(() => decodeInvitation(text.replace('w2m1', 'w2m3'))).toThrow(/version 3.*update w2m/)
})

test('a kept invitation is private to its owner, and a damaged one names its file', () => {
  const data = tempFolder()
  expect(keptInvitation(data)).toBeUndefined()
  const path = keepInvitation(data, `'${wrapped('\n')}'`)
  expect(keptInvitation(data)).toBe(text)
  expect(statSync(path).mode & 0o077).toBe(0)
  writeFileSync(path, text.slice(0, 50))
  expect(() => keptInvitation(data)).toThrow(`${path}: the invitation cannot be read`)
})

test('an invitation that Windows saved is read, and joining another network does not lose it', () => {
  const data = tempFolder({ invitation: Buffer.from(`\ufeff${text}\r\n`, 'utf16le') })
  expect(keptInvitation(data)).toBe(text)
  const other = encodeInvitation({ ...invitation, networkKey: new Uint8Array(32) })
  const path = keepInvitation(data, other)
  expect(keptInvitation(data)).toBe(other)
  expect(readFileSync(`${path}.old`, 'utf16le')).toContain(text)
})

test('an invitation of version 2 carries a credential, and is one word of letters and digits', () => {
  const credential = Member.found(new Identity(new Uint8Array(32)), true)
  const text = encodeInvitation({ ...invitation, credential })
  expect(text).toMatch(/^w2m2:[a-z2-7]+$/)
  const secret = Uint8Array.from(credential.secret)
  expect(decodeInvitation(`> ${text.toUpperCase()}\r\n`)).toEqual({
    ...invitation,
    credential: { ...credential, secret },
  })
  for (let end = 5; end < text.length; end++)
    expect(() => decodeInvitation(text.slice(0, end))).toThrow('cut short')
})
