/**
 * The first release put sites' pages into the Blocks Table, where any member could read them. Their records
 * have a variant that starts so. A node neither keeps nor serves them.
 */
export const SITE_VARIANT = 'site:'

export function isSiteRecord(variant: string): boolean {
  return variant.startsWith(SITE_VARIANT)
}
