name: shop
description: A web shop that uses 23 AWS services
runtime: go
