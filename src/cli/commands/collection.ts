import type { Command } from 'commander'
import { define as add } from '../collection/add.ts'
import { define as exportFile } from '../collection/export.ts'
import { define as follow } from '../collection/follow.ts'
import { define as importFile } from '../collection/import.ts'
import { define as list } from '../collection/list.ts'
import { define as refresh } from '../collection/refresh.ts'
import { define as remove } from '../collection/remove.ts'

export function define(command: Command): void {
  add(command.command('add'))
  list(command.command('list'))
  refresh(command.command('refresh'))
  follow(command.command('follow'))
  remove(command.command('remove'))
  importFile(command.command('import'))
  exportFile(command.command('export'))
}
