export const URL = 'https://example.com/a'

/** A page whose main region is this canonical HTML. */
export function pageOf(html, { others = [], all = false, ...head } = {}): never {
  return {
    head: { url: URL, engine: '1', kind: 'page', title: '', language: 'en', direction: 'ltr', ...head },
    regions: [{ role: 'main', label: 'Story', html }, ...others],
    all,
  } as never
}
