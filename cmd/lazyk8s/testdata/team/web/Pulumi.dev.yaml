config:
  web:case: dev
