apiVersion: v2
name: moving
version: 0.1.0
