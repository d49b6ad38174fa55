// The public HTTP cache tests (github.com/http-tests/cache-tests), through a site file of two lines.
// Everything runs on loopback.
//   npm run build && npx tsx bench/site-cache.ts CACHE_TESTS
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { Command } from 'commander'
import { reportText } from '../src/render/report.ts'
import { spawnNode } from '../test/support/command.ts'
import { tempFolder } from '../test/support/folder.ts'
import { startOrigin } from '../test/support/origin.ts'

interface Suite {
  tests: Array<{ id: string; kind?: string; browser_only?: boolean }>
}

const command = new Command('bench/site-cache.ts')
  .argument('<cache-tests>', 'A checkout of the tests, whose server listens on loopback.')
  .option('--all', 'Also list the optional tests that fail.')
  .parse()

// The tests import undici, so a copy of them is given this project's packages.
const folder = tempFolder()
for (const part of ['tests', 'test-engine'])
  cpSync(join(command.args[0] as string, part), join(folder, part), { recursive: true })
symlinkSync(fileURLToPath(new URL('../node_modules', import.meta.url)), join(folder, 'node_modules'))
const load = (path: string) => import(pathToFileURL(join(folder, path)).href)
const suites: Suite[] = (await load('tests/index.mjs')).default
const { determineTestResult, resultTypes } = await load('test-engine/lib/results.mjs')

const probe = await startOrigin()
await probe.stop()
const origin = spawn(process.execPath, [join(folder, 'test-engine/server/server.mjs')], {
  env: {
    npm_config_protocol: 'http',
    npm_config_port: String(probe.port),
    npm_config_pidfile: join(folder, 'pid'),
  },
  stdio: ['ignore', 'pipe', 'inherit'],
})
process.once('exit', () => origin.kill())
await once(origin.stdout, 'data')
const sites = tempFolder({ 'site.yaml': `origin: http://127.0.0.1:${probe.port}\ndomains: [127.0.0.1]` })
const node = await spawnNode(['--sites', sites, '--client-rate', '1000000'])
try {
  const { stdout } = await promisify(execFile)(process.execPath, [join(folder, 'test-engine/cli.mjs')], {
    env: { npm_config_base: node.url, npm_config_id: '', npm_package_config_id: '' },
  })
  const results = JSON.parse(stdout)
  const sections = ['required', 'optimal'].map((kind) => {
    const tests = suites
      .flatMap((suite) => suite.tests)
      .filter((test) => (test.kind ?? 'required') === kind && !test.browser_only)
    const failed = tests.filter(({ id }) => determineTestResult(suites, id, results) !== resultTypes.pass)
    const rows = failed.map(({ id }) => [
      id,
      results[id]?.[1]?.slice(0, 90) ?? 'a test that it depends on fails',
    ])
    const isListed = rows.length > 0 && (kind === 'required' || command.opts().all)
    return {
      heading: `${tests.length - failed.length} of ${tests.length} ${kind} tests pass`,
      parts: isListed ? [{ table: { columns: ['Failed', 'Cause'], rows } }] : [],
    }
  })
  console.log(reportText({ title: 'HTTP cache tests', sections }))
} finally {
  await node.stop()
  origin.kill()
}
