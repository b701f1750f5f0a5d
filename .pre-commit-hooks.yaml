# The hooks take no file names: pre-commit would split them into batches, and skip a commit that only deletes a README.
# Without `verbose`, it would hide the warnings of a run that passes.
- id: kvdoc
  name: kvdoc
  description: Check the Model Experience section of each model-visible package.
  entry: kvdoc check --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true

- id: kvdoc-fix
  name: kvdoc (fix)
  description: The same, after rewriting headings and writing outlines for what is missing.
  entry: kvdoc check --staged --fix
  language: python
  pass_filenames: false
  always_run: true
  verbose: true

- id: kvdoc-coverage
  name: kvdoc coverage
  description: Fail below the config's fail-under, or else below 100%.
  entry: kvdoc coverage --staged --gate
  language: python
  pass_filenames: false
  always_run: true
