- id: bpc
  name: bpc check
  description: Check the Blueprints that changed.
  entry: bpc check
  language: golang
  files: '(?i)\.bp\.(json|ya?ml|lua)$'
  require_serial: true # bpc is parallel itself

- id: bpc-all
  name: bpc check (all Blueprints)
  description: Check every Blueprint when one changes, or a file that one may include.
  entry: bpc check
  language: golang
  files: '(?i)\.(json|ya?ml|lua|md|txt)$'
  pass_filenames: false
