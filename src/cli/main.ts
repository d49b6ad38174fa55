import { Command, CommanderError } from 'commander'
import { PACKAGE_VERSION } from '../files/package-version.ts'
import { didYouMean } from '../files/suggest.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import { EXIT_INTERRUPTED } from './stop-signal.ts'
import { setV8Flags } from './v8-flags.ts'

/** Each has a file of its name in commands/, which exports `define(command)` and is loaded only when it is called. */
const COMMANDS: Record<string, string> = {
  start: 'Runs a node until it is stopped. This is the default.',
  demo: 'Runs a small network and a sample site on this machine.',
  collection: 'Keeps whole sites for reading offline, and carries them between nodes.',
  search: 'Searches the collections of this node and its peers.',
  forget: "Drops one page from this node's cache.",
  adapt: 'Adapts one page, and prints it.',
  site: 'Checks, previews and drafts site files.',
  crawl: 'Crawls from a URL or a job file, or resumes a crawl.',
  export: "Prints a crawl's records, pages, links or errors.",
  graph: 'Analyses the links of a crawl or an edge list.',
  simulate: 'Runs a scenario on real nodes.',
  status: 'Asks a running node how it is doing.',
  invite: "Prints an invitation to this node's network.",
  member: "Lists the network's members, or removes one.",
  key: 'Makes a network key.',
}

const EXIT_FAILURE = 1
const EXIT_WRONG_CALL = 2

/** How long a failed command's open handles may keep the process alive. */
const EXIT_GRACE_MS = 2000

async function run(typed: string[]): Promise<void> {
  const [first = 'start', second] = typed
  const isOwnOption = ['-h', '--help', '-V', '--version'].includes(first)
  const args = typed.length === 0 || (first.startsWith('-') && !isOwnOption) ? ['start', ...typed] : typed
  const called = isOwnOption || first === 'help' ? second : args[0]
  if (called !== undefined && !called.startsWith('-') && !Object.hasOwn(COMMANDS, called)) {
    // An invitation holds the network key, so it is not repeated.
    if (called === 'join' || /w2m\d+:/i.test(called)) {
      throw new W2mError('bad-request', 'to join a network, run "w2m-node --join INVITATION"')
    }
    const mend = didYouMean(called, Object.keys(COMMANDS)) || '; "w2m-node --help" lists them'
    throw new W2mError('bad-request', `there is no command "${called}"${mend}`)
  }

  const program = new Command('w2m-node')
    .description('Makes the web usable on slow links and small screens, alone or in a network of peers.')
    .version(PACKAGE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'w2m-node:')) })
    .addHelpText(
      'after',
      '\n"w2m-node COMMAND --help" lists the options of a command. Those of start need no command.',
    )
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary)
    if (name === called) (await import(`./commands/${name}.ts`)).define(command)
  }
  setV8Flags()
  await program.parseAsync(args, { from: 'user' })
}

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_WRONG_CALL
  if (error instanceof Error && error.name === 'AbortError') return EXIT_INTERRUPTED
  // A fault of the system, such as a full disk, is the user's to mend. Any other is ours, and keeps its stack.
  const isExpected = error instanceof W2mError || (error instanceof Error && 'syscall' in error)
  console.error('w2m-node:', isExpected ? error.message : error)
  return hasCode(error, 'bad-request', 'bad-settings', 'bad-url') ? EXIT_WRONG_CALL : EXIT_FAILURE
}

// A reader such as `head` has all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? process.exitCode : report(error))
})
// A node goes on serving when whatever read its log has gone.
process.stderr.on('error', () => {})

try {
  await run(process.argv.slice(2))
} catch (error) {
  process.exitCode = report(error)
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref()
}
