name: unmigrated
runtime: go
