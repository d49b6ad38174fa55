import { execFile } from 'node:child_process'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { runCommand, spawnNode } from './support/command.ts'
import { tempFolder } from './support/folder.ts'
import { startOrigin } from './support/origin.ts'
import { makePdf, text } from './support/pdf.ts'

// Each way to get w2m, tried on the last commit in a folder of its own. These need git and the npm registry.
vi.setConfig({ testTimeout: 900_000 })

const PAGE = '<title>Installed</title><p>This page went through an installed node.</p><img src="dot.png">'
const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error']

const clone = tempFolder()

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd })).stdout.trim()
}

beforeAll(async () => {
  // What the npm that started this run has set would steer the ones that it starts.
  for (const name of Object.keys(process.env)) {
    if (/^npm_(package|lifecycle|command|config_(local_|global_)?prefix)/.test(name)) delete process.env[name]
  }
  await run(clone, 'git', 'clone', '--quiet', fileURLToPath(new URL('..', import.meta.url)), '.')
})

/** Reads a page and its picture through a node, which takes the workers, SQLite and sharp. */
async function expectNodeServes(launcher: string[], cwd: string) {
  const origin = await startOrigin({
    '/': PAGE,
    '/dot.png': { headers: { 'content-type': 'image/png' }, body: Buffer.from(DOT, 'base64') },
  })
  onTestFinished(origin.stop)
  const node = await spawnNode([], { launcher, cwd })
  onTestFinished(async () => void (await node.stop()))
  expect(await (await fetch(`${node.url}/read?url=${origin.url()}`)).text()).toContain('an installed node')
  expect((await fetch(`${node.url}/image?width=180&url=${origin.url('/dot.png')}`)).status).toBe(200)
  await node.stop()
}

async function expectCommandWorks(command: string) {
  const cwd = tempFolder({ 'page.html': PAGE, 'a.pdf': makePdf([text(50, 200, '渡船', 10, 'Chinese')]) })
  await expectNodeServes([command], cwd)
  const adapted = await runCommand(['adapt', 'page.html', '--url', 'http://site.test/'], {
    launcher: [command],
    cwd,
  })
  expect(adapted).toMatchObject({ code: 0, stdout: expect.stringContaining('an installed node') })
  // Chinese text needs the tables that come with pdf.js.
  expect((await runCommand(['adapt', 'a.pdf'], { launcher: [command], cwd })).stdout).toContain('渡船')
  // A command that imports a development dependency fails only here.
  for (const name of ['demo', 'site', 'crawl', 'export', 'graph', 'simulate', 'status', 'invite', 'key']) {
    expect(await runCommand([name, '--help'], { launcher: [command], cwd })).toMatchObject({
      code: 0,
      stderr: '',
    })
  }
}

test('the lock file names no registry', () => {
  expect(readFileSync(join(clone, 'package-lock.json'), 'utf8')).not.toContain('"resolved"')
})

test('in a fresh clone, npm start installs, builds and runs a node, and does not build twice', async () => {
  await expectNodeServes(['npm', 'start', '--'], clone)
  const builtAt = () => statSync(join(clone, 'dist/index.js')).mtimeMs
  const before = builtAt()
  await run(clone, 'npm', 'start', '--', '--version')
  expect(builtAt()).toBe(before)
})

test('a global install of the tarball runs a node and adapts a page', async () => {
  await run(clone, 'node', 'scripts/ready.js')
  const tarball = join(clone, (await run(clone, 'npm', 'pack', '--silent')).split('\n').at(-1)!)
  const prefix = tempFolder()
  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix, ...QUIET, tarball)
  await expectCommandWorks(join(prefix, 'bin/w2m-node'))
})

test('an install from a git URL gives the command, the library and the client', async () => {
  const project = tempFolder({
    'package.json': '{ "private": true }',
    'use.mjs': `import { adapt, createNode } from 'w2m'
      import { createClient } from 'w2m/client'
      const node = await createNode({ http: false, listen: [], data: 'data' })
      await node.stop()
      console.log((await adapt(${JSON.stringify(PAGE)}, { url: 'http://site.test/' })).title, typeof createClient)`,
  })
  await run(project, 'npm', 'install', ...QUIET, `git+${pathToFileURL(clone).href}`)
  await expectCommandWorks(join(project, 'node_modules/.bin/w2m-node'))
  expect(await run(project, 'node', 'use.mjs')).toBe('Installed function')
})
