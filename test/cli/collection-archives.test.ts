import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { page } from '../collections/archives/site.ts'
import { response, warcGz } from '../collections/archives/writers.ts'
import { runCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

const ARCHIVE = warcGz([
  response('http://harbour.example/', page('Harbour')),
  response('http://harbour.example/gone', '', { status: 404 }),
])

test("import and export take paths from the user's folder, though the node runs in another", async () => {
  const node = await spawnNode(['--no-fetch'], { cwd: tempFolder() })
  const cwd = tempFolder({ '港口 2024.WARC.GZ': ARCHIVE, 'cut.warc.gz': ARCHIVE.subarray(0, -9) })
  const run = (...args) => runCommand(['collection', ...args, '--data', node.data], { cwd })
  try {
    const imported = await run('import', '港口 2024.WARC.GZ')
    expect(imported.stdout).toContain('Imported "港口-2024": 1 page, 0 pictures and 0 files in ')
    expect(imported.stdout).toContain('Not kept: http://harbour.example/gone: the origin answered 404.')
    expect(imported).toMatchObject({ code: 0, stderr: expect.stringContaining('checking: ') })

    expect(await run('export', '港口-2024', 'book.epub')).toMatchObject({ code: 0 })
    expect(existsSync(join(cwd, 'book.epub'))).toBe(true)
    expect(await run('import', 'cut.warc.gz')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('cut.warc.gz is cut short'),
    })
  } finally {
    await node.stop()
  }
})
