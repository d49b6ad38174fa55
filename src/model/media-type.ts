/** `text/html` of `Text/HTML; charset=gbk`. Empty where no type is named. */
export function mediaTypeOf(contentType: string | undefined): string {
  return (contentType ?? '')
    .replace(/[;,].*/s, '')
    .trim()
    .toLowerCase()
}
