/** The engine as it ships. Run through tsx, its source would pay for a wrapper around every closure. */
export const { adaptPage }: typeof import('../src/engine/adapt.ts') = await import(
  new URL('../dist/engine/adapt.js', import.meta.url).href
)
export const { adapt }: typeof import('../src/ingest/adapted-page.ts') = await import(
  new URL('../dist/ingest/adapted-page.js', import.meta.url).href
)

/** The CPU time of all the process's threads, so garbage collection counts. */
export function cpuMsOf<Result>(work: () => Result): { result: Result; ms: number } {
  const before = process.cpuUsage()
  const result = work()
  const { user, system } = process.cpuUsage(before)
  return { result, ms: (user + system) / 1000 }
}
