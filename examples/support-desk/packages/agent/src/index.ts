import { findOrder, listOrders } from '@desk/orders'
import { refundOrder, refundPolicy } from '@desk/refunds'
import { trackParcel } from '@desk/shipping'
import { generateText, type LanguageModel, type ModelMessage } from 'ai'

export function buildSystemPrompt(tone: string): string {
  const persona = `You are a ${tone} support clerk for an online shop. ` + 'Answer in two sentences, and never guess an order number.'
  return [persona, refundPolicy(30)].join('\n\n')
}

export function reply(model: LanguageModel, messages: ModelMessage[], tone = 'careful') {
  const tools = { findOrder, listOrders, refundOrder, trackParcel }
  return generateText({ model, system: buildSystemPrompt(tone), tools, messages })
}
