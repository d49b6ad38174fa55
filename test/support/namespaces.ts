import { execFile, spawnSync } from 'node:child_process'
import { promisify } from 'node:util'
import { COMMAND, spawnCommand } from './command.ts'

function works(script: string, kind: 'net' | 'mount'): boolean {
  return spawnSync('unshare', [`--${kind}`, 'sh', '-c', script]).status === 0
}

export const noNetworkNamespaces = !works('ip link set lo up && nft add table ip probe', 'net')
export const noMountNamespaces = !works('mount -t tmpfs none /tmp', 'mount')
export const NAMESPACE_HINT = 'needs Linux, root, and the packages iproute2 and nftables'

/**
 * A namespace that lives only as long as its processes. It has no name and no link to the machine's own
 * network or mounts, so even a killed test leaves nothing behind.
 */
export async function startNamespace(kind: 'net' | 'mount') {
  const holder = spawnCommand(['-c', 'echo ready; exec sleep 900'], {
    launcher: ['unshare', `--${kind}`, 'sh'],
  })
  await holder.waitFor(/ready/)
  const pid = String(holder.child.pid)
  const enter = ['--target', pid, `--${kind}`]
  return {
    pid,
    /** For `spawnCommand` and its kin: runs Node inside. */
    node: ['nsenter', ...enter, process.execPath],
    /** The same, for `w2m-node`. */
    launcher: ['nsenter', ...enter, process.execPath, COMMAND],
    shell: (script: string) => promisify(execFile)('nsenter', [...enter, 'sh', '-ec', script]),
    stop: async () => void (await holder.stop('SIGKILL')),
  }
}

export type Namespace = Awaited<ReturnType<typeof startNamespace>>
