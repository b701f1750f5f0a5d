# LangChain and LangGraph. `tool()`, `@tool` and the tool classes are in each language's own file.
- name: langchain-system-message
  language: typescript
  kind: prompt
  strength: sure
  words: [new SystemMessage(]
  observable: true
  rule: {pattern: new SystemMessage($TEXT)}
  sample: new SystemMessage('You answer order questions.')

- name: langchain-template
  language: typescript
  kind: prompt
  words: [PromptTemplate]
  rule: {kind: call_expression, has: {field: function, regex: 'PromptTemplate\.from(Messages|Template)$'}}
  sample: ChatPromptTemplate.fromMessages(parts)

- name: langchain-model
  language: typescript
  kind: adapter
  words: [extends BaseChatModel]
  rule: {kind: class_heritage, regex: ^extends BaseChatModel}
  sample: class ChatAcme extends BaseChatModel {}

- name: langchain-system-message
  language: python
  kind: prompt
  strength: sure
  observable: true
  words: [SystemMessage(]
  rule:
    kind: call
    regex: ^SystemMessage\(
    has: {field: arguments, has: {any: [{regex: ^content=, has: {field: value, pattern: $TEXT}}, {nthChild: 1, pattern: $TEXT}]}}
  sample: SystemMessage(content="You answer order questions.")

- name: langchain-template
  language: python
  kind: prompt
  words: [PromptTemplate, create_react_agent(, trim_messages(]
  rule: {kind: call, has: {field: function, regex: 'PromptTemplate(\.from_(messages|template))?$|^(create_react_agent|trim_messages)$'}}
  sample: ChatPromptTemplate.from_messages(parts)

- name: langchain-model
  language: python
  kind: adapter
  words: [BaseChatModel, BaseChatOpenAI]
  rule: {kind: class_definition, has: {field: superclasses, regex: 'BaseChat(Model|OpenAI)[,)]'}, not: {has: {field: name, regex: Fake|Mock}}}
  sample: "class ChatAcme(BaseChatModel): ..."

- name: langchain-request
  language: go
  kind: adapter
  words: [llms.GenerateFromSinglePrompt(, llms.TextParts(]
  rule: {kind: call_expression, regex: '^llms\.(GenerateFromSinglePrompt|TextParts)\('}
  sample: var text, err = llms.GenerateFromSinglePrompt(ctx, model, question)
