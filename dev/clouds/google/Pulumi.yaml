name: google
description: A web server and its Cloud SQL database
runtime: go
