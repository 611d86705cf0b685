name: program
runtime: go
