import { Console } from 'node:console'
import { type Logger, pino, stdSerializers, stdTimeFunctions } from 'pino'
import { W2mError } from '../model/errors.ts'
import { harmless } from '../usage/harmless.ts'

export interface LogSettings {
  logLevel: string
}

type Output = NodeJS.WritableStream & { isTTY?: boolean; hasColors?(): boolean }

const COLOURS: Record<string, number> = { trace: 90, debug: 90, info: 32, warn: 33, error: 31, fatal: 31 }

/** Writes lines for a person to a terminal, and JSON Lines to anything else. */
export function createLog({ logLevel }: LogSettings, output: Output = process.stderr): Logger {
  // A console swallows write errors, so a closed pipe or a full disk under the log cannot end the node.
  const lines = new Console({ stdout: output, ignoreErrors: true })
  const format = output.isTTY ? (json: string) => readable(json, output.hasColors?.() ?? false) : harmless
  return pino(
    {
      level: logLevel,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: describeError },
    },
    { write: (json) => lines.log('%s', format(json.trimEnd())) },
  )
}

/** An error with a code is expected, and its message is all there is to say. Any other is a bug. */
function describeError(error: unknown): unknown {
  if (error instanceof W2mError) return { code: error.code, message: error.message }
  return error instanceof Error ? stdSerializers.err(error) : error
}

function readable(json: string, hasColours: boolean): string {
  const { time, level, msg, ...fields } = JSON.parse(json)
  const paint = (colour: number | undefined, text: string): string =>
    hasColours && colour ? `\x1b[${colour}m${text}\x1b[39m` : text
  const words = [
    paint(90, new Date(time).toTimeString().slice(0, 8)),
    paint(COLOURS[level], harmless(String(level)).padEnd(5)),
    harmless(String(msg ?? '')),
  ]
  const frames: string[] = []
  for (const [name, value] of Object.entries<{ message?: unknown; stack?: unknown } | null>(fields)) {
    if (typeof value?.stack === 'string') frames.push(...value.stack.split('\n').filter(isFrame))
    const shown = value?.message ?? value
    if (shown === msg) continue
    const text = typeof shown === 'string' && /^[^\s"=]+$/.test(shown) ? shown : JSON.stringify(shown)
    words.push(paint(90, `${harmless(name)}=`) + harmless(text))
  }
  return [words.join(' '), ...frames.map((frame) => paint(90, harmless(frame)))].join('\n')
}

function isFrame(line: string): boolean {
  return line.startsWith('    at ')
}
