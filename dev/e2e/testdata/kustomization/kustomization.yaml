namePrefix: kustomized-
resources: [account.yaml]
