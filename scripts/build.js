// Builds dist/ from nothing, so that no file of a deleted source stays in it.
import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
const compiler = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')))

rmSync('dist', { recursive: true, force: true })
// Output goes to standard error, since `npm pack` prints the tarball's name on the other stream.
const statuses = [compiler, 'scripts/bundle-client.js'].map(
  (script) => spawnSync(process.execPath, [script], { stdio: ['ignore', 2, 2] }).status,
)
if (statuses.some((status) => status !== 0)) process.exit(1)
// Written last: ready.js takes a build without it for a broken one.
writeFileSync('dist/.built', '')
