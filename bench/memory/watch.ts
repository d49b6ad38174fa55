import { readdirSync, readFileSync } from 'node:fs'
import { memoryOf } from '../load/servers.ts'

const SAMPLE_MS = 20

/** Resident memory of a process and of all that it has started. Pages that they share count in each. */
export function familyMb(pid: number): number {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
      readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' ').filter(Boolean),
    )
    return children.reduce((sum, child) => sum + familyMb(Number(child)), memoryOf(pid).nowMb || 0)
  } catch {
    // A thread or the process ended while it was read.
    return 0
  }
}

/** The highest sample during `work`, or the kernel's mark for the process itself if a peak fell between two. */
export async function peakMbDuring(pid: number, work: () => Promise<unknown>): Promise<number> {
  let peak = 0
  const timer = setInterval(() => {
    peak = Math.max(peak, familyMb(pid))
  }, SAMPLE_MS)
  await work().finally(() => clearInterval(timer))
  return Math.round(Math.max(peak, memoryOf(pid).peakMb))
}
