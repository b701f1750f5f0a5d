import { tool } from 'ai'
import { z } from 'zod'

export const refundPolicy = (days: number) =>
  `Check the delivery date before you offer a replacement. Orders older than ${days} days go to a person.`

export const refundOrder = tool({
  description: 'Pay an order back to the card that it was bought with.',
  inputSchema: z.object({ order: z.number() }),
  execute: async ({ order }) => (await fetch(`${process.env.SHOP_API}/refunds/${order}`, { method: 'POST' })).json(),
})
