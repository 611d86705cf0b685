{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {password: hunter2}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {size: 1}}
