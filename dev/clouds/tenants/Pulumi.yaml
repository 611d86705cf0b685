name: tenants
description: Resources for each tenant in a YAML file, with templates and a log
runtime: go
