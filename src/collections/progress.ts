const REPORT_MS = 100

export interface Progress {
  step: string
  done: number
  total: number
  /** Why nothing moves just now. */
  waiting?: string | undefined
}

/** Passes on a step's first and last report, and a few in between. */
export function paced<Report extends Progress>(
  report: (progress: Report) => void,
): (progress: Report) => void {
  let last: Partial<Progress> & { at: number } = { at: 0 }
  return (progress) => {
    const at = performance.now()
    const isSame = progress.step === last.step && progress.waiting === last.waiting
    if (isSame && progress.done < progress.total && at - last.at < REPORT_MS) return
    last = { ...progress, at }
    report(progress)
  }
}
