import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { PACKAGE_VERSION } from '../../src/files/package-version.ts'
import { COMMAND, runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

/** Runs the command, and gives the URL of every module that it loaded. */
async function modulesLoadedBy(args: string[], input = '') {
  const folder = tempFolder({
    'register.mjs': `(await import('node:module')).register('./hooks.mjs', import.meta.url)`,
    'hooks.mjs': `import { appendFileSync } from 'node:fs'
      export function load(url, context, next) {
        appendFileSync(new URL('loaded', import.meta.url), url + '\\n')
        return next(url, context)
      }`,
  })
  const launcher = [process.execPath, '--import', pathToFileURL(join(folder, 'register.mjs')).href, COMMAND]
  expect(await runCommand(args, { launcher, input })).toMatchObject({ code: 0, stderr: '' })
  return readFileSync(join(folder, 'loaded'), 'utf8')
}

test.each(['--help', 'start --help', 'adapt - --url http://site.test/'])(
  '%s does not load libp2p',
  async (call) => {
    const loaded = await modulesLoadedBy(call.split(' '), '<p>Some text</p>')
    expect(loaded).toContain('/commander/')
    expect(loaded).not.toContain('libp2p')
  },
)

test('every command that the help lists has a help of its own', async () => {
  const { stdout } = await runCommand(['--help'])
  const names = [...stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name!)
  expect(names).toEqual(
    expect.arrayContaining(['start', 'demo', 'adapt', 'site', 'crawl', 'export', 'graph', 'simulate']),
  )
  for (const name of names) {
    const help = await runCommand(['help', name])
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`Usage: w2m-node ${name}`) })
  }
})

test('--version prints the version alone', async () => {
  expect(await runCommand(['--version'])).toMatchObject({ code: 0, stdout: `${PACKAGE_VERSION}\n` })
})

test.each([
  [['strat'], {}, 'did you mean "start"?'],
  [['join', 'w2m1:aaaq'], {}, '"w2m-node --join INVITATION"'],
  [['w2m1:aaaq'], {}, 'w2m-node: to join a network, run'],
  [['--network-key', 'w2m1:aaaq'], {}, '--network-key: this is an invitation: give it with --join'],
  [['--bootstrap', 'w2m1:aaaq'], {}, '--bootstrap: this is an invitation: give it with --join'],
  [['--boostrap', 'x'], {}, '--bootstrap?'],
  [['start', 'now'], {}, 'too many arguments'],
  [['--http'], {}, 'argument missing'],
  [['--config', 'none.yaml'], {}, 'none.yaml: no such file'],
  [[], { W2M_ALOW_HOST: 'a.test' }, 'did you mean "W2M_ALLOW_HOST"?'],
  [['--allow-private', '--http', '0.0.0.0:0'], {}, '--allow-private is refused'],
])('%j with %j is a wrong call', async (args, env, message) => {
  expect(await runCommand(args, { env })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})

test('a failure exits 1, with one line and no stack', async () => {
  const { code, stderr } = await runCommand(['graph', 'none.tsv'])
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^w2m-node: none\.tsv: .*\n$/)])
})

test('a reader that closes the pipe early is no failure', async () => {
  const input = '<p>One of a great many paragraphs of this page.</p>'.repeat(10_000)
  const { child, exited } = spawnCommand(['adapt', '-', '--url', 'http://site.test/', '--all'], { input })
  child.stdout.destroy()
  expect(await exited).toMatchObject({ code: 0, stderr: '' })
})
