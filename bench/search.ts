/**
 * How well and how fast search answers, through `/api/search` of a real node.
 *
 *   npx tsx bench/search.ts passages FOLDER        CapRetrieval: {zh,en}-{passages,queries}.jsonl.br
 *   npx tsx bench/search.ts manuals APACHE PYTHON  Debian's manual/en and html folders; needs zimwriterfs and kiwix-serve
 *   npx tsx bench/search.ts scale PAGES            `--copies N` stores only one in N pages, and indexes each N times
 *
 * With `--data DIR`, what is built stays there for the next run. `--names N` asks for only so many of each manual.
 */
import { parseArgs } from 'node:util'
import { tempFolder } from '../test/support/folder.ts'
import { manuals } from './search/manuals.ts'
import { passages } from './search/passages.ts'
import { scale } from './search/scale.ts'

const { values, positionals } = parseArgs({
  options: {
    data: { type: 'string' },
    copies: { type: 'string', default: '1' },
    names: { type: 'string', default: 'Infinity' },
  },
  allowPositionals: true,
})
const [part, first = '', second = ''] = positionals
const data = values.data ?? tempFolder()
if (part === 'passages') await passages(data, first)
else if (part === 'manuals') await manuals(data, first, second, Number(values.names))
else if (part === 'scale') await scale(data, Number(first), Number(values.copies))
else throw new Error('say passages, manuals or scale')
