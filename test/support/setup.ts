import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHROMIUM_HINT, findChromium } from '../../src/files/chromium.ts'

/** Runs once around all tests. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'w2m-tests-'))
  process.env.TEST_RUN_FOLDER = folder
  // No test may meet the developer's own node, settings or proxy.
  process.env.XDG_DATA_HOME = folder
  for (const name of Object.keys(process.env))
    if (/^W2M_|^(?:https?|no)_proxy$/i.test(name)) delete process.env[name]

  return async () => {
    await rm(folder, { recursive: true, force: true })
    if (findChromium() === undefined)
      console.warn(`Browser tests need Chromium, and skip without it: ${CHROMIUM_HINT}.`)
  }
}
