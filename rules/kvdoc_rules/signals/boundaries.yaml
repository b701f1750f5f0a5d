# Where a project hands the parts of a request on. These are no evidence, and only name sinks for the prefix rules.
# A slot that opens with `~` is a pattern for how an argument is spelled.
- name: model-call
  strength: none
  words: [.Chat(, .ChatStream(, .chat(, .achat(, .chat_, .respond(, .response(, .aresponse(, invoke(, .stream(, .Stream(, .astream(, .complete(, .generate(, .Generate(, client.create(]
  line: (?i)(llm|model|provider|client|\bp)\w*(\(\))?\.a?(chat|respon|invoke|stream|complete|generate|create)
  match: {call: '(?i)(llm|model|provider|client|^p)\w*(\(\))?\.a?(chat\w*|respond|response|invoke|stream|complete|generate|create)$'}
  captures:
    system: [system, systemprompt]
    tools: [tools, '~(?i)tool(s|_?def|_?spec)']
    history: [messages, '~(?i)(messages|history|msgs)\W*$']

- name: tool-option
  strength: none
  words: [bind_tools(, bindTools(, .tools(, WithTools(, with_tools(, BindTools(]
  line: ools\([^)]
  match: {call: '(?i)\.(bind_?|with_?)?tools$'}
  captures: {tools: ["0"]}

- name: request-fields
  strength: none
  languages: [go, rust]
  words: ["tools:", "Tools:", "tools,", "Messages:", "messages:"]
  also: [Request]
  line: '([tT]ools|[mM]essages)(: +[^\[&V ]|,)'
  match: {record: Request$}
  has: [tools|messages]
  captures: &request
    system: [system, systemprompt]
    tools: [tools]
    history: [messages]

- name: request-fields
  strength: none
  words: [messages.create(, messages.stream(, ompletions.create(]
  match: {call: '(messages|completions)\.(create|stream)$'}
  captures: *request

- name: tool-definitions
  strength: none
  words: [efinitions(, Defs(, _defs(, _specs(, Specs(, _schemas(, Schemas(, ToolDefinition>]
  line: (def|fn|func|function)\b.*(?i:tool_?(def|spec|schema))
  match: {function: ""}
  holds: \A.*(?i:tool_?(definitions|defs|specs|schemas)\(|Vec<ToolDefinition>+ \{)
  captures: {tools: [value]}

- name: system-text
  strength: none
  words: [ystemPrompt, ystem_prompt, ystem_instruction, ystemInstruction, SYSTEM_PROMPT]
  line: (?i)\b(def|function|fn|func|const|async|private|public|string|\)) _?(get|format|construct|system)\w*|system_?prompt\s*[:+]?=[^=]
  match:
    function: (?i)^_?((get|format|construct)_?\w*)?system_?(prompt|instructions?)(_?text)?$
    assign: (?i)system_?prompt$
  captures: {system: [value]}

- name: system-pair
  position: message
  strength: none
  languages: [python]
  words: [Message(]
  line: Message\(\s*.system.,
  match: {call: Message$}
  where: {"0": ^"system"}
  captures: {role: ["0"], system: ["1"]}

# A hook either returns the history, or changes the one that it is given.
- name: history-hook
  strength: none
  words: [prepareStep, messages.transform, transformContext]
  match: {record: ""}
  has: [preparestep|.*messages\.transform|transformcontext]
  captures: {history: [preparestep, experimental.chat.messages.transform, transformcontext]}
