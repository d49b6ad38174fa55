import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { tempFolder } from './support/folder.ts'

/** From the top down. Folders in one row are strangers to each other. */
const LAYERS = [
  ['cli'],
  ['simulation', 'demo'],
  ['index.ts'],
  ['node'],
  ['portal', 'sites', 'crawl', 'graph'],
  ['serve'],
  ['pages'],
  ['network', 'origin', 'storage'],
  ['usage', 'files'],
  ['render'],
  ['rules'],
  ['engine'],
  ['client'],
  ['model'],
]

const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url))
const heightOf = (name: string) => -LAYERS.findIndex((row) => row.includes(name))

test('every part of src/ belongs to a layer', () => {
  expect(
    readdirSync(inProject('src'))
      .filter((name) => !name.startsWith('.'))
      .sort(),
  ).toEqual(LAYERS.flat().sort())
})

test('the linter refuses every import that points up or sideways, and no other', () => {
  const names = LAYERS.flat()
  const files: Record<string, string> = { 'biome.json': readFileSync(inProject('biome.json'), 'utf8') }
  const forbidden: string[] = []
  for (const from of names) {
    const places =
      from === 'index.ts'
        ? [['index.ts', './']]
        : [
            [`${from}/a.ts`, '../'],
            [`${from}/deep/a.ts`, '../../'],
          ]
    for (const [path, up] of places) {
      const targets = names.filter((to) => to !== from)
      files[`src/${path}`] = targets
        .map((to) => `import '${up}${to === 'index.ts' ? to : `${to}/b.ts`}'\n`)
        .join('')
      forbidden.push(
        ...targets.flatMap((to, line) => (heightOf(to) >= heightOf(from) ? `src/${path}:${line + 1}` : [])),
      )
    }
  }
  const lint = ['lint', '--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none', 'src']
  const biome = inProject('node_modules/@biomejs/biome/bin/biome')
  const { stdout } = spawnSync(process.execPath, [biome, ...lint], {
    cwd: tempFolder(files),
    encoding: 'utf8',
  })
  const refused = [...stdout.matchAll(/noRestrictedImports,file=.*?(src\/.+?),line=(\d+)/g)]
  expect(refused.map(([, path, line]) => `${path}:${line}`).sort()).toEqual(forbidden.sort())
})
