# A provider with every construct that changes what Pulumi's Go generator writes.
# The tests generate it several times, with another name and other options in place of the words in capitals.
# For the generic variant, the generator writes faulty code from the lines that are marked as classic.
name: NAME
version: 1.2.3
pluginDownloadURL: github://api.github.com/example/NAME
language:
  go:
    importBasePath: PATH
    respectSchemaVersion: true
    generateResourceContainerTypes: true
    OPTION
config:
  variables:
    region: {type: string, defaultInfo: {environment: [CLOUD_REGION]}, default: north}
provider:
  properties:
    region: {type: string}
  inputProperties:
    region: {type: string, default: north}
    login: {$ref: "#/types/NAME:index:Login", secret: true}
    retry: {$ref: "#/types/NAME:index:Retry"}
types:
  NAME:index:Login:
    type: object
    properties:
      user: {type: string}
      token: {$ref: "#/types/NAME:index:Token"}
      spares: {type: array, items: {$ref: "#/types/NAME:index:Token"}}
  NAME:index:Access:
    type: object
    properties:
      provider: {$ref: "#/provider"}
  NAME:index:Token:
    type: object
    properties:
      text: {type: string, secret: true}
  NAME:index:Retry:
    type: object
    properties:
      count: {type: integer, default: 3}
      backoff: {$ref: "#/types/NAME:index:Backoff"}
  NAME:index:Backoff:
    type: object
    properties:
      factor: {type: number, default: 1.5}
  NAME:compute:Size:
    type: string
    enum: [{name: Small, value: small}, {name: Large, value: large}]
  NAME:compute:Tier:
    type: integer
    enum: [{name: Cold, value: 1}, {name: Hot, value: 2}]
  NAME:compute:Disk:
    type: object
    required: [gigabytes]
    properties:
      gigabytes: {type: integer}
      tier: {$ref: "#/types/NAME:compute:Tier"}
      encryption: {$ref: "#/types/NAME:compute:Encryption"}
      snapshots: {type: array, items: {$ref: "#/types/NAME:compute:Snapshot"}}
  NAME:compute:Encryption:
    type: object
    properties:
      algorithm: {type: string}
      key: {$ref: "#/types/NAME:compute:Key"}
  NAME:compute:Key:
    type: object
    properties:
      text: {type: string}
      owner: {$ref: "#/types/NAME:index:Login"}
  NAME:compute:Snapshot:
    type: object
    properties:
      label: {type: string}
  NAME:compute:Port:
    type: object
    properties:
      number: {type: integer}
      rules: {type: object, additionalProperties: {$ref: "#/types/NAME:compute:Rule"}}
  NAME:compute:Rule:
    type: object
    properties:
      allow: {type: boolean}
      except: {type: array, items: {$ref: "#/types/NAME:compute:Rule"}}
  NAME:compute:Schedule:
    type: object
    properties:
      hour: {type: integer, default: 4}
      window: {$ref: "#/types/NAME:compute:Window"}
  NAME:compute:Window:
    type: object
    properties:
      minutes: {type: integer, default: 30}
  # This name clashes with a form of Disk.
  NAME:compute:DiskArray:
    type: object
    properties:
      level: {type: integer}
  NAME:network:Subnet:
    type: object
    properties:
      range: {type: string}
      lease: {$ref: "#/types/NAME:network:Lease"}
  NAME:network:Lease:
    type: object
    properties:
      hours: {type: integer}
  NAME:platform:Core:
    type: object
    properties:
      gateway: {$ref: "#/resources/NAME:network:Gateway"}
      access: {$ref: "#/types/NAME:index:Access"}
  NAME:platform:Limits:
    type: object
    properties:
      most: {type: integer}
      disk: {$ref: "#/types/NAME:compute:Disk"}
resources:
  NAME:compute:Server:
    aliases: [{type: "NAME:legacy:Server"}]
    required: [address, disk]
    inputProperties: &server
      class: {oneOf: [{type: string}, {$ref: "#/types/NAME:compute:Size"}], type: string}
      size: {$ref: "#/types/NAME:compute:Size", default: small}
      disk: {$ref: "#/types/NAME:compute:Disk"}
      raid: {$ref: "#/types/NAME:compute:DiskArray"}
      ports: {type: array, items: {$ref: "#/types/NAME:compute:Port"}}
      grid: {type: array, items: {type: array, items: {$ref: "#/types/NAME:compute:Port"}}} # CLASSIC
      backup: {$ref: "#/types/NAME:compute:Schedule"}
      admin: {$ref: "#/types/NAME:index:Login", secret: true}
      script: {$ref: "pulumi.json#/Asset"}
      extra: {$ref: "pulumi.json#/Any"}
    properties:
      <<: *server
      address: {type: string, replaceOnChanges: true}
    stateInputs:
      properties:
        disk: {$ref: "#/types/NAME:compute:Disk"}
  NAME:compute:Image:
    properties:
      encryption: {$ref: "#/types/NAME:compute:Encryption"}
    inputProperties:
      source: {$ref: "#/resources/NAME:compute:Server"}
  NAME:network:Network:
    properties: &network
      subnets: {type: array, items: {$ref: "#/types/NAME:network:Subnet"}}
    inputProperties: *network
  NAME:network:Gateway:
    properties:
      address: {type: string}
      network: {$ref: "#/resources/NAME:network:Network"}
  NAME:platform:Cluster:
    isComponent: true
    inputProperties:
      limits: {$ref: "#/types/NAME:platform:Limits"}
      plainLimits: {$ref: "#/types/NAME:platform:Limits", plain: true}
      network: {$ref: "#/resources/NAME:network:Network"}
    properties:
      endpoint: {type: string}
      core: {$ref: "#/types/NAME:platform:Core"}
      nodes: {type: array, items: {$ref: "#/resources/NAME:compute:Server"}}
      anything: {$ref: "pulumi.json#/Any"}
    methods: # CLASSIC
      getLogin: NAME:platform:Cluster/getLogin # CLASSIC
      getImage: NAME:platform:Cluster/getImage # CLASSIC
functions:
  NAME:compute:getImage:
    inputs:
      properties:
        family: {type: string}
        schedule: {$ref: "#/types/NAME:compute:Schedule"} # CLASSIC
    outputs:
      required: [disk]
      properties:
        disk: {$ref: "#/types/NAME:compute:Disk"}
        window: {$ref: "#/types/NAME:compute:Window"}
  NAME:network:getGateway:
    outputs:
      properties:
        gateway: {$ref: "#/resources/NAME:network:Gateway"}
  NAME:index:getRegion: {inputs: {properties: {near: {type: string}}}, outputs: {type: string}} # CLASSIC
  NAME:platform:Cluster/getLogin: # CLASSIC
    inputs: {required: [__self__], properties: {__self__: {$ref: "#/resources/NAME:platform:Cluster"}, retry: {$ref: "#/types/NAME:index:Retry"}}} # CLASSIC
    outputs: {required: [login], properties: {login: {$ref: "#/types/NAME:index:Login"}}} # CLASSIC
  NAME:platform:Cluster/getImage: # CLASSIC
    inputs: {required: [__self__], properties: {__self__: {$ref: "#/resources/NAME:platform:Cluster"}}} # CLASSIC
    outputs: {$ref: "#/resources/NAME:compute:Image", plain: true} # CLASSIC
