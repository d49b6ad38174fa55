const BYTE_UNITS = ['kB', 'MB', 'GB', 'TB']

/** In powers of 1,000, as providers bill them: `1.25 GB`. */
export function formatBytes(bytes: number): string {
  let text = `${Math.round(bytes)} B`
  let amount = bytes
  for (const unit of BYTE_UNITS) {
    if (amount < 999.5) break
    amount /= 1000
    text = `${Number(amount.toPrecision(3))} ${unit}`
  }
  return text
}

/** The two largest units: `3 h 12 min`. */
export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds))
  const minutes = Math.floor(whole / 60)
  const hours = Math.floor(minutes / 60)
  if (minutes === 0) return `${whole} s`
  if (hours === 0) return `${minutes} min`
  if (hours < 24) return `${hours} h ${minutes % 60} min`
  return `${Math.floor(hours / 24)} d ${hours % 24} h`
}

/** `1 page`, `1,200 pages`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`
}
