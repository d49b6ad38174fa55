import { join } from 'node:path'
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js'
import { expect, test } from 'vitest'
import { decodeUserText, readUserText, userTextEncoding } from '../../src/files/user-text.ts'
import { tempFolder } from '../support/folder.ts'

const TEXT = 'name: 本地新闻\nurl: /news/\n'
const gbk = createMultibyteEncoder('gbk')

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-8 with CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['GBK', gbk(TEXT)],
])('a file in %s gives the same text', (_, bytes) => {
  expect(decodeUserText(bytes, 'site.yaml')).toBe(TEXT)
})

test.each([
  ['Latin-1 that is not valid GBK', Buffer.from('a: 1\nname: café\n', 'latin1')],
  ['Latin-1 that happens to be valid GBK', Buffer.from('a: 1\nname: Lumière\n', 'latin1')],
  ['a binary file', Buffer.from('PK\n\0\0')],
])('%s is refused, not misread', (_, bytes) => {
  expect(() => decodeUserText(bytes, 'site.yaml')).toThrow('site.yaml:2: this is not text in UTF-8 or GBK')
})

test('a missing file, a folder and a huge file are each named as such', () => {
  const folder = tempFolder({ huge: Buffer.alloc(5_000_001, 'a') })
  expect(() => readUserText(join(folder, 'none'))).toThrow('none: no such file')
  expect(() => readUserText(folder)).toThrow('this is a folder')
  expect(() => readUserText(join(folder, 'huge'))).toThrow('limit of 5 MB')
})

test('the charset of a sample holds when its last character is cut', () => {
  expect(userTextEncoding(Buffer.from('本地新闻').subarray(0, -1))).toBe('utf-8')
  expect(userTextEncoding(gbk(TEXT))).toBe('gb18030')
})
