import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

let parent = process.env.TEST_RUN_FOLDER

function folderOfThisProcess(): string {
  const folder = mkdtempSync(join(tmpdir(), 'w2m-'))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Makes a folder that holds these files. Under vitest it lies in a folder that the run removes at its end. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}): string {
  parent ??= folderOfThisProcess()
  const folder = mkdtempSync(join(parent, 'w2m-'))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}
