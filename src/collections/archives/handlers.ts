import { extname } from 'node:path'
import { writeWholeFile } from '../../files/whole-file.ts'
import type { CommandHandlers } from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'
import type { Store } from '../../storage/store.ts'
import type { Workers } from '../../workers/workers.ts'
import type { Collections } from '../collections.ts'
import { paced } from '../progress.ts'
import { exportW2m } from '../w2m-file/export.ts'
import { isW2mFile } from '../w2m-file/format.ts'
import type { W2mImporter } from '../w2m-file/import.ts'
import { exportCollection, importCollection } from './commands.ts'
import type { ArchiveImporter } from './import.ts'
import { startOf } from './open.ts'

/** `collection import` and `export`, and their choice by the type of file. */
export function handleArchiveCommands(
  commands: CommandHandlers,
  collections: Collections,
  store: Store,
  workers: Workers,
  importer: ArchiveImporter,
  w2mImporter: W2mImporter,
): void {
  commands.handle(importCollection, async ({ file, ...options }, { signal, report }) => {
    const context = { signal, report: paced(report) }
    // A split ZIM file has no file of its own name, and the other importer says what is wrong with a path.
    const start = await startOf(file).catch(() => '')
    return isW2mFile(start)
      ? w2mImporter.import(file, options, context)
      : importer.import(file, options, context)
  })

  commands.handle(exportCollection, async ({ name, file, since }, context) => {
    const { signal } = context
    const report = paced(context.report)
    const type = extname(file).toLowerCase()
    if (type === '.w2m') return exportW2m(collections, store, { name, file, since }, { signal, report })
    if (type !== '.epub') throw new W2mError('bad-request', `${file} must end in .w2m or .epub`)
    if (since !== undefined)
      throw new W2mError('bad-request', '--since needs a .w2m file: a book is always whole')
    const collection = collections.getOne(name)
    const total = collection.root.pages
    if (total === 0) throw new W2mError('not-found', `"${name}" has no page to make a book of`)
    const { Book } = await import('../epub/book.ts')
    const book = new Book(collection, workers, signal)
    const bytes = await writeWholeFile(file, () => book.stream((step, done) => report({ step, done, total })))
    return { file, bytes, pages: book.chapters.length, pictures: book.pictures.length, files: 0 }
  })
}
