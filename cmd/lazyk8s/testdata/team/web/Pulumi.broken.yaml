config:
  web:case: broken
