data:
  kept: default
  removed: default
