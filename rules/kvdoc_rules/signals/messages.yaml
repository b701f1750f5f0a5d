# Messages that a package adds to the conversation.
- name: injected-message
  kind: message
  observable: true
  words: ['"user"', "'user'", RoleUser, schema.User, "::User", .USER]
  line: '[rR]ole.?\s*[:=] ?[^= ]'
  match: {record: "", call: ""}
  has: ['contents?|text|parts']
  where: {role: '^"user"|(User|USER)$'}
  lacks: id|key|createdat
  outside: ^set[A-Z]|useState
  needs: sentence
  captures: {text: [content, contents, text, parts]}

- name: injected-message
  kind: message
  observable: true
  words: [HumanMessage(, UserMessage(, UserPromptPart(, "::user(", _user(, .user(]
  match: {call: '(^|\.)(create|New)?(HumanMessage|UserMessage|UserPromptPart)$|Message\.(user|from_user)$'}
  needs: sentence
  captures: {text: [content, "0"]}

# A bare `.inject(` is dependency injection.
- name: agent-message
  kind: message
  words: [gent.inject(, gent.steer(, gent.followup(, .extend_messages(, .extend_tools(]
  match: {call: '[aA]gent\.(inject|steer|followup)$|\.extend_(messages|tools)$'}

- name: server-prompt
  kind: message
  words: [.prompt, add_prompt(, registerPrompt(]
  line: '@[\w.]*(mcp|server|app)\.prompt|add_prompt\(|registerPrompt\('
  match: {decorator: (mcp|server|app)\.prompt$, call: (mcp|server)\.add_prompt$|\.registerPrompt$}
  captures: {text: [function, "2", "0"]}

- name: tool-output
  kind: message
  languages: [typescript]
  words: [toModelOutput]
  match: {record: ""}
  has: [tomodeloutput]
