import { expect, test } from 'vitest'
import { downloadNameOf } from '../../src/origin/download-name.ts'

test.each([
  ['attachment; filename="Bericht M\xc3\xa4rz.pdf"', 'Bericht März.pdf'],
  ['attachment; filename="Bericht M\xe4rz.pdf"', 'Bericht März.pdf'],
  ['attachment; filename="Gr\xf6\xdfe.pdf"', 'Größe.pdf'],
  ['attachment; filename=Bericht M\xe4rz.pdf;', 'Bericht März.pdf'],
  [`attachment; filename="b.pdf"; filename*=UTF-8''%E6%8A%A5%E5%91%8A.pdf`, '报告.pdf'],
  [`attachment; filename*=iso-8859-1'de'M%E4rz.pdf`, 'März.pdf'],
  [`attachment; filename*=GBK''%B1%A8%B8%E6.pdf`, '报告.pdf'],
  ['attachment; filename="\xb1\xa8\xb8\xe6.pdf"', '报告.pdf'],
  ['attachment; filename="2024\xc4\xea.pdf"', '2024年.pdf'],
  ['attachment;filename=%E6%8A%A5%E5%91%8A.pdf', '报告.pdf'],
  ['attachment; filename="100% \\"a;b\\".txt"', '100% "a;b".txt'],
  ['attachment; filename="../../a%0D%0Ab%E2%80%AE.txt"', 'a__b_.txt'],
  ['attachment; filename=""', 'get.php'],
  [undefined, 'get.php'],
])('%j names %s', (header, name) => {
  expect(
    downloadNameOf({ url: 'http://a.test/get.php?id=1', headers: { 'content-disposition': header } }),
  ).toBe(name)
})

test.each(['%B1%A8%B8%E6.pdf', '%E6%8A%A5%E5%91%8A.pdf'])('the path /%s names 报告.pdf', (path) => {
  expect(downloadNameOf({ url: `http://a.test/${path}`, headers: {} })).toBe('报告.pdf')
})

test('a path is decoded once', () => {
  expect(downloadNameOf({ url: 'http://a.test/%E6%8A%A5%20100%2520.pdf', headers: {} })).toBe('报 100%20.pdf')
})
