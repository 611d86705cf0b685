config:
  program:login:
    secure: AAABAGVuY3J5cHRlZA==
