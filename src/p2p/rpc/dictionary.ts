/**
 * Deflate's preset dictionary. Most messages are too short to repeat their own field names, and a record goes to
 * some twenty peers. The commonest words come last, where they are cheapest to point at.
 *
 * These bytes are part of the protocol: any change needs a new protocol ID. Fields are as CBOR writes them, behind
 * a letter that gives their length.
 */
export const DICTIONARY = Buffer.from(
  [
    'gprofile\xabcrunpdowns\xf5esites\x80fenginea2foffers\xf4frelays\xf4fuplink\xf5gfetches\xf5hvariants\x89`',
    'mimage:90:webpmimage:90:jpegnimage:180:webpnimage:180:jpegnimage:360:webpnimage:360:jpeg',
    'nimage:720:webpnimage:720:jpegmacceptsCrawls\xf4jneighboursfcloser',
    '/ip6//p2p-circuit\xa2bidx412D3KooWiaddresses\x81x/ip4/192.168.1./tcp/',
    ',"sequence":,"lastModified":"Mon, Tue, Wed, Thu, Fri, Sat, Sun, 20 GMT"',
    'gfetched\xf5espare\xf5\x82eoffer\x82cput\xa1gbundles\x81\xa4drows\x82\xa3bidx ',
    'dbodyY\x01hencodingbbr\xa3bidx"',
    'frecord\xa2dtexty\x01{"version":1,"url":"https://www..html","variant":"","fetchedAt":1',
    ',"snapshot":"","freshUntil":1,"sourceBytes":,"etag":"\\"\\"","signer":"12D3KooW"}isignatureX@',
    'gleaseMs\x1a\x9a\x7e\xc8\x00jownsRecord\xf4',
  ].join(''),
  'latin1',
)
