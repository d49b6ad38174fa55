// Sums vitest's JSON reports into CI's last line. A skipped test fails the run, and so does a run of none.
import { readFileSync } from 'node:fs'

const counts = { passed: 0, failed: 0, skipped: 0 }
for (const path of process.argv.slice(2)) {
  for (const { name, status, assertionResults: tests } of JSON.parse(readFileSync(path, 'utf8'))
    .testResults) {
    for (const test of tests) {
      const outcome = test.status in counts ? test.status : 'skipped'
      counts[outcome]++
      if (outcome !== 'passed') console.log(`${outcome}: ${test.fullName}`)
    }
    // A file that cannot be loaded, or whose hook throws, fails with no failed test.
    if (status === 'failed' && !tests.some((test) => test.status === 'failed')) {
      counts.failed++
      console.log(`failed: ${name}`)
    }
  }
}

const { passed, failed, skipped } = counts
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`)
process.exitCode = passed > 0 && failed + skipped === 0 ? 0 : 1
