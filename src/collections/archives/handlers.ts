import { extname } from 'node:path'
import { writeWholeFile } from '../../files/whole-file.ts'
import type { CommandHandlers } from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'
import type { Workers } from '../../workers/workers.ts'
import type { Collections } from '../collections.ts'
import { paced } from '../progress.ts'
import { exportCollection, importCollection } from './commands.ts'
import type { ArchiveImporter } from './import.ts'

/** `collection import` and `export`, and their choice by the type of file. */
export function handleArchiveCommands(
  commands: CommandHandlers,
  collections: Collections,
  workers: Workers,
  importer: ArchiveImporter,
): void {
  commands.handle(importCollection, ({ file, ...options }, { signal, report }) =>
    importer.import(file, options, { signal, report: paced(report) }),
  )

  commands.handle(exportCollection, async ({ name, file }, context) => {
    const { signal } = context
    const report = paced(context.report)
    if (extname(file).toLowerCase() !== '.epub')
      throw new W2mError('bad-request', `${file} must end in .epub`)
    const collection = collections.getOne(name)
    const total = collection.root.pages
    if (total === 0) throw new W2mError('not-found', `"${name}" has no page to make a book of`)
    const { Book } = await import('../epub/book.ts')
    const book = new Book(collection, workers, signal)
    const bytes = await writeWholeFile(file, () => book.stream((step, done) => report({ step, done, total })))
    return { file, bytes, pages: book.chapters.length, pictures: book.pictures.length }
  })
}
