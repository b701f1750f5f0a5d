# System prompts: where they are handed over, and where they are only defined.
- name: system-message
  position: message
  strength: sure
  observable: true
  words: [system, developer, System, SYSTEM]
  line: '[rR]ole.?\s*[:=] ?[^= ]'
  match: {record: "", call: ""}
  has: ['contents?|text|parts']
  where: {role: '^"(system|developer)"|(System|SYSTEM|system_(message_)?role)(\.\w+\(\))?$'}
  # A chat view's own notices have a key or a time, a schema's members are no values, and a response goes to the caller.
  lacks: key|timestamp|createdat|time
  unless: {content: ^(z|Type|Schema|v)\.}
  outside: ^set[A-Z]|useState|(Response|Result)\(\)$
  captures: {text: [content, contents, text, parts]}

- name: system-message
  position: message
  strength: sure
  observable: true
  words: [SystemMessage, SystemPromptPart(, "::system(", "::System", "_system(", .system(, preamble(, .extend_instructions(]
  match:
    call: (^|\.)(New)?System(Message|PromptPart)(PromptTemplate)?(\.(new|from\w*|systemMessage))?$|Message\.(system|System|(new|from)_system)$|\.(append_)?preamble$
  has: [0|content|text]
  captures: {text: [content, text, "0"]}

- name: system-message
  position: message
  languages: [python, typescript]
  words: [from_messages(, fromMessages(]
  match: {call: 'PromptTemplate\.from_?[mM]essages$'}
  captures: {text: ["0"]}

- name: context-instructions
  strength: sure
  words: [.extend_instructions(]
  match: {call: \.extend_instructions$}
  captures: {text: ["1", instructions]}

- name: system-option
  strength: sure
  observable: true
  words: ["system:", "system=", "system =", 'system"', "system'", "system,", "system }", "System:", ystem_prompt, ystemPrompt, ystem_instruction, ystemInstruction, ystem_message, ystemMessage, nstructions, "nstruction=", "nstruction:", preamble]
  line: (?i)(system(_?(prompt|instruction|message))?|instructions?|preamble)["']?(\s*[,}]|:(?!:)|=[^=]|$)
  also: [odel, llm, essages, tools, Tools, contents, chat_client]
  match: {record: "", call: ""}
  has: ['system(prompt|instructions?|message)?|instructions?|preamble', 'model(id|name|client)?|llm|messages|tools|contents|chatclient']
  needs: words
  captures: &request
    text: [system, systemprompt, systeminstruction, systeminstructions, systemmessage, instructions, instruction, preamble]
    tools: [tools]
    history: [messages, contents, input, prompt]

- name: system-option
  strength: sure
  observable: true
  words: [ystem_prompt, ystemPrompt, ystem_instruction, ystemInstruction]
  line: ystem_?([pP]rompt|[iI]nstruction)["']?\s*[:=]\s*\S
  match: {record: "", call: ""}
  has: [system(prompt|instruction)]
  unless: {itself: 'Log(?![a-z])'}
  needs: sentence
  captures: *request

- name: agent-instructions
  strength: sure
  words: [Agent, _agent(]
  line: ([aA]gent(<.*>|\[.*\])?\(|Agent(Config)? ?\{)
  also: [nstruction, ystemPrompt, ystem_prompt, system_message, backstory]
  match:
    call: (^|\.)(\w*Agent|create_(react_|deep_)?agent|as_agent)$
    record: Agent(Config)?$
  has: ['system(prompt|message)|instructions?|backstory']
  captures:
    text: [systemprompt, systemmessage, instructions, instruction, backstory]
    tools: [tools]

- name: agent-tools
  kind: adapter
  languages: [python]
  words: [Agent, _agent(]
  line: '[aA]gent(\[.*\])?\('
  also: [tools=]
  match: {call: '(^|\.)(\w*Agent|create_(react_|deep_)?agent|as_agent)$'}
  has: [tools]
  only-items: true
  captures: {system: [prompt], tools: [tools]}

- name: server-instructions
  strength: sure
  words: [nstructions]
  line: '[iI]nstructions\s*[:=,}]'
  also: [MCP(, Server(, ServerInfo, ServerOptions, ServerConfig]
  match: {call: (MCP|Server)$, record: Server(Info|Options|Config)$}
  has: [instructions]
  needs: words
  captures: {text: [instructions]}

- name: server-instructions
  strength: sure
  words: [WithInstructions(, with_instructions(]
  match: {call: (^server\.WithInstructions|\.with_instructions)$}
  needs: words
  captures: {text: ["0"]}

- name: prompt-callback
  strength: sure
  languages: [python]
  words: [.system_prompt, .instructions, dynamic_prompt]
  line: '@(\w+\.(system_prompt|instructions)|dynamic_prompt)'
  match: {decorator: \.(system_prompt|instructions)$|^dynamic_prompt$}
  captures: {text: [function]}

- name: system-prompt-constant
  strength: sure
  observable: true
  words: [SYSTEM_PROMPT, SYSTEM_MESSAGE, SYSTEM_INSTRUCTION]
  match: {assign: 'SYSTEM_(PROMPT|MESSAGE|INSTRUCTIONS?)$'}
  needs: sentence
  captures: &value {text: [value]}

- name: prompt-constant
  position: unknown
  observable: true
  words: [SYSTEM_, ystemPrompt, ystem_prompt, ystemMessage, ystem_message, ystemInstruction, ystem_instruction]
  line: (?i)system_?(prompt|message|instruction)\w*(:\s*[\w&'\[\] ]+| string)?\s*:?=\s*(\(|[fr$@]*#*["'`\[]|[\w.]*(dedent|format!|include_str))|^var 
  match: {assign: '(?i)system_?(prompt|message|instructions?)'}
  where: &literal {given: '^("|\[|$)|(dedent|cleandoc|join|format|strip|trim|Sprintf|to_string|read\w*)\(\)$'}
  needs: sentence
  captures: *value

- name: prompt-constant
  position: unknown
  words: [PROMPT, "rompt =", "rompt :=", "rompt: str", rompt_t, rompt_str, romptT, INSTRUCTION, "nstructions =", "nstruction =", PREAMBLE, TMPL, "rompt string", "rompt []byte"]
  line: (?i)(prompt|instructions?|preamble|tmpl)\w*(:\s*[\w&'\[\] ]+| string)?\s*:?=\s*(\(|[fr$@]*#*["'`\[]|[\w.]*(dedent|format!|include_str|Sprintf))|^var 
  match: {assign: '(?i)(prompt|instructions?|preamble|tmpl)(_?(template|text|str))?$'}
  where: *literal
  needs: prompt
  captures: *value

- name: prompt-text
  position: unknown
  words: [You are a, You are the, You MUST, Your task is, Your job is, 你是一]
  match:
    text: (?m)^\s*(You are (an?|the) [^.]{0,60}(assistant|agent|expert|AI|model|specialist)|You MUST (answer|respond|return|call|use)|Your (task|job) is to|你是一[个名位])
  outside: (?i)placeholder|example|help|hint|label
  needs: words
  captures: *value

- name: prompt-builder
  words: [ystemPrompt, ystem_prompt]
  line: (?i)\b(def|function|fn|func|const|async|private|public|string|\)) _?(build|create|make|render|generate|compose|assemble)\w*system_?prompt
  match:
    function: &builder (?i)^_?(build|create|make|render|generate|compose|assemble)\w*system_?prompt
    assign: *builder
  captures: *value

- name: prompt-file
  position: unknown
  words: [".md'", '.md"', ".md`", ".md?", ".txt'", '.txt"', ".txt`", ".txt?", .hbs, ".prompt'", '.prompt"', .prompty, .j2, .jinja, '.st"', ".st'", .liquid, '.yaml"', ".yaml'", '.yml"', ".yml'", '.tpl"', ".tpl'", '.tmpl"', ".tmpl'"]
  also: [rompt, PROMPT, system]
  match: {text: '^\S*\w\.(md|txt|j2|jinja2?|hbs|prompty?|tpl|tmpl|st|liquid|ya?ml)(\?raw)?$'}
  file: (?i)(^|/)prompts?/|(prompt|system)[^/]*$
  needs: sentence
  captures: *value

- name: prompt-template
  position: unknown
  words: [PromptTemplate, prompt.FromMessages(]
  match: {call: 'PromptTemplate(\.from(_?[tT]emplate)?)?$|^prompt\.FromMessages$'}
  captures: {text: [template, "0"]}

- name: declared-prompt
  position: unknown
  languages: [python]
  words: [dspy.Signature]
  match: {class: ^dspy\.Signature$}
  captures: {text: [doc]}
