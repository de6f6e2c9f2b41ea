- insert:
    - id: pr-watch
      name: "@dsh/pr-watch/dsh"
