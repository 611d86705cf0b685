name: shop
runtime: go
