name: mistakes
runtime: go
