# Shapes that any Python agent has, whatever its framework.
- name: tool-decorator
  language: python
  kind: tool
  strength: sure
  words: [tool, _function]
  hint: '@[\w.]*(tool|ai_function|kernel_function)'
  rule:
    kind: decorator
    regex: '^@([A-Za-z_]+\.)*(tool|tool_plain|function_tool|beta_tool|ai_function|kernel_function|register_tool)(\(|$)'
    all:
      - inside: {has: {field: definition, has: {field: name, pattern: $FUNCTION}}}
      - any:
          - has: {has: {field: arguments, has: {kind: keyword_argument, regex: '^name(_override)?=', has: {field: value, pattern: $NAME}}}}
          - has: {has: {field: arguments, has: {kind: string, nthChild: 1, pattern: $NAME}}}
          - kind: decorator
  sample: "@mcp.tool()\ndef find(order: int): ..."

- name: tool-definition
  language: python
  kind: tool
  strength: sure
  words: [input_schema, inputSchema, parameters]
  hint: 'description.:'
  rule:
    kind: dictionary
    all:
      - has: {kind: pair, regex: '^.name.:', has: {field: value, pattern: $NAME}}
      - has: {kind: pair, regex: '^.description.:', has: {field: value, pattern: $TEXT}}
    any:
      - has: {kind: pair, regex: '^.(input_schema|inputSchema).:|^.parameters.:\s*\{\s*.type.:\s*.(object|OBJECT)'}
      - has: {kind: pair, regex: '^.parameters.:'}
        any: [{inside: {kind: pair, regex: '^.function.:'}}, {has: {kind: pair, regex: '^.type.:\s*.function.'}}]
  observable: true
  sample: 'x = {"name": "find", "description": "Find an order.", "input_schema": {}}'

- name: tool-object
  language: python
  kind: tool
  strength: sure
  words: [Tool, FunctionDeclaration, tool(]
  hint: description=
  rule:
    kind: call
    all:
      - has: {field: function, regex: 'Tool(Param|Definition|Metadata|Spec)?(\.from_[a-z]+)?$|FunctionDe(claration|finition)$|(^|\.)(tool|as_tool|function_tool)$'}
      - has:
          field: arguments
          all:
            - has: {kind: keyword_argument, regex: '^(tool_)?description=', has: {field: value, pattern: $TEXT}}
            - any: [{has: {kind: keyword_argument, regex: '^(tool_)?name=', has: {field: value, pattern: $NAME}}}, {kind: argument_list}]
  sample: Tool(name="find", description="Find an order.", inputSchema={})

- name: tool-class
  language: python
  kind: tool
  words: [Tool, ToolSpec]
  hint: class \w+\([^)]*Tool
  rule:
    kind: class_definition
    all:
      - has: {field: superclasses, regex: 'Tool(Spec|kit)?[\[,)]'}
      - has: {field: body, has: {regex: '^(description(: str)? = |spec_functions|@property\s+def description)'}}
      - any: [{has: {field: body, has: {has: {kind: assignment, regex: '^name[: ]', has: {field: right, pattern: $NAME}}}}}, {kind: class_definition}]
  sample: "class Find(BaseTool):\n    description: str = 'Find an order.'"

- name: system-message
  language: python
  kind: prompt
  strength: sure
  observable: true
  words: [system, developer, SYSTEM]
  hint: role.?\s*[:=]\s*(.(system|developer)|[\w.]*SYSTEM)
  rule:
    any:
      - kind: dictionary
        all:
          - has: {kind: pair, regex: '^.role.:\s*.(system|developer).$'}
          - has: {kind: pair, regex: '^.content.:', has: {field: value, pattern: $TEXT}}
      - kind: call
        has:
          kind: argument_list
          all:
            - has: {kind: keyword_argument, regex: '^role=(.(system|developer).|[A-Za-z.]*\.SYSTEM)$'}
            - has: {kind: keyword_argument, regex: '^(contents?|text)=', has: {field: value, pattern: $TEXT}}
    # A message that is put in a response goes to the caller, not to the model.
    not:
      any:
        - inside: {stopBy: end, kind: call, has: {field: function, regex: (Response|Result)$}}
        - inside: {kind: assignment, inside: {precedes: {regex: '^[^\n]*(Response|Result)\('}}}
  sample: 'x = [{"role": "system", "content": "You answer order questions."}]'

- name: system-option
  language: python
  kind: prompt
  strength: sure
  words: [system, instruction]
  hint: (system(_prompt|_instruction|_message)?|instructions?)\s?=
  rule:
    kind: keyword_argument
    regex: ^(system(_prompt|_instruction|_message)?|instructions?) ?=
    has:
      field: value
      pattern: $TEXT
      any:
        - {regex: '^(\(\s*|\[\s*|(textwrap\.)?dedent\(\s*)?[fr]?["'']', all: [{regex: '[A-Za-z]+ [A-Za-z]+|[\x{4e00}-\x{9fff}]{4}'}]}
        - {kind: identifier, regex: '^[A-Z_]+$'}
    inside:
      any:
        - has: {regex: '^(model|modelId|llm|messages|tools|contents|system_[a-z]+) ?='}
        - follows: {regex: '(?i)(agent|mcp|server|(messages|responses)\.(create|stream))(\[.*\])?$'}
  sample: Agent(name="clerk", instructions="You answer order questions.")

- name: system-prompt-constant
  language: python
  kind: prompt
  strength: sure
  words: [SYSTEM_PROMPT, SYSTEM_MESSAGE, SYSTEM_INSTRUCTION]
  rule:
    kind: assignment
    all:
      - has: {field: left, regex: 'SYSTEM_(PROMPT|MESSAGE|INSTRUCTIONS?)$'}
      - has: {field: right, pattern: $TEXT, regex: '^(\(\s*|(textwrap\.)?dedent\(\s*)?[fr]?["'']+\\?\s*[^\s]+ [^\s]+ [^\s]+'}
  sample: SYSTEM_PROMPT = "You answer order questions."

- name: prompt-constant
  language: python
  kind: prompt
  words: [PROMPT, "prompt =", "prompt: str =", prompt_t, prompt_str, INSTRUCTION, "instructions =", SYSTEM_MESSAGE, TMPL]
  hint: (PROMPT|prompt|INSTRUCTIONS?|instructions|SYSTEM_MESSAGE|TMPL)\w*(:\s*[\w\[\]]+)?\s*=\s*(\(|f?["']|(textwrap\.)?dedent)
  rule:
    kind: assignment
    all:
      - has: {field: left, regex: '(?i)(prompt|instructions?|system_message|tmpl)(_template|_tmpl|_text|_str)?$'}
      - any:
          - has: {field: left, regex: '(?i)system'}
          - has: {field: right, regex: '(?s)You (are|MUST|must|will|have access)|Your (task|job|role|goal)|你是|.{200}'}
      - has: {field: right, pattern: $TEXT, regex: '(?s)^(\(\s*|(textwrap\.)?dedent\(\s*)?[fr]?["''].{15}'}
  sample: SYSTEM_PROMPT = "You answer order questions."

- name: prompt-text
  language: python
  kind: prompt
  words: [You are a, You MUST, Your task is, Your job is, 你是一]
  rule:
    kind: string
    regex: '^[fr]?["'']+\\?\s*(You are an? [^.]{0,60}(assistant|agent|expert|AI|model|specialist)|You MUST (answer|respond|return|call|use)|Your (task|job) is to|你是一[个名位])'
    not: {inside: {any: [{kind: keyword_argument}, {kind: pair}], regex: '(?i)^[^:=]*(placeholder|example|help)'}}
  sample: text = "You are a helpful assistant."

- name: prompt-builder
  language: python
  kind: prompt
  words: [system_prompt]
  hint: def _?(build|create|make|render|generate|compose|assemble)_\w*system_prompt
  rule: {kind: function_definition, has: {field: name, regex: '^_?(build|create|make|render|generate|compose|assemble)_[a-z_]*system_prompt'}}
  sample: "def build_system_prompt(): ..."

- name: prompt-file
  language: python
  kind: prompt
  words: [.md, .txt, .j2, .jinja, .prompt]
  hint: (?:prompt|system)[\w/.'", -]{0,60}\.(md|txt|j2|jinja2?|prompty?)\b
  rule:
    any: [{kind: call, has: {field: function, regex: '(?i)read|load|open|join|path|template'}}, {kind: binary_operator}]
    regex: '^[^\n]{0,120}(prompts?[/"''.][^\n]{0,60}|system[-_a-z]*\.|[-_]prompt\.)(md|txt|j2|jinja2?|prompty?)["'']'
  sample: (HERE / "prompts" / "system.md").read_text()

- name: request-converter
  language: python
  kind: adapter
  observable: true
  words: [messages, tools, _message]
  hint: def _?(prepare|convert|to|format|map|build)_\w*(messages?|tools)
  rule:
    kind: function_definition
    all:
      - has: {field: name, regex: '^_?(prepare|convert|to|format|map|build)_[a-z_]*(messages?|tools)(_(for|to)_[a-z_]+|_dicts?)?$', not: {regex: ui|display|from|response}}
      - has: {field: body, regex: '"tool_calls"|"tool_use"|"tool_result"|function_declarations|"input_schema"|"toolSpec"|tool_call_id|system_instruction'}
  sample: "def _prepare_messages(messages):\n    return [{\"tool_calls\": m.calls} for m in messages]"

- name: wire-message
  language: python
  kind: adapter
  observable: true
  words: [tool_call_id, tool_use_id, function_call_output, toolUseId]
  rule:
    kind: dictionary
    any:
      - all: [{has: {kind: pair, regex: '^.role.:\s*.tool.'}}, {has: {kind: pair, regex: '^.tool_call_id.:'}}]
      - all: [{has: {kind: pair, regex: '^.type.:\s*.(tool_result|function_call_output).'}}, {has: {kind: pair, regex: '^.(tool_use_id|call_id).:'}}]
      - has: {kind: pair, regex: '^.toolResult.:'}
  sample: 'x = {"role": "tool", "tool_call_id": call.id, "content": result}'

- name: history-trimming
  language: python
  kind: history
  words: [_messages, _history, _conversation]
  hint: def _?(trim|prune|truncate|compact)_(messages|history|conversation)
  rule:
    kind: function_definition
    regex: token|role
    has: {field: name, regex: '^_?(trim|prune|truncate|compact)_(messages|history|conversation)$'}
  sample: "def trim_messages(messages, max_tokens): ..."

- name: injected-message
  language: python
  kind: message
  observable: true
  words: ['"role": "user"', "'role': 'user'", 'role="user"', HumanMessage(]
  rule:
    any:
      - {kind: dictionary, has: {regex: '^.role.:\s*.user.'}}
      - {kind: argument_list, any: [{has: {regex: '^role=.user.'}}, {follows: {regex: ^HumanMessage$}}]}
    has: {regex: '^.?contents?.?[:=]\s*[\[(]?\s*f?["'']+[^"'']{0,80}[A-Za-z]+ [a-z]+ [a-z]+'}
  sample: 'messages.append({"role": "user", "content": "Continue from where you stopped."})'

- name: model-class
  language: python
  kind: adapter
  words: [LLM, Llm, ChatModel, ChatCompletionClient]
  hint: class \w+\([^)]*(LLM|Llm|ChatModel|ChatCompletionClient)\b
  rule:
    kind: class_definition
    all:
      - has: {field: superclasses, regex: '(LLM|Llm|ChatModel|ChatCompletionClient)[,)\[]'}
      - has: {field: body, regex: 'def _?a?(chat|generate|create|complete|call|stream)[a-z_]*\('}
    not: {has: {field: name, regex: Fake|Mock|Replay}}
  sample: "class Acme(llm.LLM):\n    def chat(self, messages): ..."

- name: request-body
  language: python
  kind: adapter
  observable: true
  words: ['messages": [', "messages': [", "messages=["]
  rule:
    any: [{kind: dictionary}, {kind: argument_list}]
    all: [{has: {regex: '^.?model.?[:=]'}}, {has: {regex: '^.?messages.?[:=] ?\[\s*\{\s*.role'}}]
  sample: 'post(url, json={"model": model, "messages": [{"role": "user", "content": question}]})'

- name: declared-prompt
  language: python
  kind: prompt
  words: [backstory=, dspy.Signature, '("system",', "('system',"]
  rule:
    any:
      - {kind: keyword_argument, regex: ^backstory=}
      - {kind: class_definition, has: {field: superclasses, regex: dspy\.Signature}}
      - {kind: tuple, regex: '^\(.system.,\s*(f?["''][^"'']* |[A-Z_]+\)|[a-z_]*prompt)', inside: {kind: list}}
  sample: Agent(role="Clerk", backstory="You know every order.")
