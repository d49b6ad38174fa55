import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const root = fileURLToPath(new URL('..', import.meta.url))
const docs = readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))

const proseOf = (path) => readFileSync(path, 'utf8').replace(/```.*?```/gs, '')
const anchorsOf = (path) =>
  Array.from(proseOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(['README.md', ...docs])('every link in %s leads somewhere', (page) => {
  const path = join(root, page)
  const links = proseOf(path)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)
  const broken = [...links].filter(([, file, anchor]) => {
    const target = file === '' ? path : join(dirname(path), file)
    return !existsSync(target) || (anchor !== '' && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})

test('the README leads to every page', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8')
  expect(docs.filter((page) => !readme.includes(`(${page})`))).toEqual([])
})
