- id: bpc
  name: bpc check
  description: Check the Blueprints that changed.
  entry: bpc check --force-exclude
  language: golang
  files: '(?i)\.bp\.(json|ya?ml|lua)$'
  require_serial: true # bpc is parallel itself

# These two run at every commit. A Blueprint may include a file of any name, and pre-commit lists no deleted file.
- id: bpc-all
  name: bpc check (all Blueprints)
  description: Check every Blueprint.
  entry: bpc check
  language: golang
  always_run: true
  pass_filenames: false

- id: bpc-test
  name: bpc test
  description: Run every test file.
  entry: bpc test
  language: golang
  always_run: true
  pass_filenames: false
