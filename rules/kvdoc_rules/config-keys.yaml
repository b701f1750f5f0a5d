# The keys of a harness's YAML config that the prefix rules check: a list of tool names, and a template.
tool-order: toolOrder
template: persona
