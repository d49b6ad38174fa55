import { join } from 'node:path'
import { expect, test } from 'vitest'
import { jobSchema, readJobFile } from '../../../src/apps/crawl/job.ts'
import { tempFolder } from '../../support/folder.ts'

const read = (content) => readJobFile(join(tempFolder({ 'job.yaml': content }), 'job.yaml'))

const JOB = `categories:
  Electronics:
    Phones: [手机, Mobile phones]
sources:
  - start: http://shop.example.com/list?cat=7&page={page}
    category: 手机
    records:
      select: ul.goods
      item: li
      fields:
        title: { select: .name }
        price: { select: .price }
    require: [title, price]
`

test('a job gets its defaults, and parses to itself after a trip through JSON', () => {
  const job = read(JOB)
  expect(job).toMatchObject({ version: 1, delay: 1000, adapt: true, sitemaps: true, pictures: false })
  expect(jobSchema.parse(JSON.parse(JSON.stringify(job)))).toEqual(job)
})

test('a job as people save and type it is the same job', () => {
  const typed = [
    `\ufeff${JOB.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${JOB}`, 'utf16le'),
    JOB.replace('{page}', '%7Bpage%7D'),
    JOB.replace('[title, price]', 'title, price'),
    JOB.replace('[手机, Mobile phones]', '[手机，Mobile phones]'),
  ]
  for (const content of typed) expect(read(content)).toEqual(read(JOB))
})

test.each([
  ['require:', 'requires:', /job.yaml:13: .*did you mean "require"/],
  ['[title, price]', '[title, prize]', /:13: .*no field is named "prize"; did you mean "price"/],
  ['category: 手机', 'category: Phone', /:6: .*"Phone" is not in "categories"; did you mean/],
  ['http://shop', 'ftp://shop', /:5: .*only http and https/],
  ['?cat=7&page=', '#page=', /:5: .*after "#"/],
  ['category: 手机', 'next: a.more', /:5: .*one way of paging/],
  ['category: 手机', 'currency: yuan', /:6: .*currency code/],
  ['category: 手机', 'json: { fields: { title: "a..b" } }', /:6: .*neither a path/],
  ['category: 手机', 'json: { fields: { title: a } }', /:7: .*this source has "json"/],
  ['sources:', 'exclude: "(?=a)"\nsources:', /:4: .*look-ahead/],
  ['sources:', 'version: 2\nsources:', /:4: version 2 needs a newer w2m/],
  ['sources:', 'sources:\n  - http://shop.example.com/list?page=1&cat=7', /:6: .*same address/],
])('changing "%s" to "%s" is an error with its line and cause', (from, to, message) => {
  expect(() => read(JOB.replace(from, to))).toThrow(message)
})
