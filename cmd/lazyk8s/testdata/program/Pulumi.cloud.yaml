config:
  program:scenario: supplied
  program:password:
    secure: AAABAGVuY3J5cHRlZA==
