/** Terms are cut and stemmed before they come here. No text and no positions are kept: the blocks have those. */
const TERMS_ONLY = `terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '._-:+#!'"`

/** The index of the collections' words. All of it can be made again from them. */
export const SEARCH_TABLES = `
  -- "version" is the one that is indexed whole, and NULL while that is under way.
  CREATE TABLE search_collections (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version TEXT, analyser INTEGER NOT NULL,
    languages TEXT NOT NULL DEFAULT '', pages INTEGER NOT NULL DEFAULT 0,
    next_page INTEGER NOT NULL, next_block INTEGER NOT NULL
  );
  -- A collection's pages and blocks have their IDs in one range, which FTS5 can search by itself.
  CREATE TABLE search_pages (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, snapshot TEXT NOT NULL,
    first_block INTEGER NOT NULL, blocks INTEGER NOT NULL
  );
  CREATE INDEX search_pages_by_snapshot ON search_pages (snapshot);
  CREATE VIRTUAL TABLE search_page_terms USING fts5(${TERMS_ONLY});
  CREATE VIRTUAL TABLE search_vocabulary USING fts5vocab(search_page_terms, row);
  CREATE VIRTUAL TABLE search_block_terms USING fts5(${TERMS_ONLY})
`

/** A salvage leaves FTS5's tables empty, so these must be too. */
export const DERIVED_SEARCH_TABLES = ['search_collections', 'search_pages']

/**
 * The likely size of the index for a collection of so many packed bytes. Text gives up to 0.8 of its own size, and the
 * bound for each page keeps pictures and files from counting.
 */
export function indexBytesFor({ pages, bytes }: { pages: number; bytes: number }): number {
  return Math.ceil(Math.min(0.8 * bytes, 10_000 * pages))
}

/** For text in which no word repeats. Whoever is told to raise the store's limit should not be refused again. */
export function mostIndexBytesFor({ pages, bytes }: { pages: number; bytes: number }): number {
  return Math.ceil(Math.min(5 * bytes, 200_000 * pages))
}
