# Code that shapes a request, or trims its history, with or without text of its own.
- name: provider-request
  kind: adapter
  # In Java, any list has a `stream`.
  languages: &not-java [typescript, python, rust, go]
  words: [completions., responses., generateContent, generate_content, GenerateContent, Converse, .converse, interactions.create, litellm., ollama., toolRunner(, tool_runner(]
  line: \.(create|stream|parse)\(|[gG]enerate_?[cC]ontent|[cC]onverse|ompletion\(|ollama|unner\(
  match:
    call: (chat\.completions|responses)\.(create|stream|parse)$|\.generate_?[cC]ontent(_?[sS]tream|_async)?$|\.converse(_stream)?$|^Converse(Stream)?Command$|\.interactions\.create$|^litellm\.a?completion$|^ollama\.(chat|generate)$|messages\.tool_?[rR]unner$
  captures: &request
    system: [system, instructions, systeminstruction]
    tools: [tools]
    history: [messages, input, contents, prompt]

# Twilio and others have `messages.create` too.
- name: provider-request
  kind: adapter
  languages: *not-java
  words: [messages.create, messages.stream, messages.parse, completion(]
  match: {call: 'messages\.(create|stream|parse)$|^a?completion$'}
  holds: model|max_tokens|\*\*|(?i:anthropic)
  captures: *request

- name: provider-request
  kind: adapter
  words: [invoke_model]
  never: [mbedding, erank]
  match: {call: '\.invoke_model(_with_response_stream)?$'}

- name: provider-request
  kind: adapter
  languages: [go, rust]
  observable: true
  words: [ChatCompletion, MessageNewParams, ResponseNewParams, ChatRequest, GenerateContentConfig, ConverseInput, ConverseStreamInput, CreateResponseArgs, SystemContentBlock, FunctionDeclaration, ToolSpecification, system_instruction, llms.]
  match:
    record: \.(ChatCompletion(Request|Message|NewParams)|(Beta)?MessageNewParams|ResponseNewParams|ChatRequest|GenerateContentConfig|Converse(Stream)?Input)$
    call: ^Create(ChatCompletionRequest|Response)Args\.default$|\.(set_)?system_instruction$|SystemContentBlock\.Text$|(FunctionDeclaration|ToolSpecification)\.(new|default|builder)$|^llms\.(GenerateFromSinglePrompt|TextParts)$
  captures: *request

- name: sdk-request
  kind: adapter
  languages: [typescript]
  words: [generateText(, streamText(, generateObject(, streamObject(]
  match: {call: ^(generate|stream)(Text|Object)$}
  has: [system|instructions|prompt|messages|tools]
  captures: *request

- name: sdk-prompt
  kind: message
  languages: [typescript]
  words: [generateText(, streamText(, generateObject(, streamObject(]
  match: {call: ^(generate|stream)(Text|Object)$}
  has: [prompt]
  needs: sentence
  captures: {text: [prompt]}

- name: request-body
  kind: adapter
  observable: true
  words: ["messages: [", 'messages": [', "messages': [", "messages=["]
  match: {record: "", call: ""}
  has: [model]
  where: {messages: '^\['}
  holds: role
  captures: *request

- name: request-middleware
  kind: adapter
  languages: [typescript]
  words: [transformParams, transformRequestBody]
  match: {record: ""}
  has: [transform(params|requestbody)]
  unless: {transform(params|requestbody): ^(self|options|config)\.}

- name: model-class
  kind: adapter
  words: [LanguageModel, ChatModel, BaseChatOpenAI, LLM, Llm, ChatCompletionClient, "CompletionModel for "]
  line: (class \w+(\([^)]*|\s+(extends|implements) \w*)|impl\b.* \S*)(LanguageModel|ChatModel|BaseChatOpenAI|LLM|Llm|ChatCompletionClient|CompletionModel)
  match: {class: (LanguageModelV\d|ChatModel|BaseChatOpenAI|LLM|Llm|ChatCompletionClient|CompletionModel)$}
  has: ['a?(do)?(chat|generate|create|complete|completion|call|stream)\w*']
  unless: {itself: Fake|Mock|Replay|Disabled}

- name: model-method
  kind: adapter
  words: [_inner_get_response, ") Generate("]
  match: {function: ^(_inner_get_response|Generate)$}
  holds: \A.*(_inner_get_response|\[\]\*schema\.(Agentic)?Message)

- name: request-converter
  kind: adapter
  observable: true
  words: [Messages(, Prompt(, Input(, Tools(, Tools<, Contents(, messages(, message(, tools(, messages_, message_, tools_]
  line: (def|function\*?) _?(convert|prepare|to|build|transform|serialize|format|map)\w*([mM]essages?|Prompt|Input|[tT]ools|Contents)
  match:
    function: ^(convertTo\w*(Prompt|Input|Contents)|_?(prepare|convert|to|format|map|build|transform|serialize)\w*([mM]essages?|[tT]ools)(_(for|to)_\w+|_dicts?)?)$
  unless: {itself: 'UI|Ui|_ui_|[dD]isplay|View|Render|[fF]rom|[rR]esponse_?(?!s)'}
  holds: tool_calls\b|["']tool_(use|result)["']|function_call|functionCall|function_?[dD]eclarations|input_schema|toolSpec|toolChoice|tool_call_id|system_instruction|(case|role:) .system.|\bparameters["']?[=:]|reasoning_content|.type.:\s.thinking

- name: wire-message
  kind: adapter
  observable: true
  words: [tool_call_id]
  match: {record: ""}
  has: [toolcallid]
  where: {role: ^"tool"}
  holds: tool_call_id

- name: wire-message
  kind: adapter
  observable: true
  words: [tool_use_id, function_call_output]
  match: {record: ""}
  has: [tooluseid|callid]
  where: {type: ^"(tool_result|function_call_output)"}
  holds: tool_use_id|call_id

- name: wire-message
  kind: adapter
  observable: true
  words: [functionResponse, toolUseId]
  match: {record: ""}
  where: {functionresponse|toolresult: '^\{'}

- name: chat-template
  kind: adapter
  words: [apply_chat_template(]
  match: {call: \.apply_chat_template$}

- name: history-trimming
  kind: history
  words: [Messages, History, Conversation, _messages, _history, _conversation]
  line: (trim|prune|truncate|compact)_?([mM]essages|[hH]istory|[cC]onversation)\b
  match: {function: '^_?(trim|prune|truncate|compact)_?([mM]essages|[hH]istory|[cC]onversation)$'}
  holds: '[tT]oken|role|Message>'

- name: history-trimming
  kind: history
  words: [trim_messages(, ProcessHistory(]
  match: {call: ^(trim_messages|ProcessHistory)$}

- name: history-trimming
  kind: history
  words: [history_processors=]
  match: {call: ""}
  where: {historyprocessors: '^\['}

- name: history-trimming
  kind: history
  languages: [rust]
  words: [Window, Compactor]
  also: [Vec<Message>]
  match: {class: ""}
  where: {itself: (Sliding|Token)Window|Compactor}
  holds: Vec<Message>
