import type { Database } from './sqlite.ts'

const MAX_CONTACTS = 32

interface Contact {
  id: string
  addresses: string[]
}

/** The peers that were seen last, the latest first. */
export function readContacts(db: Database): Contact[] {
  return db
    .all<{ id: string; addresses: string }>('SELECT id, addresses FROM contacts ORDER BY seen_at DESC')
    .map(({ id, addresses }) => ({ id, addresses: addresses.split(' ') }))
}

/** Earlier contacts stay until newer ones push them out, so a node that was the last to stop still has some. */
export function keepContacts(db: Database, contacts: Contact[], now: number): void {
  db.transaction(() => {
    for (const { id, addresses } of contacts.slice(0, MAX_CONTACTS)) {
      db.run('REPLACE INTO contacts VALUES (?, ?, ?)', [id, addresses.join(' '), now])
    }
    db.run('DELETE FROM contacts WHERE id NOT IN (SELECT id FROM contacts ORDER BY seen_at DESC LIMIT ?)', [
      MAX_CONTACTS,
    ])
  })
}
