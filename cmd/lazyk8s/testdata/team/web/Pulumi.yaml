name: web
runtime: go
