config:
  db:case: dev
