# Semantic Kernel, Microsoft.Extensions.AI, Agent Framework, and the MCP, OpenAI and Anthropic SDKs.
- name: tool-decorator
  kind: tool
  strength: sure
  languages: [csharp]
  words: [McpServerTool]
  line: McpServerTool(Attribute)?\b
  match: {decorator: ^McpServerTool$}
  name-ending: Async
  name-case: snake_case
  captures: {name: [name], signature: [function]}

- name: tool-decorator
  kind: tool
  strength: sure
  languages: [csharp]
  words: [KernelFunction]
  line: '[\[,]\s*KernelFunction(Attribute)?\s*[(,\]]'
  match: {decorator: ^KernelFunction$}
  name-ending: Async
  captures: {name: ["0", name], signature: [function]}

- name: tool-function
  kind: tool
  strength: sure
  languages: [csharp]
  words: [AIFunctionFactory.Create(, McpServerTool.Create(, CreateFromMethod(, CreateFunctionFromMethod(]
  match: {call: '(AIFunctionFactory|McpServerTool)\.Create$|\.Create(Function)?FromMethod$'}
  name-ending: Async
  only-items: true
  captures: {name: [name, functionname, "1"], text: [description, "2"], signature: ["0", method]}

- name: tool-by-position
  kind: tool
  strength: sure
  languages: [csharp]
  words: [CreateFunctionTool(]
  match: {call: \.CreateFunctionTool$}
  captures: {name: [functionname, "0"], text: [functiondescription, "1"], parameters: [functionparameters, "2", "1"]}

- name: tool-class
  kind: tool
  languages: [csharp]
  words: [AIFunction, AITool]
  line: 'class .*: *(AIFunction|AIFunctionDeclaration|AITool)\b'
  match: {class: ^(AIFunction|AIFunctionDeclaration|AITool)$}
  only-items: true
  captures: {name: [name], text: [description], parameters: [jsonschema]}

- name: system-message
  position: message
  strength: sure
  observable: true
  languages: [csharp]
  words: [Role.System, Role.Developer]
  line: Role\.(System|Developer),
  match: {call: '(Message|MessageContent|^new)$'}
  where: {"0": Role\.(System|Developer)$}
  captures: {text: ["1", content]}

- name: system-method
  strength: sure
  observable: true
  languages: [csharp]
  words: [SystemMessage(, SystemChatMessage(, DeveloperMessage, DeveloperChatMessage(, SystemMessageItem(, new ChatHistory(]
  match: {call: '(^|\.)((Add|Create)(System|Developer)Message(Item)?|(System|Developer)ChatMessage|ChatHistory)$'}
  has: ["0"]
  only-items: true
  captures: {text: ["0"]}

- name: system-option
  strength: sure
  languages: [csharp]
  words: [System =]
  match: {record: (Params|Request|^)$}
  has: [system, model|messages]
  needs: words
  captures: {text: [system], tools: [tools], history: [messages]}

- name: agent-instructions
  strength: sure
  languages: [csharp]
  words: [Instructions, instructions, SystemPrompt]
  line: '(Instructions|SystemPrompt) =|instructions:'
  match:
    record: (Agent|Options|AIContext|Settings|Definition|^)$
    call: Agent(Async)?$
  has: [(server)?instructions|(chat)?systemprompt]
  only-items: true
  captures: {text: [instructions, serverinstructions, chatsystemprompt, systemprompt], tools: [tools]}

- name: agent-instructions
  strength: sure
  languages: [csharp]
  words: [AIAgent(]
  match: {call: \.(As|Create)AIAgent$}
  has: ["0"]
  needs: sentence
  captures: {text: ["0", "1"]}

- name: server-instructions
  strength: sure
  languages: [csharp]
  words: [ServerInstructions =]
  match: {assign: ^ServerInstructions$}
  needs: words
  captures: {text: [value]}

- name: injected-message
  kind: message
  observable: true
  languages: [csharp]
  words: [Role.User]
  line: Role\.User,
  match: {call: '(Message|MessageContent|^new)$'}
  where: {"0": Role\.User$}
  needs: sentence
  captures: {text: ["1", content]}

- name: injected-message
  kind: message
  languages: [csharp]
  words: [UserMessage(, UserChatMessage(, InvokePrompt, FromPrompt(]
  match: {call: '(^|\.)((Add|Create)UserMessage|UserChatMessage|InvokePrompt(Streaming)?Async|Create(Function)?FromPrompt)$'}
  needs: sentence
  captures: {text: ["0", prompttemplate]}

- name: server-prompt
  kind: message
  languages: [csharp]
  words: [McpServerPrompt]
  line: McpServerPrompt\b
  match: {decorator: ^McpServerPrompt$}
  captures: {text: [function]}

- name: provider-request
  kind: adapter
  languages: [csharp]
  words: [CompleteChat, CreateResponse, Messages.Create]
  match: {call: '\.(CompleteChat(Streaming)?(Async)?|CreateResponse(Streaming)?Async|Messages\.Create(Streaming)?)$'}
  has: ["0"]
  captures: {system: [system], tools: [tools], history: [messages, "0"]}

- name: model-call
  strength: none
  languages: [csharp]
  words: [ResponseAsync(, ChatMessageContent]
  line: \.Get(Streaming)?(Response|ChatMessageContents?)Async\(
  match: {call: '\.Get(Streaming)?(Response|ChatMessageContents?)Async$'}
  captures: {history: ["0"]}

- name: model-class
  kind: adapter
  languages: [csharp]
  words: [IChatClient, IChatCompletionService]
  line: (class .*:|^\s*[:,]?).*\bIChat(Client|CompletionService)\b(?! \w)
  match: {class: ^IChat(Client|CompletionService)$}
  has: ['get(response|chatmessagecontents)async']
  unless: {itself: Fake|Mock|Delegating}

- name: history-trimming
  kind: history
  languages: [csharp]
  words: [Reducer]
  match: {class: ^IChat(History)?Reducer$, call: '^(ChatHistory(Truncation|Summarization)|(MessageCounting|Summarizing)Chat)Reducer$'}
