import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { fileError } from '../../../files/user-text.ts'
import { YamlFile } from '../../../files/yaml-file.ts'
import { messageOf, W2mError } from '../../../model/errors.ts'
import { type Site, servedDomains } from './site.ts'
import { loadSite } from './site-file.ts'

interface Watched {
  /** The site file, and the templates that its last reading asked for. */
  paths: string[]
  stamp: string
  /** The last good version. */
  site?: Site | undefined
  /** A good version that waits, because another file holds one of its domains. */
  blocked?: Site | undefined
  /** Why the file's last reading failed. */
  fault?: string | undefined
  wasMissing?: boolean
}

/** The site files of a folder, in order of name. */
async function siteFilesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error) => {
    throw fileError(folder, error)
  })
  return names
    .filter((name) => /^[^.#].*\.ya?ml$/i.test(name))
    .sort()
    .map((name) => join(folder, name))
}

/** Keeps the last good version of each site file in a folder. */
export class SiteFolder {
  readonly #watched = new Map<string, Watched>()

  constructor(private readonly folder: string) {}

  get sites(): Site[] {
    return [...this.#watched.values()].flatMap(({ site }) => site ?? [])
  }

  /** For each file that serves no site, the message that names it and says why. */
  get leftOut(): string[] {
    return [...this.#watched.values()].flatMap(({ site, fault }) => (site ? [] : (fault ?? [])))
  }

  /** Reads again what has changed. Gives a message for each new fault. */
  async refresh(): Promise<string[]> {
    const files = await siteFilesIn(this.folder)
    for (const [file, watched] of this.#watched) {
      // Editors save by moving the old file away, so one look that misses a file does not end its site.
      if (watched.wasMissing && !files.includes(file)) this.#watched.delete(file)
      watched.wasMissing = !files.includes(file)
    }
    const faults: string[] = []
    for (const file of files) await this.#read(file).catch((error) => faults.push(messageOf(error)))
    for (const watched of this.#watched.values()) {
      if (watched.blocked === undefined || this.#clashOf(watched.blocked) !== undefined) continue
      ;[watched.site, watched.blocked] = [watched.blocked, undefined]
    }
    return faults
  }

  async #read(file: string): Promise<void> {
    const watched = this.#watched.get(file) ?? { paths: [file], stamp: '' }
    this.#watched.set(file, watched)
    // Stamped before it is read, so that an edit during the reading is seen the next time.
    const stamps = new Map(
      await Promise.all(watched.paths.map(async (path) => [path, await stampOf(path)] as const)),
    )
    if ([...stamps.values()].join() === watched.stamp) return
    const paths = new Set([file])
    watched.blocked = undefined
    watched.fault = undefined
    try {
      if (!(await stat(file).catch(() => undefined))?.isFile()) {
        throw new W2mError('bad-file', `${file}: this is not a plain file`)
      }
      const site = loadSite(file, (path) => paths.add(path))
      const clash = this.#clashOf(site)
      if (clash === undefined) watched.site = site
      else {
        watched.blocked = site
        throw new YamlFile(file).error([clash.key], clash.cause)
      }
    } catch (error) {
      watched.fault = messageOf(error)
      throw error
    } finally {
      watched.paths = [...paths]
      watched.stamp = (
        await Promise.all(watched.paths.map((path) => stamps.get(path) ?? stampOf(path)))
      ).join()
    }
  }

  #clashOf(site: Site): { key: string; cause: string } | undefined {
    for (const other of this.sites) {
      const domain =
        other.file !== site.file && servedDomains(site).find((name) => servedDomains(other).includes(name))
      if (!domain) continue
      const key = site.domains.includes(domain) ? 'domains' : 'replaceDomains'
      return { key, cause: `${key}: ${domain} is already served by ${other.file}` }
    }
    return undefined
  }
}

async function stampOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined)
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'none'
}
