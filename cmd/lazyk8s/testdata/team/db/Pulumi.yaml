name: db
runtime: go
main: ../web
