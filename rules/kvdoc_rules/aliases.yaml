# Other ways to write the headings. Letter case, spacing, hyphens, numbering and markup need no entry.

# Accepted as they are.
translations:
  Model Experience: [模型体验, 模型體驗]
  What the model sees: [模型看到的内容, 模型看到什么, 模型所见内容, 模型所见, 模型能看到什么, 模型可见内容, 模型看到的內容]
  Token effect: [Token 影响, 对 token 的影响, Token 效应, Token 影響]
  KV Cache effect:
    [KV Cache 影响, KV 缓存影响, 对 KV Cache 的影响, 对 KV 缓存的影响, KV 缓存效应, KV Cache 效应, KV Cache 影響, KV 快取影響]

# Accepted, with a noncanonical-heading warning.
variants:
  Model Experience: [Model experiences, The model experience]
  What the model sees: [What the model can see, What model sees, What the LLM sees, What does the model see,
    Prompt effect, Prompt effects]
  Token effect: [Token effects, Token impact, Token impacts, Effect on tokens]
  KV Cache effect: [KV Cache effects, KV Cache impact, KV Cache impacts, Effect on the KV Cache, Effect on KV Cache]

# One heading for both Token effect and KV Cache effect.
merged:
  - Token / KV Cache effect
  - Token / KV Cache effects
  - Token / KV Cache impact
  - Token and KV Cache effect
  - Token and KV Cache effects
  - Token and KV Cache impact
  - Token / KV Cache 影响
  - Token 与 KV Cache 影响
  - Token 和 KV Cache 影响
  - Token / KV 缓存影响
  - Token 与 KV 缓存影响

# Headings that may stand among the entries and owe no fields.
asides:
  [Note, Notes, Remarks, See also, References, Related, Further reading, Example, Examples, Overview, Summary, Background,
   Limitations, Known limitations, Caveats, Configuration, Troubleshooting, FAQ, 备注, 说明, 示例, 参考, 概述, 已知限制]
