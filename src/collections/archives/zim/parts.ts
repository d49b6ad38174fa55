import { type FileHandle, open, readdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { cutShort, damaged } from '../archive.ts'

const CHUNK_BYTES = 256 * 1024

/** A ZIM file, or its parts `.zimaa`, `.zimab` and so on, read as one. */
export class Parts {
  readonly size: number

  private constructor(
    private readonly parts: Array<{ file: FileHandle; start: number; end: number }>,
    readonly isSplit: boolean,
  ) {
    this.size = parts.at(-1)?.end ?? 0
  }

  static async open(path: string): Promise<Parts> {
    const split = await splitPartsOf(path)
    const parts = []
    let start = 0
    try {
      for (const name of split ?? [path]) {
        const part = { file: await open(name), start, end: start }
        parts.push(part)
        start = part.end = start + (await part.file.stat()).size
      }
    } catch (error) {
      await new Parts(parts, false).close()
      throw error
    }
    return new Parts(parts, split !== undefined)
  }

  async read(position: number, length: number): Promise<Buffer> {
    if (length < 0 || position + length > this.size) throw damaged('it points past its own end')
    const bytes = Buffer.allocUnsafeSlow(length)
    for (const { file, start, end } of this.parts) {
      const [from, to] = [Math.max(start, position), Math.min(end, position + length)]
      if (from >= to) continue
      const { bytesRead } = await file.read(bytes, from - position, to - from, from - start)
      if (bytesRead < to - from) throw cutShort('it shrank while it was read')
    }
    return bytes
  }

  async *stream(start: number, end: number): AsyncGenerator<Buffer> {
    if (end > this.size) throw damaged('it points past its own end')
    for (let at = start; at < end; at += CHUNK_BYTES) yield this.read(at, Math.min(CHUNK_BYTES, end - at))
  }

  async close(): Promise<void> {
    await Promise.all(this.parts.map(({ file }) => file.close()))
  }
}

/** As in Kiwix, `a.zim` stands for `a.zimaa` and the rest where there is no such file. */
export async function splitPartsOf(path: string): Promise<string[] | undefined> {
  const [, stem, suffix] = /^(.*\.zim)([a-z]{2})?$/is.exec(basename(path)) ?? []
  if (stem === undefined) return undefined
  const names = await readdir(dirname(path)).catch((): string[] => [])
  if (suffix === undefined && names.includes(stem)) return undefined
  const parts = names.filter((name) => name.slice(0, -2) === stem && /[a-z]{2}$/i.test(name)).sort()
  parts.forEach((name, index) => {
    const wanted = String.fromCharCode(97 + Math.floor(index / 26), 97 + (index % 26))
    if (name.slice(-2).toLowerCase() !== wanted) throw cutShort(`its part ${stem}${wanted} is missing`)
  })
  return parts.length > 0 ? parts.map((name) => join(dirname(path), name)) : undefined
}
