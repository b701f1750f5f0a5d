export function Bubble({ role, text }: { role: 'system' | 'user' | 'assistant'; text: string }) {
  return role === 'system' ? null : <p className={role}>{text}</p>
}
