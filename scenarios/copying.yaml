# What it costs to copy a page to a peer, new or changed. The readers' own requests between peers are counted too.
version: 1
title: Copying
seed: 1

settings: { prefetch: false }

origin: { pages: 40, freshFor: 5s }

runs:
  - { name: 2 nodes, nodes: 2 }
  - { name: 3 nodes, nodes: 3 }

phases:
  - name: The nodes meet
    for: 3s
    show: []

  - name: New pages
    for: 10s
    read: { readers: 2, pick: each }
    show: [bytesPerNewPage]
    expect: { success: 100%, copyCost: { atMost: 2 } }

  - name: They grow stale
    for: 6s
    show: [peerBytes]
    expect: { rowsWithOwners: 100%, toCopy: 0 }

  # One line is added to each. The reader's first screen still travels whole.
  - name: Changed pages
    for: 10s
    events: [{ origin: change }]
    read: { readers: 2, pick: each }
    show: [bytesPerNewPage]
    expect: { success: 100%, copyCost: { atMost: 1.5 } }
