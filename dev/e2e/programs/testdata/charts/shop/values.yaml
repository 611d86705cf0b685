replicas: 1
password: change-me
widget: false
limits: {cpu: 500m, memory: 64Mi}
global: {region: eu}
unused: {enabled: false}
