import type { Command } from 'commander'
import { define as list } from '../collection/list.ts'
import { define as remove } from '../collection/remove.ts'

export function define(command: Command): void {
  list(command.command('list'))
  remove(command.command('remove'))
}
