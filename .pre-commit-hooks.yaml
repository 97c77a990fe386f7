- id: mam-check
  name: mam check
  description: Checks the notes in the repository's .mam folder. It needs mam on the PATH.
  entry: mam check
  language: system
  pass_filenames: false
  # A change to the code can make a note stale too.
  always_run: true
