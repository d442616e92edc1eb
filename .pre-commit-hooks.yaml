# Both run as one process, which loads the model once and uses every core.
- id: zhengzi
  name: zhengzi
  description: Report typos in Chinese text.
  entry: zhengzi check
  language: python
  files: &prose (?i)\.(txt|text|md|markdown|html?|xhtml|srt|vtt|ass|ssa)$
  require_serial: true
- id: zhengzi-fix
  name: zhengzi fix
  description: Fix typos in Chinese text.
  entry: zhengzi fix
  language: python
  files: *prose
  require_serial: true
