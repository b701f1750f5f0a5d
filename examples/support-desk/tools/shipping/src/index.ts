import { tool } from 'ai'
import { z } from 'zod'

export const trackParcel = tool({
  description: 'Ask the carrier where a parcel is.',
  inputSchema: z.object({ parcel: z.string() }),
  execute: async ({ parcel }) => (await fetch(`${process.env.CARRIER_API}/${encodeURIComponent(parcel)}`)).json(),
})
