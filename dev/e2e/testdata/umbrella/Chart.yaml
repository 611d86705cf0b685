apiVersion: v2
name: umbrella
version: 1.0.0
dependencies: [{name: sub, version: 1.0.0}]
