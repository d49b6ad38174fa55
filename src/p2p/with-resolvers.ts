// libp2p needs Promise.withResolvers, which came with Node 22. Without it, dials fail with ECONNRESET.
Promise.withResolvers ??= <Value>(): PromiseWithResolvers<Value> => {
  const parts = {} as PromiseWithResolvers<Value>
  parts.promise = new Promise<Value>((resolve, reject) => Object.assign(parts, { resolve, reject }))
  return parts
}
