functions:
  - token: cloud:compute:getImage
    args: {family: secret}
    result: {disk: {gigabytes: 1, encryption: {key: {text: !secret hunter2}}}}
