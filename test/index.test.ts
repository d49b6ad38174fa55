import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import * as library from '../src/index.ts'
import { runCommand } from './support/command.ts'
import { tempFolder } from './support/folder.ts'

const root = fileURLToPath(new URL('..', import.meta.url))
const page = readFileSync(join(root, 'docs/library.md'), 'utf8')
const [adapting, networking] = Array.from(page.matchAll(/```js\n(.*?)```/gs), (match) => match[1])

/** Runs a program that has the built package installed. */
function run(program, env = {}) {
  const cwd = tempFolder({ 'program.mjs': program })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(root, join(cwd, 'node_modules/w2m'))
  return runCommand(['program.mjs'], { cwd, env, launcher: [process.execPath] })
}

test('the library exports what its page says, and no more', () => {
  expect(Object.keys(library).sort()).toEqual(['adapt', 'createNode'])
})

test('the example of adapt runs, and loads no libp2p', async () => {
  const { stdout, stderr } = await run(adapting, { NODE_DEBUG: 'esm' })
  expect(stdout).toContain('Hi <p>Hello, <a href="https://example.com/world">world</a>.</p>')
  expect(stderr).toContain('node_modules/parse5/')
  expect(stderr).not.toContain('libp2p/')
})

test('the example of createNode joins two nodes, and its process ends by itself', async () => {
  const { code, stdout } = await run(networking)
  expect(stdout).toContain('peers: 1')
  expect(code).toBe(0)
})

test('a misspelt setting is refused with a suggestion', async () => {
  await expect(library.createNode({ bootstap: [] })).rejects.toMatchObject({
    code: 'bad-settings',
    message: expect.stringContaining('bootstrap'),
  })
})
