// Runs before `npm start` and `npm test`: installs and builds, but only what is missing or out of date.
// It may import nothing but Node's own modules.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const { engines } = JSON.parse(readFileSync('package.json', 'utf8'))
const least = engines.node.replace('>=', '')
if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
  console.error(`w2m needs Node ${least} or later, and this is ${process.versions.node}.`)
  process.exit(1)
}

function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false })
  const inside = stats?.isDirectory() ? readdirSync(path).map((name) => changedAt(join(path, name))) : []
  return Math.max(stats?.mtimeMs ?? 0, ...inside)
}

function lockedPackages(path) {
  return changedAt(path) === 0 ? {} : JSON.parse(readFileSync(path, 'utf8')).packages
}

function run(doing, command) {
  console.error(`${doing}…`)
  if (spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status !== 0) process.exit(1)
}

const installed = lockedPackages('node_modules/.package-lock.json')
const isInstalled = Object.entries(lockedPackages('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
)
if (!isInstalled) {
  run(
    'Installing dependencies',
    'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
  )
}

const sources = ['src', 'scripts', 'tsconfig.json', 'package-lock.json']
if (changedAt('dist/.built') < Math.max(...sources.map(changedAt))) run('Building', 'node scripts/build.js')
