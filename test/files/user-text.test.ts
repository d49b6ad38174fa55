import { join } from 'node:path'
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js'
import { expect, test } from 'vitest'
import { readUserText } from '../../src/files/user-text.ts'
import { tempFolder } from '../support/folder.ts'

const TEXT = 'name: 本地新闻\nurl: /news/\n'
const read = (bytes) => readUserText(join(tempFolder({ 'site.yaml': bytes }), 'site.yaml'))

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-8 with CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('a file in %s gives the same text', (_, bytes) => {
  expect(read(bytes)).toBe(TEXT)
})

test.each([
  ['GBK', createMultibyteEncoder('gbk')(TEXT)],
  ['Big5, which is also valid GBK', createMultibyteEncoder('big5')('name: 海島郵報\n')],
  ['Latin-1', Buffer.from('a: 1\nname: Lumière\n', 'latin1')],
  ['a picture', Buffer.from('\x89PNG\r\n', 'latin1')],
])('%s is refused, not misread', (_, bytes) => {
  expect(() => read(bytes)).toThrow('site.yaml: this is not text in UTF-8; save the file as UTF-8')
})

test('a missing file, a folder and a huge file are each named as such', () => {
  const folder = tempFolder({ huge: Buffer.alloc(5_000_001, 'a') })
  expect(() => readUserText(join(folder, 'none'))).toThrow('none: no such file')
  expect(() => readUserText(folder)).toThrow('this is a folder')
  expect(() => readUserText(join(folder, 'huge'))).toThrow('limit of 5 MB')
})
