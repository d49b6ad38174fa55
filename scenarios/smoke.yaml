# The smallest story: five nodes share a site, and go on serving it when the site and one of them die.
# Copy it to begin your own. docs/scenarios.md lists every key and measure.
version: 1
title: Smoke
seed: 1

nodes: 5
roundTrip: 20ms # between any two peers
settings: { prefetch: false } # as the flags of "w2m-node start"

origin:
  pages: 20 # generated; "folder: DIR" serves real ones
  delay: 50ms

phases:
  # Readers sit at the gateways in turn. They favour popular pages, and follow links.
  - name: Browse
    read: { readers: 10, pages: 10, zipf: 0.8, followLinks: 40%, readOn: 50%, think: 50ms }
    expect:
      success: 100%
      originRequestsPerPage: 1

  # What happens at 0s comes before the first read. Each page that was seen is then read to its end.
  - name: The origin and a node die
    events:
      - { origin: off }
      - { crash: 1, which: fullest }
    read: { readers: 4, pick: seen, readOn: 100% }
    expect:
      success: 100%
      rowsLost: 0
      fewestCopies: { atLeast: 3 }
