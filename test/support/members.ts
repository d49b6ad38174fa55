import { expect } from 'vitest'
import { runCommand } from './command.ts'

type InFolder = { data: string }

/** Runs `w2m-node` on a node's folder, and gives what it printed. */
export async function commandOn({ data }: InFolder, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runCommand([...args, '--data', data])
  expect(code, stderr).toBe(0)
  return stdout.trim()
}

export const invite = (node: InFolder, name: string) => commandOn(node, 'invite', '--name', name)

/** Each line of `member list`, as its state and its peer IDs, by name. */
export async function membersOf(node: InFolder) {
  const { members } = JSON.parse(await commandOn(node, 'member', 'list', '--json'))
  return Object.fromEntries(
    members.map(({ name, state, peers }) => [name, [state, ...peers.map(({ id }) => id)]]),
  )
}
