apiVersion: v2
name: unused
version: 0.1.0
