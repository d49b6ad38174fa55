import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { STORE_SCHEMA } from '../../../src/storage/schema.ts'
import { openDatabase, versionOf } from '../../../src/storage/sqlite.ts'
import { runCommand, spawnCommand } from '../../support/command.ts'
import { tempFolder } from '../../support/folder.ts'
import { NAMESPACE_HINT, noMountNamespaces, startNamespace } from '../../support/namespaces.ts'
import { checkedRowsOf, expectConsistent, noise, openStore, pageOf, recordOf } from '../support.ts'

const SENDER = '12D3KooWQYhTNQdmr3ArTeUHRYzFg94BKyTkoWBDWez9kSCVe2Xo'
const QUIET = ['--http', '127.0.0.1:0', '--listen', '/ip4/127.0.0.1/tcp/0', '--no-fetch']

/** Writes pages as the first release did. */
function firstFormat(count, paragraphs = 300) {
  const data = tempFolder()
  const path = join(data, 'store.db')
  const db = openDatabase(path, { ...STORE_SCHEMA, migrations: STORE_SCHEMA.migrations.slice(0, 1) })
  const pages = Array.from({ length: count }, (_, n) =>
    pageOf(n, ['menu', `<p>Paragraph of page ${n}</p>`.repeat(paragraphs), noise(n, 1500)]),
  )
  db.transaction(() => {
    for (const page of pages) {
      const { text, signature } = recordOf(page).signed
      const sealed = [text, signature, digestOf(Buffer.concat([Buffer.from(text), signature]))]
      const until = Date.now() + 1e9
      db.run("INSERT INTO snapshots VALUES (?, ?, ?, 0, ?, 'a.example', NULL, ?, ?, ?)", [
        page.id,
        until,
        Date.now(),
        SENDER,
        ...sealed,
      ])
      db.run("INSERT INTO records VALUES (?, 'signer', ?, ?, ?, 'a.example', ?, ?, ?)", [
        digestOf(page.url),
        page.id,
        until,
        SENDER,
        ...sealed,
      ])
      for (const { id, digest, isOutline, body } of checkedRowsOf(page)) {
        db.run('INSERT INTO rows VALUES (?, ?, ?, ?, ?)', [id, digest, Number(isOutline), SENDER, body])
      }
    }
  })
  const tally = db.get('SELECT bytes, blocks FROM senders')
  const { pageno } = db.get("SELECT pageno FROM dbstat WHERE name = 'outlines'")
  db.close()
  return { data, path, pages, tally, indexPage: pageno }
}

function expectWhole({ store, holds }, { pages, tally }) {
  expect(pages.every(holds)).toBe(true)
  expect(pages.map(({ url }) => store.records(url)[0].snapshot)).toEqual(pages.map(({ id }) => id))
  expect({ bytes: store.bytesFrom(SENDER), blocks: store.stats().blocks }).toMatchObject({
    bytes: tally.bytes,
    blocks: tally.blocks,
  })
}

test('rows, records and quotas come over whole, into a smaller file', async () => {
  const old = firstFormat(150)
  const before = statSync(old.path).size
  const opened = openStore({ path: old.path })
  await opened.store.upgrade()
  expectWhole(opened, old)
  expectConsistent(opened.store)
  expect(statSync(old.path).size).toBeLessThan(before / 2)
})

test('a damaged store of format 1 is salvaged and upgraded', async () => {
  const old = firstFormat(50)
  for (const page of [1, old.indexPage]) {
    const path = join(tempFolder(), 'store.db')
    writeFileSync(path, readFileSync(old.path).fill(0, (page - 1) * 4096, page * 4096))
    const opened = openStore({ path })
    await opened.store.upgrade()
    expectWhole(opened, old)
    expectConsistent(opened.store)
  }
})

test('a node that is killed half way goes on where it was', async () => {
  const old = firstFormat(400, 4000)
  const node = spawnCommand(['start', '--data', old.data, ...QUIET])
  await node.waitFor(/Upgrading \S+ to format 2: 1600 rows/)
  await node.waitFor(/Upgrading the store: \d+%/)
  await node.stop('SIGKILL')

  const opened = openStore({ path: old.path })
  const { left } = opened.store.db.get('SELECT count(*) AS left FROM format_1_rows')
  expect(left > 0 && left < 1600).toBe(true)
  await opened.store.upgrade()
  expectWhole(opened, old)
})

test.skipIf(noMountNamespaces)(
  `a disk that is too small is named first, and the room named is enough (${NAMESPACE_HINT})`,
  async () => {
    const old = firstFormat(150)
    const [disk, space] = [tempFolder(), await startNamespace('mount')]
    onTestFinished(space.stop)
    const { size } = statSync(old.path)
    await space.shell(`mount -t tmpfs -o size=${size + 200_000} none ${disk}; cp ${old.path} ${disk}`)
    const args = ['start', '--data', disk, ...QUIET]
    const { code, stderr } = await runCommand(args, { launcher: space.launcher })
    const [, needed] = /needs ([\d.]+) MB free on its disk.*left untouched/.exec(stderr)
    expect(code).toBe(1)
    await space.shell(
      `cmp ${old.path} ${disk}/store.db; mount -o remount,size=${Math.round(size + needed * 1e6) + 100_000} ${disk}`,
    )

    const node = spawnCommand(args, { launcher: space.launcher })
    await node.waitFor(/Read at/)
    await node.stop()
    await space.shell(`cp ${disk}/store.db ${old.path}`)
    expect(versionOf(old.path)).toBe(2)
    expectWhole(openStore({ path: old.path }), old)
  },
)
