// Bundles what browsers load. `npm run build` runs it after tsc; a node that runs from source imports it.
import { hash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const source = join(root, 'src/client')
const output = join(root, 'dist/client')

/** The checks in model/ are shared with nodes, but their hash comes from `node:crypto`. */
const portableDigest = {
  name: 'portable-digest',
  setup(bundler) {
    bundler.onResolve({ filter: /\/digest\.ts$/ }, () => ({ path: join(source, 'digest.ts') }))
  },
}

/** `reader/words/zh.js` is the reader's share of `i18n/messages/zh.ts`. English is in the reader's own script. */
const messages = join(root, 'src/i18n/messages')
const WORD_FILES = readdirSync(messages)
  .filter((name) => name !== 'en.ts')
  .map((name) => ({ in: `words:${name}`, out: `reader/words/${name.replace('.ts', '')}` }))

const readerWords = {
  name: 'reader-words',
  setup(bundler) {
    bundler.onResolve({ filter: /^words:/ }, ({ path }) => ({ path: path.slice(6), namespace: 'words' }))
    bundler.onLoad({ filter: /./, namespace: 'words' }, ({ path }) => ({
      contents: `import { labels, common, reader } from './${path}'; export default { ...labels, ...common, ...reader }`,
      resolveDir: messages,
    }))
  },
}

/** Gives each file's bytes by its path below dist/client. */
export async function bundleClient() {
  const files = await bundle([
    'index.ts',
    'reader/reader.ts',
    'reader/reader.css',
    'reader/index.html',
    ...WORD_FILES,
  ])
  const digest = hash('sha256', Buffer.concat([...files.values()])).slice(0, 16)
  return new Map([...files, ...(await bundle(['reader/worker.ts'], { READER_BUILD: `"${digest}"` }))])
}

async function bundle(entryPoints, define = {}) {
  const { outputFiles } = await build({
    absWorkingDir: source,
    entryPoints,
    define,
    outbase: source,
    outdir: output,
    write: false,
    bundle: true,
    minify: true,
    charset: 'utf8',
    format: 'esm',
    // The first with BigInt, which Ed25519 needs.
    target: 'es2020',
    loader: { '.html': 'copy' },
    plugins: [portableDigest, readerWords],
  })
  return new Map(
    outputFiles.map((file) => [relative(output, file.path).replaceAll('\\', '/'), file.contents]),
  )
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = await bundleClient()
  await mkdir(output, { recursive: true })
  // What tsc wrote here imports packages that users don't have. Only the public types stay.
  for (const name of await readdir(output)) {
    if (!['index.d.ts', 'client.d.ts', 'types.d.ts'].includes(name))
      await rm(join(output, name), { recursive: true })
  }
  for (const [name, bytes] of files) {
    await mkdir(dirname(join(output, name)), { recursive: true })
    await writeFile(join(output, name), bytes)
  }
}
