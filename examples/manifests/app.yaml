apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {currency: EUR}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: debugging, namespace: shop}
data: {verbose: "true"}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
