config:
  web:case: prod
