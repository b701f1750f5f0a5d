import type { ModelMessage } from 'ai'

const KEPT_TURNS = 6

export function compactHistory(messages: ModelMessage[], summary: string): ModelMessage[] {
  const recap: ModelMessage = { role: 'user', content: `Here is a summary of the conversation so far: ${summary}` }
  return [recap, ...messages.slice(-KEPT_TURNS)]
}
