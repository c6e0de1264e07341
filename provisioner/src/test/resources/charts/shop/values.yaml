replicas: 1
image: lab.invalid/busybox:1.37.0
extra: true
