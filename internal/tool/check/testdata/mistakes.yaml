# Each "want" comment gives the rule, and part of the text, of a finding on its line. There are no others.
# The target is Kubernetes 1.32, and each group of objects has a namespace of its own.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: server}
spec:
  replicas: "3" # want invalid: spec.replicas: must be an integer, but is a string
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: wbe} # want invalid: Deployment server/web: spec.template.metadata.labels: Invalid value
    spec:
      hostnameOverride: web # want not-served: Kubernetes 1.32 does not have this field, which was added in 1.34
      resources: {limits: {cpu: "1"}} # want off-by-default: Kubernetes 1.32 ignores this field
      containers:
        - name: web
          image: web
          imagePulPolicy: Always # want unknown-field: did you mean "imagePullPolicy"?
          ports:
            - containerPort: "80" # want invalid: ports[0].containerPort: must be an integer
            - containerPort: 70000 # want invalid: must be between 1 and 65535
          env:
            - {name: PORT, value: 80} # want invalid: must be a string, but is an integer; put it in quotes
          resources:
            limits:
              cpu: lots # want invalid: must be a quantity
              memory: 512m # want memory-unit: did you mean 512Mi?
          volumeMounts:
            - mountPath: /data
              name: data # want invalid: Not found: "data"
        - name: second # want invalid: containers[1].image: Required value
---
apiVersion: v1
kind: Pod
metadata: {name: token, namespace: server}
spec:
  nodeSelector:
    beta.kubernetes.io/os: linux # want server-warning: deprecated since v1.14
  containers: [{name: a, image: a}]
  volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
---
apiVersion: v1
kind: Service
metadata: {name: dual, namespace: allocation}
spec:
  ipFamilies: [IPv4, IPv6]
  ipFamilyPolicy: SingleStack # want invalid: must be 'RequireDualStack' or 'PreferDualStack'
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: low, namespace: allocation}
spec:
  type: NodePort
  ports: [{port: 80, nodePort: 8080}] # want node-port: 8080 is outside the range 30000-32767
---
apiVersion: batch/v1beta1 # want not-served: which was removed in 1.25; use batch/v1 CronJob
kind: CronJob
metadata: {name: old}
---
apiVersion: extensions/v1beta1 # want not-served: use networking.k8s.io/v1 Ingress
kind: Ingress
metadata: {name: old}
---
apiVersion: resource.k8s.io/v1 # want not-served: which was added in 1.34; use resource.k8s.io/v1beta1 DeviceClass
kind: DeviceClass
metadata: {name: new}
---
apiVersion: resource.k8s.io/v1beta1 # want off-by-default: only if it was started with that API turned on
kind: DeviceClass
metadata: {name: beta}
spec: {}
---
apiVersion: app/v1 # want not-served: does not serve app/v1 Deployment; use apps/v1 Deployment
kind: Deployment
metadata: {name: typo}
---
apiVersion: v1 # want not-served: did you mean v1 ConfigMap?
kind: Configmap
metadata: {name: typo}
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: twice}
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      namespace: default
      name: twice # want duplicate-object: the same object is already defined at
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: twice, namespace: a}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: twice, namespace: b}} # want duplicate-object: ClusterRole
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tops.toys.example.com}
spec:
  group: toys.example.com
  scope: Namespaced
  names: {kind: Top, plural: tops}
  versions:
    - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1beta1, served: true, storage: false, deprecated: true, deprecationWarning: move to v1, schema: {openAPIV3Schema: {type: object}}}
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: self.speed <= self.limit, message: too fast}]
              properties:
                speed: {type: integer}
                limit: {type: integer, default: 5}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
---
apiVersion: toys.example.com/v1
kind: Top
metadata:
  name: fast
  lables: {a: b} # want unknown-field: did you mean "labels"?
spec: # want invalid: too fast
  speed: 9
  limt: 10 # want unknown-field: did you mean "limit"?
  tags:
    - a
    - a # want invalid: Duplicate value
---
{apiVersion: toys.example.com/v1alpha1, kind: Top, metadata: {name: retired}} # want not-served: use toys.example.com/v1 or toys.example.com/v1beta1
---
{apiVersion: toys.example.com/v1beta1, kind: Top, metadata: {name: aging}} # want deprecated: move to v1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kite.toys.example.com # want invalid: must be spec.names.plural+"."+spec.group
spec:
  group: toys.example.com
  scope: Cluster
  names: {kind: Kite, plural: kites}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: across}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: web
          ports: [{name: http, containerPort: 8080}]
          env:
            - {name: A, valueFrom: {configMapKeyRef: {name: settings, key: mood}}} # want missing-key: ConfigMap across/settings has no key "mood"
            - {name: B, valueFrom: {configMapKeyRef: {name: settings, key: mood, optional: true}}}
            - {name: C, valueFrom: {configMapKeyRef: {name: elsewhere, key: mood}}}
            - {name: D, valueFrom: {secretKeyRef: {name: login, key: user}}}
      volumes:
        - {name: login, secret: {secretName: login, items: [{key: pass, path: pass}]}} # want missing-key: Secret across/login has no key "pass"
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: across}, data: {mode: fast}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: across}, stringData: {user: ada}}
---
apiVersion: v1
kind: Service
metadata: {name: lost, namespace: across}
spec:
  selector: {app: wbe} # want service-selector: no pod in namespace across has the labels app=wbe; those of Deployment across/web have app=web
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata:
  name: silenced
  namespace: across
  annotations:
    lazyk8s/ignore: service-selector, invalid # want manifest: "invalid" is not a warning that can be ignored
spec: {selector: {app: wbe}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: across}
spec:
  selector: {app: web}
  ports:
    - {name: a, port: 80, targetPort: http}
    - {name: b, port: 81, targetPort: https} # want service-port: no container has a port named "https"; the pods of Deployment across/web have 8080, http
    - {name: undeclared, port: 9090}
---
apiVersion: v1
kind: Service
metadata: {name: number, namespace: across}
spec:
  selector: {app: web}
  ports: [{port: 80}] # want service-port: no container declares port 80
---
apiVersion: v1
kind: Service
metadata: {name: astray, namespace: other}
spec:
  selector: {app: web} # want service-selector: those of Deployment across/web do
  ports: [{port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: across}
spec:
  defaultBackend: {service: {name: wbe, port: {number: 80}}} # want missing-target: there is no Service across/wbe
  rules:
    - http:
        paths:
          - {path: /a, pathType: Exact, backend: {service: {name: web, port: {number: 8080}}}} # want missing-target: Service across/web has no port 8080
          - {path: /b, pathType: Exact, backend: {service: {name: redirect, port: {name: use-annotation}}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: across}
spec:
  rules:
    - backendRefs:
        - {name: web, port: 80}
        - {name: api, port: 80} # want missing-target: there is no Service across/api
        - {name: api, namespace: foreign, port: 80}
        - {name: api, kind: Bucket, group: example.com}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: across}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web} # want missing-target: there is no StatefulSet across/web
---
# Additions to an application that is deployed elsewhere draw no warning.
{apiVersion: v1, kind: Service, metadata: {name: metrics, namespace: addition}, spec: {selector: {app: foreign}, ports: [{port: 80}]}}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a, namespace: addition}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: foreign}}}
---
# Nor does what an operator or a controller creates.
{apiVersion: db.example.com/v1, kind: Cluster, metadata: {name: orders, namespace: operated}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: operated, labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: db, namespace: operated}, spec: {selector: {db.example.com/role: primary}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: first, namespace: operated}, spec: {selector: {app: a, statefulset.kubernetes.io/pod-name: a-0}, ports: [{port: 80}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, namespace: operated}, spec: {defaultBackend: {service: {name: orders-admin, port: {number: 80}}}}}
