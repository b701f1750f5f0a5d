import { tool } from 'ai'
import { z } from 'zod'

const get = async (path: string) => (await fetch(`${process.env.SHOP_API}/${path}`)).json()

export const findOrder = tool({
  description: 'Look up one order by its number.',
  inputSchema: z.object({ order: z.number() }),
  execute: ({ order }) => get(`orders/${order}`),
})

export const listOrders = tool({
  description: 'List the ten latest orders of the customer.',
  inputSchema: z.object({}),
  execute: () => get('orders?limit=10'),
})
