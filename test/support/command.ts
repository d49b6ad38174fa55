import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { tempFolder } from './folder.ts'

/** The built command: run `npm run build` after changing `src/`. */
export const COMMAND = fileURLToPath(new URL('../../bin/w2m-node.js', import.meta.url))

interface CommandOptions {
  cwd?: string
  env?: Record<string, string | undefined>
  /** Standard input. */
  input?: string | Uint8Array
  /** Goes before the arguments. Default: Node and the built command. */
  launcher?: string[]
}

const running = new Set<ReturnType<typeof spawn>>()
for (const ending of ['exit', 'SIGTERM'] as const) {
  process.once(ending, () => {
    for (const child of running) child.kill('SIGKILL')
    if (ending === 'SIGTERM') process.kill(process.pid, ending)
  })
}

/** Has another program ended too, should the tests be cut short. */
export function endWithTests(child: ReturnType<typeof spawn>) {
  running.add(child)
}

/** Starts `w2m-node` with these arguments, as a process of its own. */
export function spawnCommand(args: string[], { cwd, env, input, launcher }: CommandOptions = {}) {
  const [program, ...before] = launcher ?? [process.execPath, COMMAND]
  const child = spawn(program as string, [...before, ...args], { cwd, env: { ...process.env, ...env } })
  running.add(child)
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
      child.emit('output')
    })
  }
  child.stdin.on('error', () => {}).end(input)
  const exited = once(child, 'close').then(([code, signal]) => {
    running.delete(child)
    return { code: code as number | null, signal: signal as string | null, ...output }
  })

  return {
    child,
    output,
    exited,
    /** Waits until either stream has matched. Fails if the process ends first. */
    async waitFor(pattern: RegExp): Promise<RegExpExecArray> {
      for (;;) {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr)
        if (match !== null) return match
        if (!running.has(child)) throw new Error(`ended before ${pattern}:\n${output.stdout}${output.stderr}`)
        await Promise.race([once(child, 'output'), exited])
      }
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      return exited
    },
  }
}

/** Runs `w2m-node` to its end. */
export function runCommand(args: string[], options?: CommandOptions) {
  return spawnCommand(args, options).exited
}

/**
 * Starts a node on free ports and waits until it serves. It may fetch from 127.0.0.1 and from nowhere
 * else. Pass the `data` of an earlier one to restart it, and its `address` to `--bootstrap` another.
 * A `guarded` one keeps the address guard, and so can fetch nothing.
 */
export async function spawnNode(
  args: string[] = [],
  options: CommandOptions & { data?: string; guarded?: boolean } = {},
) {
  const data = options.data ?? tempFolder()
  const usual = [
    ['--http', '127.0.0.1:0'],
    ['--listen', '/ip4/127.0.0.1/tcp/0'],
    ['--data', data],
    ['--allow-host', '127.0.0.1'],
    options.guarded ? [] : ['--allow-private'],
  ].filter(([flag]) => !args.includes(flag as string))
  const node = spawnCommand(['start', ...usual.flat(), ...args], options)
  const [, url = ''] = await node.waitFor(/Read at +(http:\/\/\S+)\/\n/)
  const [, peerId = ''] = await node.waitFor(/Peer ID +(\S+)\n/)
  const [, address = ''] = await node.waitFor(/Address +(\S+)\n/)
  return { ...node, url, peerId, address, data }
}

export type NodeProcess = Awaited<ReturnType<typeof spawnNode>>
