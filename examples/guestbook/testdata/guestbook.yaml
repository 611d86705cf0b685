apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app: guestbook
    component: guestbook-config
  name: guestbook-config
data:
  REDIS_HOST: redis
  TITLE: Guestbook
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app: guestbook
    component: guestbook-secret
  name: guestbook-secret
stringData:
  REDIS_PASSWORD: '[secret]'
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: guestbook
    component: frontend
  name: frontend
spec:
  ports:
    - port: 80
  selector:
    app: guestbook
    component: frontend
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: guestbook
    component: redis
  name: redis
spec:
  ports:
    - port: 6379
  selector:
    app: guestbook
    component: redis
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: guestbook
    component: frontend
  name: frontend
spec:
  replicas: 3
  selector:
    matchLabels:
      app: guestbook
      component: frontend
  template:
    metadata:
      labels:
        app: guestbook
        component: frontend
    spec:
      containers:
        - envFrom:
            - configMapRef:
                name: guestbook-config
            - secretRef:
                name: guestbook-secret
          image: nginx:1.27
          name: frontend
          ports:
            - containerPort: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: guestbook
    component: redis
  name: redis
spec:
  replicas: 1
  selector:
    matchLabels:
      app: guestbook
      component: redis
  template:
    metadata:
      labels:
        app: guestbook
        component: redis
    spec:
      containers:
        - args:
            - --requirepass
            - $(REDIS_PASSWORD)
          envFrom:
            - secretRef:
                name: guestbook-secret
          image: redis:7.4
          name: redis
          ports:
            - containerPort: 6379
