import type { Command } from 'commander'
import { define as exportFile } from '../collection/export.ts'
import { define as importFile } from '../collection/import.ts'
import { define as list } from '../collection/list.ts'
import { define as remove } from '../collection/remove.ts'

export function define(command: Command): void {
  list(command.command('list'))
  remove(command.command('remove'))
  importFile(command.command('import'))
  exportFile(command.command('export'))
}
