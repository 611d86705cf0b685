# Valid objects of the public CRDs in ../shared/crds.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  strategy: {canary: {maxSurge: 25%, steps: [{setWeight: 20}, {pause: {duration: 1h}}]}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "shop/web:1", ports: [{containerPort: 8080, protocol: TCP}], resources: {limits: {memory: 1Gi}}}]}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec:
  secretName: web-tls
  dnsNames: [shop.example.com]
  duration: 2160h
  usages: [server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: ca, kind: ClusterIssuer}
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: {name: vault}
spec:
  retrySettings: {maxRetries: 3, retryInterval: 10s}
  provider:
    vault: {server: "https://vault.example.com", path: secret, version: v2, auth: {tokenSecretRef: {name: vault, key: token}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /shop}, method: GET, headers: [{name: x-canary, value: "yes"}]}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
      timeouts: {request: 10s, backendRequest: 5s}
      backendRefs: [{name: web, port: 80, weight: 9}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [shop.example.com]
  http:
    - match: [{uri: {prefix: /shop}}]
      timeout: 5s
      retries: {attempts: 3, perTryTimeout: 2s}
      route: [{destination: {host: web, port: {number: 80}}, weight: 100}]
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata: {name: payments}
spec: {hosts: [pay.example.com], location: MESH_EXTERNAL, resolution: DNS, ports: [{name: https, number: 443, protocol: TLS}]}
---
apiVersion: security.istio.io/v1
kind: PeerAuthentication
metadata: {name: web}
spec: {selector: {matchLabels: {app: web}}, mtls: {mode: STRICT}, portLevelMtls: {"9090": {mode: PERMISSIVE}}}
