name: eks
description: A cluster made with the eks and awsx components
runtime: go
