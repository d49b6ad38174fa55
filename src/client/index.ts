export { createClient } from './client.ts'
export type { Block, Client, ClientOptions, Page, ReadOptions } from './types.ts'
