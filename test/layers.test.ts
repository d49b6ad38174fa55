import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

/** From the top down. Imports point down this list, and folders in one row do not import each other. */
const LAYERS = [
  ['cli'],
  ['tools/graph', 'tools/simulation', 'tools/demo'],
  ['index.ts'],
  ['node'],
  ['apps/portal', 'apps/sites', 'apps/crawl', 'apps/control'],
  ['collections', 'search'],
  ['retrieval'],
  ['ingest', 'replication'],
  ['p2p', 'origin', 'storage', 'workers', 'http'],
  ['usage', 'files'],
  ['render', 'rules'],
  ['engine'],
  ['client'],
  ['i18n'],
  ['model'],
]

/** What a reader takes in at a glance. */
const MAX_FILES_IN_FOLDER = 22

const source = fileURLToPath(new URL('../src/', import.meta.url))
const files = readdirSync(source, { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts'))

/** Each file's imports within src/: of values and of types, static and on first use. */
const imports = new Map(
  files.map((file) => {
    const found = readFileSync(source + file, 'utf8').matchAll(/(?:from |import |import\()'(\.[^']+\.ts)'/g)
    return [file, Array.from(found, ([, path]) => posix.join(posix.dirname(file), path))]
  }),
)

const partOf = (file) => LAYERS.flat().find((part) => file === part || file.startsWith(`${part}/`))
const depthOf = (file) => LAYERS.findIndex((row) => row.includes(partOf(file)))

function wrongImports(graph) {
  return [...graph].flatMap(([from, targets]) =>
    targets
      .filter((to) => partOf(to) !== partOf(from) && depthOf(to) <= depthOf(from))
      .map((to) => `${from} -> ${to}`),
  )
}

function circlesIn(graph) {
  const circles = []
  const done = new Set()
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '))
    else if (!done.has(file)) {
      for (const next of new Set(graph.get(file))) visit(next, [...path, file])
      done.add(file)
    }
  }
  for (const file of graph.keys()) visit(file, [])
  return circles
}

test('every file belongs to a layer', () => {
  expect(files.filter((file) => partOf(file) === undefined)).toEqual([])
})

test('imports point down the layers', () => {
  expect(wrongImports(imports)).toEqual([])
})

test('no files import each other in a circle, types included', () => {
  expect(circlesIn(imports)).toEqual([])
})

test('no folder has more files than can be seen at a glance', () => {
  const folders = files.map(posix.dirname)
  const isCrowded = (folder) => folders.filter((other) => other === folder).length > MAX_FILES_IN_FOLDER
  expect([...new Set(folders)].filter(isCrowded)).toEqual([])
})

test('these checks see the real imports, and find a wrong one', () => {
  expect(imports.get('index.ts')).toContain('node/compose.ts')
  const graph = new Map([
    ['p2p/a.ts', ['origin/b.ts', 'model/c.ts']],
    ['model/c.ts', ['p2p/a.ts']],
  ])
  expect(wrongImports(graph)).toEqual(['p2p/a.ts -> origin/b.ts', 'model/c.ts -> p2p/a.ts'])
  expect(circlesIn(graph)).toEqual(['p2p/a.ts -> model/c.ts -> p2p/a.ts'])
})
