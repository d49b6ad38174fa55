import { COLLECT_TABLES } from './collect-tables.ts'
import { COLLECTION_TABLES } from './collection-tables.ts'
import { FORMAT_1 } from './formats/format-1.ts'
import { FORMAT_2 } from './formats/format-2.ts'
import { DERIVED_KEY_TABLES, KEY_TABLES } from './keys/key-tables.ts'
import { LATER_TABLES } from './later/later-tables.ts'
import { mendStore } from './mend.ts'
import { DERIVED_SEARCH_TABLES, SEARCH_TABLES } from './search-tables.ts'
import type { Schema } from './sqlite.ts'
import { USAGE_TABLES } from './usage-table.ts'

/** The SQL of each part's tables. */
const ADDED_IN_2 = [
  // Bodies, rows and pins.
  FORMAT_2,
  // The first release made these at its first use of them, so a store of format 1 may lack them.
  USAGE_TABLES,
  COLLECTION_TABLES,
  COLLECT_TABLES,
  KEY_TABLES,
  SEARCH_TABLES,
  LATER_TABLES,
]

export const STORE_SCHEMA: Schema = {
  name: 'store',
  // "w2mS"
  applicationId: 0x77326d53,
  migrations: [FORMAT_1, ADDED_IN_2.join(';')],
  derived: [...DERIVED_KEY_TABLES, ...DERIVED_SEARCH_TABLES, 'senders', 'totals', 'draft_counts'],
  mend: mendStore,
}
