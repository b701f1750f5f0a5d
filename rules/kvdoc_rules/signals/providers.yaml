# Requests written for a provider's own SDK: OpenAI, Anthropic, Gemini and Bedrock.
- name: provider-request
  language: typescript
  kind: adapter
  words: [completions., messages.create, messages.stream, responses., generateContent, Converse]
  hint: (completions|messages|responses)\.(create|stream|parse)\(|generateContent(Stream)?\(|Converse(Stream)?Command\(
  rule:
    any:
      - {kind: call_expression, has: {field: function, regex: '(chat\.completions|responses)\.(create|stream|parse)$|\.generateContent(Stream)?$'}}
      # Twilio and others have `messages.create` too.
      - {kind: call_expression, has: {field: function, regex: 'messages\.(create|stream)$'}, regex: 'model|max_tokens|(?i:anthropic)'}
      - {kind: new_expression, regex: '^new Converse(Stream)?Command'}
  sample: client.chat.completions.create({ model, messages })

- name: provider-request
  language: python
  kind: adapter
  words: [completions., messages.create, messages.stream, responses., generate_content, .converse, completion(, ollama.]
  rule:
    kind: call
    any:
      - has: {field: function, regex: '(chat\.completions|[cC]lient\.responses)\.(create|stream|parse)$|\.generate_content(_stream|_async)?$|\.converse(_stream)?$|^litellm\.a?completion$|^ollama\.(chat|generate)$'}
      - {has: {field: function, regex: 'messages\.(create|stream)$|^a?completion$'}, regex: 'model|max_tokens|\*\*|(?i:anthropic)'}
  sample: client.messages.create(model=model, messages=messages)

- name: provider-request
  language: rust
  kind: adapter
  words: [CreateChatCompletionRequest, CreateResponseArgs, .converse]
  rule: {kind: call_expression, has: {field: function, regex: '^Create(ChatCompletionRequest|Response)Args::default$|\.converse(_stream)?$'}}
  sample: fn f() { CreateChatCompletionRequestArgs::default(); }
