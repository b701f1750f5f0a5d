# LangChain4j, Spring AI, and the MCP, OpenAI and Anthropic SDKs. Builders and constants are among the general signals.
- name: tool-decorator
  kind: tool
  strength: sure
  languages: [java]
  words: ["@Tool", "@McpTool", tool.Tool, annotation.Tool]
  line: '@[\w.]*Tool\b'
  match: {decorator: ^(Mcp)?Tool$}
  captures: {name: [name], text: [description, "0"], signature: [function]}

- name: tool-decorator
  kind: tool
  strength: sure
  languages: [java]
  words: ["@DefineKernelFunction"]
  match: {decorator: ^DefineKernelFunction$}
  captures: {name: [name], text: [description], signature: [function]}

# The MCP SDK's record, which has had a title since 0.11.
- name: tool-by-position
  kind: tool
  strength: sure
  languages: [java]
  words: [new Tool(, .Tool(]
  also: [McpSchema]
  match: {call: (^|\.)Tool$}
  has: ["2"]
  lacks: "3"
  captures: {name: ["0"], text: ["1"], parameters: ["2"]}

- name: tool-by-position
  kind: tool
  strength: sure
  languages: [java]
  words: [new Tool(, .Tool(]
  also: [McpSchema]
  match: {call: (^|\.)Tool$}
  has: ["3"]
  captures: {name: ["0"], text: ["2"], parameters: ["3"]}

# The Agent Development Kit.
- name: tool-decorator
  kind: tool
  languages: [java]
  words: ["@Schema"]
  also: [google.adk]
  match: {decorator: ^Schema$}
  has: [description]
  captures: {name: [name], text: [description], signature: [function]}

- name: tool-by-position
  kind: tool
  languages: [java]
  words: [super(]
  also: [extends BaseTool]
  match: {call: ^super\.__init__$}
  has: ["1"]
  needs: words
  captures: {name: ["0"], text: ["1"]}

- name: tool-function
  kind: tool
  languages: [java]
  words: [.addTool(]
  line: addTool\(\w+\.class
  match: {call: \.addTool$}
  only-items: true
  captures: {signature: ["0"]}

- name: prompt-annotation
  strength: sure
  languages: [java]
  words: ["@SystemMessage", service.SystemMessage(]
  match: {decorator: ^SystemMessage$}
  lacks: fromresource
  has-holes: true
  captures: {text: ["0"]}

- name: prompt-annotation
  strength: sure
  languages: [java]
  words: [fromResource]
  match: {decorator: ^SystemMessage$}
  has: [fromresource]
  file: .
  has-holes: true
  captures: {text: [fromresource]}

- name: message-annotation
  kind: message
  languages: [java]
  words: ["@UserMessage(", "@StructuredPrompt("]
  match: {decorator: ^(UserMessage|StructuredPrompt)$}
  has: ["0"]
  has-holes: true
  captures: {text: ["0"]}

- name: message-annotation
  kind: message
  languages: [java]
  words: [fromResource]
  match: {decorator: ^UserMessage$}
  has: [fromresource]
  file: .
  has-holes: true
  captures: {text: [fromresource]}

- name: system-method
  strength: sure
  languages: [java]
  words: [.system(, .defaultSystem(, .systemMessage, SystemMessage(, DeveloperMessage(, .instruction, .systemInstruction(, .systemPrompt(]
  line: \.(system|defaultSystem|systemMessage(Provider)?|add(System|Developer)Message|instructions?|systemInstruction|systemPrompt)\([^)]
  also: [ChatClient, AiServices, AgenticServices, CreateParams, McpServer, Agent]
  match: {call: '\.(system|defaultSystem|systemMessage(Provider)?|add(System|Developer)Message|instructions?|systemInstruction|systemPrompt)$'}
  has: ["0"]
  only-items: true
  captures: {text: ["0"]}

- name: injected-message
  kind: message
  languages: [java]
  words: [UserMessage.from(, .user(, .defaultUser(, .addUserMessage(, userMessage(, reprompt(]
  match: {call: '(^|\.)(UserMessage\.from|user|defaultUser|addUserMessage|userMessage|reprompt)$'}
  needs: sentence
  captures: {text: ["1", "0"]}

- name: server-prompt
  kind: message
  languages: [java]
  words: ["@McpPrompt", "@Prompt"]
  also: [mcp]
  match: {decorator: ^(Mcp)?Prompt$}
  captures: {text: [function]}

- name: guardrail
  kind: adapter
  languages: [java]
  words: [reprompt(]
  match: {call: (^|\.)reprompt$}

- name: provider-request
  kind: adapter
  languages: [java]
  words: [CreateParams.builder(, ChatRequest.builder(, ConverseRequest.builder(]
  match: {chain: '^(\w+\.)*((ChatCompletion|Response|Message)CreateParams|ChatRequest|ConverseRequest)\.builder\(\)'}
  captures: {tools: [tools, toolspecifications], history: [messages]}

- name: provider-request
  kind: adapter
  languages: [java]
  words: [.prompt(]
  also: [ChatClient]
  match: {chain: '\.prompt\(\).*\.(call|stream)\b'}
  captures: {tools: [tools, toolcallbacks], history: [messages]}

- name: model-class
  kind: adapter
  languages: [java]
  words: [ChatModel, ChatLanguageModel]
  line: (implements|extends) .*Chat(Language)?Model\b
  match: {class: ^(Streaming)?Chat(Language)?Model$}
  has: ['(do)?(chat|generate|call|stream)']
  unless: {itself: Fake|Mock|Disabled|^(Streaming)?Chat(Language)?Model$}

- name: request-converter
  kind: adapter
  observable: true
  languages: [java]
  words: [instanceof SystemMessage, case SystemMessage, case SYSTEM, MessageType.SYSTEM]
  match: {function: '(?i)^(to|convert|map|build|create|prepare|format)'}
  unless: {itself: (?i)^map(Row)?$|from}
  holds: instanceof SystemMessage|case S(ystemMessage|YSTEM)|== MessageType\.SYSTEM

- name: history-trimming
  kind: history
  languages: [java]
  words: [WindowChatMemory.]
  match: {call: '^(Message|Token)WindowChatMemory\.(withMax\w+|builder)$'}
